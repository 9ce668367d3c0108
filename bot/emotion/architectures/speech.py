"""Networks that hear. A window is a list of feature vectors, one for each tenth of a second."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...voice.encoder import States
from ...voice.takes import remembered_steps
from ..spec import Spec
from ..windows import Inputs
from .base import Network

_STEPS_SAMPLED = 20_000


class SpeechNetwork(Network):
    """The text of its examples is the path of an audio file. It has no tokenizer."""

    caches_inputs = True
    mean: Tensor
    deviation: Tensor

    def __init__(self, spec: Spec, *shape: int) -> None:
        """`shape` is that of one step."""
        super().__init__(spec)
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("deviation", torch.ones(shape))

    @classmethod
    def stored(cls, spec: Spec, model: Path) -> tuple[Network, Any]:
        return cls(spec), None

    def steps(self, piece: np.ndarray, states: States | None = None) -> np.ndarray:
        """The features of a piece of speech. `states` are Whisper's, if it has read the piece."""
        raise NotImplementedError

    def windows(self, steps: np.ndarray) -> list[list[Any]]:
        """A long note is read in even parts, about as long as the clips that were learnt."""
        count = math.ceil(len(steps) / self.spec.window_tokens)
        return [list(part) for part in np.array_split(steps, count)]

    def inputs(self, tokenizer: Any) -> Inputs:
        source = f"{self.spec.architecture} {self.spec.encoder}"
        return lambda takes: [self.windows(remembered_steps(source, t, self.steps)) for t in takes]

    def batch(self, windows: Sequence[Sequence[Any]]) -> tuple[Tensor, Tensor]:
        """Standardised steps, and the mask of the real ones."""
        lengths = torch.tensor([len(window) for window in windows])
        mask = (torch.arange(int(lengths.max())) < lengths[:, None]).to(self.device)
        real = torch.from_numpy(np.stack([step for window in windows for step in window]))
        steps = self.mean.new_zeros(*mask.shape, *self.mean.shape)
        steps[mask] = self.standardised(real)
        return steps, mask.long()

    def standardised(self, steps: Tensor) -> Tensor:
        return (steps.to(self.mean) - self.mean) / self.deviation

    def prepare(self, windows: Sequence[Sequence[Any]]) -> None:
        steps = self.sample(windows)
        self.mean.copy_(steps.mean(dim=0))
        self.deviation.copy_(steps.std(dim=0, correction=0) + 1e-3)

    @staticmethod
    def sample(windows: Sequence[Sequence[Any]]) -> Tensor:
        steps = [step for window in windows for step in window]
        return torch.from_numpy(np.stack(steps[:: math.ceil(len(steps) / _STEPS_SAMPLED)])).float()
