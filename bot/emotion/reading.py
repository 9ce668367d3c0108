"""A reading: what the classifier says about one message, and what that calls for."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from ..section import Probability, Section

DEFAULT_LABELS = (
    "neutral",
    "joy",
    "sadness",
    "fear",
    "anger",
    "frustration",
    "confusion",
    "surprise",
)
DEFAULT_UPSET = ("sadness", "anger", "frustration")
# The yes-or-no heads, in the order of the network's outputs.
FLAGS = ("aggression", "safety", "requested")
# Low confidence matters only when the customer is more likely upset than not.
MAY_BE_UPSET = 0.5
_HEATED = 0.8
# The key under which the metadata of a Rasa message carries its tone.
TONE_KEY = "attune_tone"


class _Feeling(TypedDict):
    emotion: str
    confidence: float
    scores: dict[str, float]
    upset: float


class Tone(_Feeling):
    """How a voice note sounds."""

    model: str


class Words(_Feeling):
    """What a message's words show, whatever its tone."""

    aggression: float


class _OfSomeReadings(TypedDict, total=False):
    entropy: float
    # A voice note has both, and the rest of its reading is their fusion.
    tone: Tone
    words: Words


class Reading(Words, _OfSomeReadings):
    aggressive: bool
    safety: float
    requested: float
    # All that this message calls for, most urgent first; `escalate` is the first of them.
    triggers: list[str]
    escalate: str | None
    model: str


class Thresholds(Section, frozen=True):
    """A flag fires at or above its threshold; `uncertain` fires below its confidence."""

    aggression: Probability = 0.5
    safety: Probability = 0.5
    requested: Probability = 0.5
    uncertain: Probability = 0.3


def triggers(reading: Reading, overrides: Mapping[str, float]) -> list[str]:
    """What the reading calls for, most urgent first, with some thresholds replaced."""

    def fires(reason: str) -> bool:
        if reason not in overrides:
            return reason in reading["triggers"]
        if reason == "uncertain":
            # A tone that disagrees with the words is no reason to call a person.
            words = reading.get("words", reading)
            return words["upset"] >= MAY_BE_UPSET and words["confidence"] < overrides[reason]
        return reading[reason] >= overrides[reason]  # type: ignore[literal-required]

    return [r for r in ("safety", "aggression", "requested", "uncertain") if fires(r)]


def is_heated(reading: Reading | None) -> bool:
    """Whether it is of a voice note that clearly sounds upset."""
    return reading is not None and "tone" in reading and reading["tone"]["upset"] >= _HEATED


def make_reading(
    scores: Mapping[str, float],
    flags: Sequence[float],
    upset_labels: Sequence[str],
    thresholds: Mapping[str, float],
    model: str,
    words: Words | None = None,
) -> Reading:
    emotion = max(scores, key=scores.__getitem__)
    aggression, safety, requested = (round(flag, 4) for flag in flags)
    reading = Reading(
        emotion=emotion,
        confidence=round(scores[emotion], 4),
        scores={label: round(score, 4) for label, score in scores.items()},
        upset=round(sum(scores[label] for label in upset_labels), 4),
        aggression=aggression,
        aggressive=False,
        safety=safety,
        requested=requested,
        triggers=[],
        escalate=None,
        model=model,
    )
    if words:
        reading["words"] = words
    fired = triggers(reading, thresholds)
    reading["triggers"] = fired
    reading["aggressive"] = "aggression" in fired
    reading["escalate"] = fired[0] if fired else None
    return reading
