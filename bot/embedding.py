"""Sentence vectors from any sentence-transformers model, served as int8 ONNX."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .hub import built, fetch, folder_stamp, require_models
from .text import well_formed

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_TOKENS = 128


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        from .onnx_graph import OnnxGraph

        self._graph = OnnxGraph(folder)
        self._graph.tokenizer.no_padding()
        self._graph.tokenizer.enable_truncation(_MAX_TOKENS)

    @classmethod
    def load(cls, name: str = DEFAULT_MODEL) -> "SentenceEncoder":
        return cls(encoder_folder(name))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One vector of length 1 for each text."""
        vectors = self._graph([self._graph.tokenizer.encode(well_formed(t)).ids for t in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def encoder_folder(name: str) -> Path:
    """The exported model for a hub name or a folder, built once."""
    require_models()
    from .onnx_graph import EXPORT_REVISION

    return built(f"sentences-{folder_stamp(name)}-{EXPORT_REVISION}", lambda to: _export(name, to))


def _export(name: str, folder: Path) -> None:
    source = fetch(name)
    print(f"Preparing {name} for this CPU (once)", file=sys.stderr)
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    from .onnx_export import export

    class FromIds(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = SentenceTransformer(str(source), device="cpu")

        def forward(self, ids: torch.Tensor) -> torch.Tensor:
            features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
            return self.model(features)["sentence_embedding"]

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    module = FromIds()
    export(module, module.model.tokenizer.backend_tokenizer, folder)
