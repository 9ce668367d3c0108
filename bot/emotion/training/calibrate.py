"""Fitting a model's probabilities and thresholds to validation data."""

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize, minimize_scalar

from ..reading import MAY_BE_UPSET, Thresholds
from ..scoring import probabilities, sigmoid, softmax
from ..spec import Calibration, Spec
from ..targets import Targets

# However much budget is left, a flag does not fire below these. A missed risk costs the most.
_FLOORS = (0.45, 0.3, 0.4)
_CEILING = 0.9
_NEVER_UNCERTAIN_ABOVE = 0.5


def calibrated(spec: Spec, logits: np.ndarray, targets: Targets, budget: float) -> Spec:
    """`spec` with probabilities that mean what they say, and thresholds within `budget`."""
    emotion, flags = np.split(logits, [len(spec.labels)], axis=1)
    scales, biases = zip(*map(_platt, flags.T, targets.flags.T), strict=True)
    spec = replace(spec, calibration=Calibration(_temperature(emotion, targets), scales, biases))
    # The budget is the share of messages with no flag that may be escalated all the same.
    ordinary = ~(targets.flags > 0.5).any(axis=1)
    scores, flag_scores = probabilities(logits[ordinary], spec)
    share = budget / len(Thresholds.__struct_fields__)
    limits = np.clip(np.quantile(flag_scores, 1 - share, axis=0), _FLOORS, _CEILING)
    upset = scores[:, np.isin(spec.labels, spec.upset)].sum(axis=1) >= MAY_BE_UPSET
    uncertain = np.quantile(np.where(upset, scores.max(axis=1), 1), share, method="lower")
    values = (*limits, min(uncertain, _NEVER_UNCERTAIN_ABOVE))
    return replace(spec, thresholds=Thresholds(*(round(float(value), 3) for value in values)))


def _log_loss(predicted: np.ndarray, truth: np.ndarray) -> float:
    predicted = predicted.clip(1e-6, 1 - 1e-6)
    return -float(np.sum(truth * np.log(predicted) + (1 - truth) * np.log(1 - predicted)))


def _temperature(logits: np.ndarray, targets: Targets) -> float:
    """The temperature at which confidence best predicts that the top label is right."""
    right, logits = targets.right(logits), logits[targets.labelled]

    def loss(log_temperature: float) -> float:
        confidence = softmax(logits / np.exp(log_temperature)).max(axis=1)
        # The prior keeps a small validation set from moving it far.
        return _log_loss(confidence, right) + 2 * log_temperature**2

    return round(float(np.exp(minimize_scalar(loss, bounds=(-2, 2), method="bounded").x)), 4)


def _platt(logits: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    known = ~np.isnan(truth)

    def loss(line: np.ndarray) -> float:
        scale, bias = line
        predicted = sigmoid(logits[known] * scale + bias)
        return _log_loss(predicted, truth[known]) + 2 * ((scale - 1) ** 2 + bias**2)

    scale, bias = minimize(loss, [1.0, 0.0], bounds=[(0.1, 5), (-5, 5)]).x
    return round(float(scale), 4), round(float(bias), 4)
