"""Fused TF-IDF, BERT and static vectors pass through a causal TCN, a BiGRU and self-attention."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from ...hub import folder_stamp
from ..network import encoder_folder, load_backbone
from ..spec import Spec
from ..vocabulary import PIECES, RESERVED, Vocabulary
from .base import output_layer
from .frozen import Features, features_of
from .layers import CausalConvolution, both_ways, full_precision, mean_pool
from .static import StaticNetwork

_DILATIONS = (1, 2, 4)
_TERM_SIZE = 32


class Network(StaticNetwork):
    reads_lemmas = True
    caches_inputs = True

    def __init__(self, spec: Spec, vocabulary: Vocabulary, model: Path | None) -> None:
        super().__init__(spec, vocabulary, model)
        self.encoder, self._tokenizer = load_backbone(encoder_folder(spec, model))
        self.encoder.requires_grad_(False)
        self.padding = self.encoder.config.pad_token_id or 0
        self._features: Features | None = None
        words, width = len(vocabulary.words), spec.recurrent_size
        self.rarity = nn.Embedding(words, 1).requires_grad_(False)
        # A TF-IDF vector has a place for every word. This is its projection, one word at a time.
        self.terms = nn.Embedding(words, _TERM_SIZE)
        nn.init.zeros_(self.terms.weight)
        self.dropout = nn.Dropout(spec.dropout)
        self.fuse = nn.Linear(
            self.encoder.config.hidden_size + spec.vector_size + _TERM_SIZE, width
        )
        self.tcn = nn.ModuleList(CausalConvolution(width, dilation) for dilation in _DILATIONS)
        self.bigru = nn.GRU(width, width // 2, batch_first=True, bidirectional=True)
        width = width // 2 * 2
        self.attention = nn.Linear(width, 3 * width)
        self.output = output_layer(width, spec)

    def tokenizer(self) -> Tokenizer:
        return self._tokenizer

    def prepare(self, windows: Sequence[Sequence[int]]) -> None:
        """Count each lemma's inverse document frequency, and start to cache BERT's vectors."""
        present = [lemma for window in windows for lemma in {token // PIECES for token in window}]
        counts = torch.tensor(present).bincount(minlength=self.rarity.num_embeddings)
        rarity = torch.log((1 + len(windows)) / (1 + counts)) + 1
        rarity[: len(RESERVED)] = 0
        self.rarity.weight.copy_(rarity[:, None])
        self._features = features_of(folder_stamp(self.spec.encoder))

    def finish(self) -> None:
        self._features = None

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        pieces, lemmas = ids % PIECES, ids // PIECES
        if self._features and mask is not None:
            context = self._features(self.encoder, pieces, mask)
        else:
            context = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        terms = self.tf_idf(lemmas) * self.terms(lemmas)
        fused = torch.cat([context.float(), self.vectors(lemmas), terms], dim=-1)
        steps = self.dropout(self.fuse(fused).float())
        with full_precision(ids):
            for convolution in self.tcn:
                steps = steps + self.dropout(convolution(steps).relu())
            states = both_ways(self.bigru, steps, mask)
            query, key, value = self.attention(states)[:, None].chunk(3, dim=-1)
            seen = None if mask is None else mask[:, None, None].bool()
            attended = functional.scaled_dot_product_attention(query, key, value, seen)[:, 0]
            return self.output(mean_pool(states + attended, mask))

    def tf_idf(self, lemmas: Tensor) -> Tensor:
        """Each token's part of its window's TF-IDF vector, which has length one."""
        rarity = self.rarity(lemmas)
        counts = (lemmas[:, :, None] == lemmas[:, None, :]).float().sum(dim=2, keepdim=True)
        return rarity / (counts * rarity**2).sum(dim=1, keepdim=True).clamp(min=1e-6).sqrt()
