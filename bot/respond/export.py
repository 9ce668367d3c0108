"""Turn a chat model and its adapter into the folder that a Decoder reads."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from onnxruntime.quantization.matmul_nbits_quantizer import (
    DefaultWeightOnlyQuantConfig,
    MatMulNBitsQuantizer,
)
from onnxruntime_genai.models.builder import create_model
from peft import PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer


def export(base: str, folder: Path, adapter: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(base)
    if not tokenizer.chat_template:
        raise ValueError("it has no chat template")
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    if adapter:
        model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
    with TemporaryDirectory(dir=folder) as work:
        model.save_pretrained(work)
        tokenizer.save_pretrained(work)
        create_model(
            "",
            work,
            f"{work}/onnx",
            "fp32",
            "cpu",
            f"{work}/cache",
            hf_token="false",
            hf_remote=False,
        )
        graph = onnx.load(f"{work}/onnx/model.onnx")
    _score_last_position_only(graph.graph)
    # Accuracy level 4 multiplies in int8 too, which is where the speed comes from.
    config = DefaultWeightOnlyQuantConfig(64, is_symmetric=True, accuracy_level=4, bits=8)
    quantizer = MatMulNBitsQuantizer(graph, algo_config=config)
    quantizer.process()
    quantizer.model.save_model_to_file(str(folder / "model.onnx"), use_external_data_format=True)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    chat = {
        "template": tokenizer.chat_template,
        "special_tokens": tokenizer.special_tokens_map,
        "end_tokens": np.ravel(model.generation_config.eos_token_id).tolist(),
    }
    (folder / "chat.json").write_text(json.dumps(chat))


def _score_last_position_only(graph: onnx.GraphProto) -> None:
    """The output layer is a fifth of the model, and a prompt's other positions never need it."""
    position, head = next((i, n) for i, n in enumerate(graph.node) if n.name == "/lm_head/MatMul")
    graph.initializer.append(onnx.numpy_helper.from_array(np.array([-1], np.int64), "last"))
    gather = onnx.helper.make_node("Gather", [head.input[0], "last"], ["last_state"], axis=1)
    head.input[0] = "last_state"
    graph.node.insert(position, gather)
    graph.output[0].type.tensor_type.shape.dim[1].dim_value = 1


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
