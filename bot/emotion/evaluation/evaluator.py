"""The one evaluator: a model and labelled messages in, a report as plain data out."""

from collections.abc import Sequence
from typing import Any

import msgspec

from ..examples import Example, check_labels
from ..model import EmotionModel
from ..targets import Targets
from .bias import audit
from .metrics import emotion_figures, escalation_figures, flag_figures, worst_mistakes


def evaluate(model: EmotionModel, examples: Sequence[Example]) -> dict[str, Any]:
    spec = model.spec
    check_labels(examples, spec.labels, "Name the model that knows it with --model.")
    texts = [example.text for example in examples]
    readings = model.predict(texts)
    targets = Targets.of(examples, spec.labels)
    return {
        "model": {
            "version": spec.version,
            "architecture": spec.architecture,
            "encoder": spec.encoder,
            "backend": model.backend,
            "thresholds": msgspec.structs.asdict(spec.thresholds),
        },
        "messages": len(examples),
        "emotion": emotion_figures(targets, readings, spec.labels),
        "flags": flag_figures(targets, readings),
        "escalation": escalation_figures(readings),
        "mistakes": worst_mistakes(examples, readings),
        "bias": audit(model, texts),
    }
