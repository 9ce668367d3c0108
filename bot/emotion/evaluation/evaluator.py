"""The one evaluator: a model and labelled messages or clips in, a report as plain data out."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from ..examples import Example, check_labels
from ..model import EmotionModel
from ..targets import Targets
from .bias import audit
from .metrics import emotion_figures, escalation_figures, flag_figures, worst_mistakes

if TYPE_CHECKING:
    from ...voice.tone import ToneModel

_OTHER_MODEL = "Name the model that knows it with --model."


def evaluate(model: EmotionModel, examples: Sequence[Example]) -> dict[str, Any]:
    check_labels(examples, model.spec.labels, _OTHER_MODEL)
    texts = [example.text for example in examples]
    readings = model.predict(texts)
    return _emotions(model, examples, readings) | {
        "flags": flag_figures(Targets.of(examples, model.spec.labels), readings),
        "escalation": escalation_figures(readings),
        "bias": audit(model, texts),
    }


def evaluate_tone(model: "ToneModel", clips: Sequence[Example]) -> dict[str, Any]:
    """Each corpus has labels of its own, so those that the model lacks are left out."""
    labels = model.spec.labels
    if not (known := [clip for clip in clips if set(clip.emotions) <= set(labels)]):
        check_labels(clips, labels, _OTHER_MODEL)
    if others := sorted({label for clip in clips for label in clip.emotions} - set(labels)):
        print(f"Left out: {len(clips) - len(known)} clips of {', '.join(others)}", file=sys.stderr)
    return _emotions(model, known, model.predict(clip.text for clip in known))


def _emotions(
    model: "EmotionModel | ToneModel", examples: Sequence[Example], readings: Sequence[Any]
) -> dict[str, Any]:
    spec = model.spec
    return {
        "model": {
            "version": spec.version,
            "architecture": spec.architecture,
            "encoder": spec.encoder,
            "backend": model.backend,
            "thresholds": msgspec.structs.asdict(spec.thresholds),
        },
        "messages": len(examples),
        "emotion": emotion_figures(Targets.of(examples, spec.labels), readings, spec.labels),
        "mistakes": worst_mistakes(examples, readings),
    }
