"""Turning a torch encoder into an int8 ONNX graph from token ids to one vector."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from tokenizers import Tokenizer

from .onnx_graph import GRAPH_FILE, TOKENIZER_FILE

_INT8_ARITHMETIC = 4


def export(module: torch.nn.Module, tokenizer: Tokenizer, folder: Path) -> None:
    """Write what `OnnxGraph` loads. `module` takes a batch of token ids of one length."""
    tokenizer.save(str(folder / TOKENIZER_FILE))
    with _quietly():
        from onnxruntime.quantization import matmul_nbits_quantizer as blocks
        from onnxruntime.quantization import quantize_dynamic

        exact = io.BytesIO()
        torch.onnx.export(
            module.eval(),
            (torch.tensor([tokenizer.encode("Where is my order?").ids]),),
            exact,  # type: ignore[arg-type]
            input_names=["ids"],
            output_names=["output"],
            dynamic_axes={"ids": {0: "batch", 1: "tokens"}, "output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
        # One scale for each 32 values of each token. The usual one scale for a whole tensor is a
        # little faster, but changes 3% of labels and makes a result depend on its batch.
        config = blocks.DefaultWeightOnlyQuantConfig(
            bits=8, block_size=32, is_symmetric=True, accuracy_level=_INT8_ARITHMETIC
        )
        quantizer = blocks.MatMulNBitsQuantizer(
            onnx.load_from_string(exact.getvalue()), algo_config=config
        )
        quantizer.process()
        quantize_dynamic(
            quantizer.model.model, folder / GRAPH_FILE, op_types_to_quantize=["Gather"]
        )


@contextmanager
def _quietly() -> Iterator[None]:
    """The tracer warns of every branch, and the quantiser sets up the root logger to list nodes."""
    root = logging.getLogger()
    placeholder = logging.NullHandler()
    root.addHandler(placeholder)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(logging.NOTSET)
        root.removeHandler(placeholder)
