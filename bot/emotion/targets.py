"""Labelled examples as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .examples import Example


class Targets(NamedTuple):
    """A row of `emotions` is all zero, and a flag is NaN, where it is unlabelled."""

    emotions: np.ndarray
    flags: np.ndarray

    @classmethod
    def of(cls, examples: Sequence[Example], labels: Sequence[str]) -> "Targets":
        emotions = [[e.emotions.get(label, 0.0) for label in labels] for e in examples]
        return cls(np.array(emotions), np.array([e.flags for e in examples], dtype=float))

    @property
    def labelled(self) -> np.ndarray:
        return self.emotions.any(axis=1)

    def right(self, scores: np.ndarray) -> np.ndarray:
        """For each row with an emotion, whether the top score is one of its listed labels."""
        return (self.emotions[np.arange(len(scores)), scores.argmax(axis=1)] > 0)[self.labelled]

    def truth(self, scores: np.ndarray) -> np.ndarray:
        """For each row with an emotion, the predicted label if it is listed, or else the best."""
        predicted, best = (a.argmax(axis=1)[self.labelled] for a in (scores, self.emotions))
        return np.where(self.right(scores), predicted, best)
