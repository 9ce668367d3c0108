"""Building, saving and loading a torch network: a frozen encoder, its adapter and the heads."""

import hashlib
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError  # type: ignore[attr-defined]
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ..errors import AttuneError
from ..hub import fetch
from .architectures import ARCHITECTURES
from .spec import ENCODER_DIR, WEIGHTS_FILE, Spec, write_spec

_ADAPTER = "adapter."


def encoder_folder(spec: Spec, model: Path | None = None) -> Path:
    if model and (model / ENCODER_DIR).is_dir():
        return model / ENCODER_DIR
    return fetch(spec.encoder)


def load_encoder(folder: Path) -> tuple[Any, Any]:
    """The pretrained encoder and its transformers tokenizer."""
    # Every load would report the unused language-model head.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        encoder = AutoModel.from_pretrained(folder, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).splitlines()[0]
        raise AttuneError(f"{folder} does not hold a BERT-family encoder: {cause}") from None
    if encoder.config.is_encoder_decoder or tokenizer.cls_token is None:
        raise AttuneError(
            f"{folder} holds a {encoder.config.model_type}, not a BERT-family encoder."
        )
    return encoder, tokenizer


def new_network(spec: Spec, encoder_at: Path) -> tuple[Any, Tokenizer]:
    """An untrained network on the pretrained encoder, and its tokenizer."""
    if spec.architecture not in ARCHITECTURES:
        raise AttuneError(
            f"Unknown architecture {spec.architecture!r}. Choose from: {', '.join(ARCHITECTURES)}."
        )
    encoder, tokenizer = load_encoder(encoder_at)
    if isinstance(getattr(encoder, "pooler", None), torch.nn.Module):
        encoder.pooler = None
    adapter = LoraConfig(r=spec.adapter_rank, lora_alpha=64, target_modules="all-linear")
    module = import_module(f".architectures.{ARCHITECTURES[spec.architecture]}", __package__)
    return module.Network(get_peft_model(encoder, adapter), spec), tokenizer.backend_tokenizer


def load_network(spec: Spec, model: Path) -> tuple[Any, Tokenizer]:
    network, tokenizer = new_network(spec, encoder_folder(spec, model))
    path = model / WEIGHTS_FILE
    try:
        weights = load_file(path)
    except (OSError, SafetensorError):
        raise AttuneError(f"{path} is missing or damaged. Train the model again.") from None
    shapes = {name: value.shape for name, value in trained_weights(network).items()}
    if shapes != {name: value.shape for name, value in weights.items()}:
        raise AttuneError(f"{path} does not fit the encoder {spec.encoder}. Train the model again.")
    set_trained_weights(network, weights)
    return network, tokenizer


def for_inference(network: Any) -> Any:
    network.encoder = network.encoder.merge_and_unload()
    return network.eval().requires_grad_(False)


def trained_weights(network: Any) -> dict[str, Tensor]:
    """A half-precision copy of all that training changes."""
    adapter = get_peft_model_state_dict(network.encoder, save_embedding_layers=False)
    weights = {_ADAPTER + name: value for name, value in adapter.items()}
    weights |= {k: v for k, v in network.state_dict().items() if not k.startswith("encoder.")}
    return {
        name: value.detach().to("cpu", torch.float16, copy=True) for name, value in weights.items()
    }


def set_trained_weights(network: Any, weights: dict[str, Tensor]) -> None:
    adapter = {k.removeprefix(_ADAPTER): v for k, v in weights.items() if k.startswith(_ADAPTER)}
    set_peft_model_state_dict(network.encoder, adapter)
    network.load_state_dict(weights, strict=False)


def save_network(network: Any, spec: Spec, model: Path) -> None:
    """Write the model, under a version that changes with its weights or its spec."""
    weights = save(trained_weights(network))
    version = hashlib.sha256(weights + msgspec.json.encode(spec)).hexdigest()[:12]
    (model / WEIGHTS_FILE).write_bytes(weights)
    write_spec(msgspec.structs.replace(spec, version=version), model)


def padded(windows: Sequence[Sequence[int]], network: Any) -> tuple[Tensor, Tensor]:
    """Token ids and their mask, on the network's device."""
    width = max(map(len, windows))
    pad = network.encoder.config.pad_token_id or 0
    device = network.emotion.weight.device
    ids = torch.tensor([[*window, *[pad] * (width - len(window))] for window in windows])
    mask = torch.arange(width) < torch.tensor([len(window) for window in windows])[:, None]
    return ids.to(device), mask.long().to(device)
