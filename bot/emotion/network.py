"""Building, saving and loading the torch network of any architecture."""

import hashlib
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError  # type: ignore[attr-defined]
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ..errors import AttuneError
from ..hub import fetch
from .architectures import ARCHITECTURES
from .spec import ENCODER_DIR, FORMAT, WEIGHTS_FILE, Spec, write_spec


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


def load_backbone(folder: Path) -> tuple[Any, Tokenizer]:
    """The encoder without the pooler that no network uses, and its bare tokenizer."""
    encoder, tokenizer = load_encoder(folder)
    if isinstance(getattr(encoder, "pooler", None), torch.nn.Module):
        encoder.pooler = None
    return encoder, tokenizer.backend_tokenizer


def network_class(architecture: str) -> Any:
    if architecture not in ARCHITECTURES:
        raise AttuneError(
            f"Unknown architecture {architecture!r}. Choose from: {', '.join(ARCHITECTURES)}."
        )
    module = ARCHITECTURES[architecture].module
    return import_module(f".architectures.{module}", __package__).Network


def new_network(spec: Spec, encoder_at: Path) -> tuple[Any, Tokenizer]:
    """An untrained network that adapts the pretrained encoder, and its tokenizer."""
    return network_class(spec.architecture).on_encoder(spec, encoder_at)


def load_network(spec: Spec, model: Path) -> tuple[Any, Tokenizer]:
    network, tokenizer = network_class(spec.architecture).stored(spec, model)
    path = model / WEIGHTS_FILE
    try:
        weights = load_file(path)
    except (OSError, SafetensorError):
        raise AttuneError(f"{path} is missing or damaged. Train the model again.") from None
    shapes = {name: value.shape for name, value in network.trained_weights().items()}
    if shapes != {name: value.shape for name, value in weights.items()}:
        base = f"the encoder {spec.encoder}" if spec.encoder else "its vocabulary"
        raise AttuneError(f"{path} does not fit {base}. Train the model again.")
    network.set_trained_weights(weights)
    return network, tokenizer


def for_inference(network: Any) -> Any:
    network.finish()
    return network.eval().requires_grad_(False)


def save_network(network: Any, spec: Spec, model: Path) -> None:
    """Write the model, under a version that changes with its weights or its spec."""
    weights = save(network.trained_weights())
    version = hashlib.sha256(weights + msgspec.json.encode(spec)).hexdigest()[:12]
    (model / WEIGHTS_FILE).write_bytes(weights)
    network.save_inputs(model)
    write_spec(msgspec.structs.replace(spec, version=version, format=FORMAT), model)
