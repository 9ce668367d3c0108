"""From the logits of a message's windows to its probabilities."""

from collections.abc import Callable, Sequence

import numpy as np

from .spec import Spec

# One row of logits for each window of token ids.
Graph = Callable[[Sequence[Sequence[int]]], np.ndarray]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 * (1 + np.tanh(logits / 2))


def entropy(scores: np.ndarray) -> np.ndarray:
    """Predictive entropy, scaled from 0 (certain) to 1 (every label alike)."""
    return (scores * -np.log(scores.clip(1e-12))).sum(axis=-1) / np.log(scores.shape[-1])


def message_logits(graph: Graph, messages: Sequence[list[list[int]]], spec: Spec) -> np.ndarray:
    """One row for each message. A flag in any window counts, and upset windows weigh the most."""
    logits = graph([window for windows in messages for window in windows]).astype(np.float64)
    starts = np.cumsum([0, *map(len, messages[:-1])])
    emotion, flags = np.split(logits, [len(spec.labels)], axis=1)
    upset = softmax(emotion)[:, np.isin(spec.labels, spec.upset)].sum(axis=1, keepdims=True)
    weights = upset**2 + 0.01
    emotion = np.add.reduceat(emotion * weights, starts) / np.add.reduceat(weights, starts)
    return np.hstack([emotion, np.maximum.reduceat(flags, starts)])


def probabilities(logits: np.ndarray, spec: Spec) -> tuple[np.ndarray, np.ndarray]:
    """The calibrated scores of the labels, and of the flags."""
    emotion, flags = np.split(logits, [len(spec.labels)], axis=1)
    calibration = spec.calibration
    return (
        softmax(emotion / calibration.temperature),
        sigmoid(flags * calibration.flag_scales + calibration.flag_biases),
    )
