"""A real OpenAI-compatible server on loopback: llama.cpp, serving a SmolLM2 model."""

import json
import shutil
import socket
import subprocess
import time
import zlib
from contextlib import contextmanager

import httpx

from rasa_attune.hub import built, fetch

BINARY = shutil.which("llama-server")
KEY = "test-key"


def write_gguf(model, adapter, path):
    """llama.cpp's own converter is not packaged with it, and this is all that SmolLM2 needs."""
    import gguf
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM

    folder = fetch(model)
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    if adapter:
        network = PeftModel.from_pretrained(network, adapter).merge_and_unload()
    config = network.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    vocabulary = json.loads((folder / "vocab.json").read_text())
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if t.startswith("<|") else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, parameter in network.named_parameters():
        weight = parameter.detach().numpy()
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring pairs, where transformers rotates halves.
            halves = weight.reshape(-1, 2, config.head_dim // 2, config.hidden_size)
            weight = halves.swapaxes(1, 2).reshape(weight.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
        target = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(target, gguf.quantize(weight, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(model, adapter=None, threads=1):
    """Yields the base URL of a server that demands KEY."""
    weights = (adapter / "adapter_model.safetensors").read_bytes() if adapter else b""
    name = f"gguf-{zlib.crc32(model.encode() + weights):08x}"
    folder = built(name, lambda folder: write_gguf(model, adapter, folder / "model.gguf"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads {threads} -c 2048 --api-key {KEY}"
    command = [BINARY, "--model", folder / "model.gguf", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while not _is_up(port):
                assert server.poll() is None, "llama-server stopped while starting"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _is_up(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False
