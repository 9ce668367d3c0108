"""The figures of an evaluation, from labels and readings."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from ..examples import Example
from ..reading import FLAGS, Reading, Tone, triggers
from ..scoring import entropy
from ..targets import Targets

Figure = dict[str, float]

_RESAMPLES = 1000
_BINS = 10
_MISTAKES = 25


def with_interval(counts: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray]) -> Figure:
    """A statistic of a table of counts, with its 95% bootstrap interval.

    Resampling the rows is the same as drawing the table from a multinomial, at any size.
    """
    total = int(counts.sum())
    draws = np.random.default_rng(0).multinomial(total, counts.ravel() / total, _RESAMPLES)
    low, high = np.percentile(statistic(draws.reshape(-1, *counts.shape)), [2.5, 97.5])
    figure = {"value": statistic(counts[None])[0], "low": low, "high": high}
    return {name: round(float(value), 4) for name, value in figure.items()}


def _by_class(tables: np.ndarray) -> dict[str, np.ndarray]:
    """Of a stack of confusion matrices with the truth in rows."""
    hits = np.diagonal(tables, axis1=1, axis2=2)
    actual, predicted = tables.sum(axis=2), tables.sum(axis=1)
    return {
        "precision": hits / np.maximum(predicted, 1),
        "recall": hits / np.maximum(actual, 1),
        "f1": 2 * hits / np.maximum(actual + predicted, 1),
    }


def _class_figures(table: np.ndarray, index: int) -> dict[str, Any]:
    def figure(name: str) -> Figure:
        return with_interval(table, lambda tables: _by_class(tables)[name][:, index])

    return {"support": int(table[index].sum())} | {
        n: figure(n) for n in ("precision", "recall", "f1")
    }


def _confusion(truth: np.ndarray, predicted: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(truth * size + predicted, minlength=size**2).reshape(size, size)


def emotion_figures(
    targets: Targets, readings: Sequence[Reading | Tone], labels: Sequence[str]
) -> dict[str, Any] | None:
    if not targets.labelled.any():
        return None
    scores = np.array([[reading["scores"][label] for label in labels] for reading in readings])
    return score_figures(targets, scores, labels)


def score_figures(targets: Targets, scores: np.ndarray, labels: Sequence[str]) -> dict[str, Any]:
    """Of a row of scores for each message."""
    table = _confusion(targets.truth(scores), scores.argmax(axis=1)[targets.labelled], len(labels))
    present = table.sum(axis=1) > 0
    bins = reliability(scores.max(axis=1)[targets.labelled], targets.right(scores))
    gaps = sum(b["count"] * abs(b["confidence"] - b["accuracy"]) for b in bins)

    def accuracy(tables: np.ndarray) -> np.ndarray:
        return np.trace(tables, axis1=1, axis2=2) / table.sum()

    return {
        "accuracy": with_interval(table, accuracy),
        # The mean of the labels' recalls, by which work on speech is compared.
        "unweighted_accuracy": with_interval(
            table, lambda t: _by_class(t)["recall"][:, present].mean(axis=1)
        ),
        # The mean accuracy of one yes-or-no question for each label. A mistake spoils only two.
        "one_against_rest": with_interval(table, lambda t: 1 - 2 * (1 - accuracy(t)) / len(labels)),
        "macro_f1": with_interval(table, lambda t: _by_class(t)["f1"][:, present].mean(axis=1)),
        "calibration_error": round(float(gaps / table.sum()), 4),
        "finding_mistakes": _finding_mistakes(scores[targets.labelled], targets.right(scores)),
        "classes": {label: _class_figures(table, index) for index, label in enumerate(labels)},
        "confusion": table.tolist(),
        "reliability": bins,
    }


def _finding_mistakes(scores: np.ndarray, right: np.ndarray) -> Figure | None:
    """How well each measure of doubt ranks wrong readings above right ones, as an AUROC."""
    if right.all() or not right.any():
        return None
    doubts = {"confidence": -scores.max(axis=1), "entropy": entropy(scores)}
    return {name: round(float(roc_auc_score(~right, doubt)), 4) for name, doubt in doubts.items()}


def reliability(confidence: np.ndarray, right: np.ndarray) -> list[dict[str, float]]:
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return [
        {
            "confidence": round(float(confidence[bins == at].mean()), 4),
            "accuracy": round(float(right[bins == at].mean()), 4),
            "count": int((bins == at).sum()),
        }
        for at in np.unique(bins)
    ]


def flag_figures(targets: Targets, readings: Sequence[Reading]) -> dict[str, Any]:
    figures = {}
    for flag, truth in zip(FLAGS, targets.flags.T, strict=True):
        if (known := ~np.isnan(truth)).any():
            fired = np.array([flag in reading["triggers"] for reading in readings])
            table = _confusion((truth[known] > 0.5).astype(int), fired[known], 2)
            figures[flag] = _class_figures(table, 1) | {"false_alarms": int(table[0, 1])}
    return figures


def escalation_figures(readings: Sequence[Reading]) -> dict[str, Any]:
    """The share escalated now, and for each reason the share that each threshold would send."""
    thresholds = [step / 20 for step in range(1, 20)]

    def rate(reason: str, overrides: dict[str, float]) -> float:
        return round(sum(reason in triggers(r, overrides) for r in readings) / len(readings), 4)

    reasons = (*FLAGS, "uncertain")
    return {
        "rate": round(sum(r["escalate"] is not None for r in readings) / len(readings), 4),
        "by_reason": {reason: rate(reason, {}) for reason in reasons},
        "thresholds": thresholds,
        "curves": {reason: [rate(reason, {reason: t}) for t in thresholds] for reason in reasons},
    }


def worst_mistakes(examples: Sequence[Example], readings: Sequence[Any]) -> list[dict[str, Any]]:
    """Wrong flags before wrong emotions, and the most confident of each first."""
    mistakes = []
    for example, reading in zip(examples, readings, strict=True):
        found = []
        if example.emotions and reading["emotion"] not in example.emotions:
            found.append(
                (False, reading["confidence"], " or ".join(example.emotions), reading["emotion"])
            )
        for flag, truth in zip(FLAGS, example.flags, strict=True):
            if truth is not None and (truth > 0.5) != (fired := flag in reading["triggers"]):
                score: float = reading[flag]
                said = (f"no {flag}", flag) if fired else (flag, f"no {flag}")
                found.append((True, score if fired else 1 - score, *said))
        mistakes += [(*mistake, example) for mistake in found]
    mistakes.sort(key=lambda mistake: mistake[:2], reverse=True)
    return [
        {
            "text": e.text,
            "place": e.place,
            "expected": expected,
            "read": read,
            "confidence": round(sure, 4),
        }
        for _, sure, expected, read, e in mistakes[:_MISTAKES]
    ]
