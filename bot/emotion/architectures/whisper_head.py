"""A small head on the states of Whisper's frozen encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn
from torch.nn import functional

from ...errors import AttuneError
from ...voice.encoder import FRAMES_A_SECOND, States, whisper_encoder
from ..examples import Example
from ..spec import Spec
from ..training.settings import TrainingSettings
from .base import output_layer
from .layers import attention_pool, full_precision
from .speech import SpeechNetwork

# The layers that are read, as shares of the encoder's depth. The middle ones show tone best.
_DEPTHS = (5 / 12, 7 / 12, 9 / 12, 1)
_FRAMES_IN_A_STEP = FRAMES_A_SECOND // 10


class Network(SpeechNetwork):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec, len(_DEPTHS), spec.vector_size)
        size = 2 * spec.recurrent_size
        self.dropout = nn.Dropout(spec.dropout)
        self.project = nn.Linear(len(_DEPTHS) * spec.vector_size, size)
        self.neighbours = nn.Conv1d(size, size, kernel_size=3, padding=1)
        self.attention = nn.Linear(size, 1)
        self.output = output_layer(2 * size, spec)

    @classmethod
    def untrained(
        cls, spec: Spec, examples: Sequence[Example], settings: TrainingSettings
    ) -> tuple["Network", Any]:
        return cls(replace(spec, vector_size=whisper_encoder(spec.encoder).config.d_model)), None

    @classmethod
    def stored(cls, spec: Spec, model: Path) -> tuple["Network", Any]:
        if whisper_encoder(spec.encoder).config.d_model != spec.vector_size:
            raise AttuneError(
                f"The tone model was trained on another Whisper than {spec.encoder}. "
                "Train one on it with `attune train --encoder`."
            )
        return cls(spec), None

    def steps(self, piece: np.ndarray, states: States | None = None) -> np.ndarray:
        layers = (states or whisper_encoder(self.spec.encoder)(piece)).layers
        chosen = layers[[max(round(depth * len(layers)), 1) - 1 for depth in _DEPTHS]]
        normed = functional.layer_norm(chosen, chosen.shape[-1:]).transpose(1, 2)
        pooled = functional.avg_pool1d(normed, _FRAMES_IN_A_STEP, ceil_mode=True)
        return pooled.permute(2, 0, 1).contiguous().half().numpy()

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        steps = steps.flatten(2)
        # A feature is dropped for the whole clip, or the next step would give it away.
        kept = self.dropout(torch.ones_like(steps[:, :1]))
        states = functional.gelu(self.project(steps * kept)) * mask[..., None]
        around = self.neighbours(self.dropout(states).transpose(1, 2)).transpose(1, 2)
        states = (states + functional.gelu(around)).float()
        with full_precision(steps):
            scores = self.attention(states)
            mean = attention_pool(states, scores, mask)
            variance = attention_pool((states - mean[:, None]) ** 2, scores, mask)
            return self.output(torch.cat([mean, (variance + 1e-4).sqrt()], dim=1))
