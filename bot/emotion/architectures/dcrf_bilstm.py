"""Three BiLSTM layers, two dense layers and a CRF, over a sequence of acoustic features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn

from ...voice.encoder import States
from ...voice.features import FEATURES, acoustic_steps
from ..examples import Example
from ..spec import Spec
from ..training.settings import TrainingSettings
from .base import output_layer
from .layers import both_ways, full_precision, mean_pool
from .speech import SpeechNetwork

_LAYERS = 3


class Network(SpeechNetwork):
    axes: Tensor

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec, FEATURES)
        size = spec.recurrent_size
        # The principal axes with PCA, and otherwise the features as they are.
        self.register_buffer("axes", torch.eye(FEATURES)[:, : spec.vector_size].clone())
        self.bilstms = nn.ModuleList(
            nn.LSTM(width, size, batch_first=True, bidirectional=True)
            for width in [spec.vector_size] + [2 * size] * (_LAYERS - 1)
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(2 * size) for _ in range(_LAYERS))
        self.dropout = nn.Dropout(spec.dropout)
        self.dense = nn.Sequential(
            nn.Linear(2 * size, size),
            nn.SiLU(),
            self.dropout,
            nn.Linear(size, size),
            nn.LeakyReLU(),
        )
        self.output = output_layer(size, spec)
        # A feeling tends to last from one step to the next.
        self.transitions = nn.Parameter(torch.eye(len(spec.labels)))

    @classmethod
    def untrained(
        cls, spec: Spec, examples: Sequence[Example], settings: TrainingSettings
    ) -> tuple["Network", Any]:
        return cls(replace(spec, vector_size=settings.pca or FEATURES)), None

    def steps(self, piece: np.ndarray, states: States | None = None) -> np.ndarray:
        return acoustic_steps(piece)

    def prepare(self, windows: Sequence[Sequence[Any]]) -> None:
        super().prepare(windows)
        if self.spec.vector_size < FEATURES:
            spread = self.standardised(self.sample(windows)).T.cov()
            self.axes.copy_(torch.linalg.eigh(spread).eigenvectors[:, -self.spec.vector_size :])

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        with full_precision(steps):
            states, real = steps @ self.axes, mask.bool()
            for bilstm, norm in zip(self.bilstms, self.norms, strict=True):
                read = both_ways(bilstm, states, mask)  # type: ignore[arg-type]
                states = read.new_zeros(*mask.shape, read.shape[-1])
                states[real] = self.dropout(norm(read[real[:, : read.shape[1]]]))
            scores, labels = self.output(self.dense(states)), len(self.spec.labels)
            beliefs = marginals(scores[..., :labels], self.transitions, real)
            # The score of an emotion is the share of the clip that is expected to have it.
            shares = beliefs.masked_fill(~real[..., None], -torch.inf).logsumexp(dim=1)
            return torch.cat([shares, mean_pool(scores[..., labels:], mask)], dim=1)


def marginals(emissions: Tensor, transitions: Tensor, real: Tensor) -> Tensor:
    """A linear-chain CRF's log-probability of each label at each step, by forward-backward."""
    count = emissions.shape[1]
    forwards, backwards = [emissions[:, 0]], [torch.zeros_like(emissions[:, 0])]
    for step in range(1, count):
        arriving = (forwards[-1][:, :, None] + transitions).logsumexp(dim=1)
        forwards.append(arriving + emissions[:, step])
    for step in range(count - 1, 0, -1):
        leaving = (transitions + (emissions[:, step] + backwards[-1])[:, None]).logsumexp(dim=2)
        backwards.append(leaving * real[:, step, None])
    return (torch.stack(forwards, dim=1) + torch.stack(backwards[::-1], dim=1)).log_softmax(dim=-1)
