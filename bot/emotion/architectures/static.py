"""Networks that read fixed word vectors, which the model then carries with its weights."""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from msgspec.structs import replace
from tokenizers import Tokenizer
from torch import nn

from ..examples import Example
from ..spec import Spec
from ..tagger import training_tagger
from ..training.settings import TrainingSettings
from ..training.vectors import word_vectors
from ..vocabulary import Vocabulary, words_of
from ..windows import Inputs
from .base import Network


class StaticNetwork(Network):
    reads_lemmas = False

    def __init__(self, spec: Spec, vocabulary: Vocabulary, model: Path | None) -> None:
        """`model` is the folder that it is loaded from, if it has been trained."""
        super().__init__(spec)
        self.vocabulary = vocabulary
        self.vectors = nn.Embedding(len(vocabulary.words), spec.vector_size).requires_grad_(False)

    def tokenizer(self) -> Tokenizer:
        return self.vocabulary.tokenizer()

    @classmethod
    def untrained(
        cls, spec: Spec, examples: Sequence[Example], settings: TrainingSettings
    ) -> tuple[Network, Tokenizer]:
        tagger = training_tagger(settings.tagger) if cls.reads_lemmas else None
        messages = words_of([e.text for e in examples], tagger)
        words, table, source = word_vectors(messages, settings.vectors, settings.seed)
        print(f"Word vectors: {source} ({len(words):,} words)", file=sys.stderr)
        spec = replace(spec, vectors=source, vector_size=table.shape[1])
        network = cls(spec, Vocabulary(words, tagger), None)
        network.vectors.weight.copy_(torch.from_numpy(table))
        return network, network.tokenizer()

    @classmethod
    def stored(cls, spec: Spec, model: Path) -> tuple[Network, Tokenizer]:
        network = cls(spec, Vocabulary.load(model), model)
        return network, network.tokenizer()

    def inputs(self, tokenizer: Tokenizer) -> Inputs:
        return self.vocabulary.windows(tokenizer, self.spec.window_tokens)

    def save_inputs(self, model: Path) -> None:
        self.vocabulary.save(model)
