"""Whether to acknowledge a turn, and in what tone. Pure and cheap: the policy calls it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..emotion.reading import DEFAULT_LABELS, DEFAULT_UPSET, MAY_BE_UPSET, Reading
from .conversation import Line
from .settings import ResponderSettings

# The tone for someone who is unhappy in a way that the reading does not settle.
UPSET = "upset"
# The tones for frustration that persists: the second upset turn in a row, then any later one.
DE_ESCALATING = ("persisting", "exhausted")
# Cheering an unhappy customer is the worst slip, so joy has to be clear.
_CLEAR_JOY = 0.7
# A plain "what is X?" reads as mild confusion, and wants its answer with no apology.
_CLEAR_CONFUSION = 0.8
_MANNERS = re.compile(
    r"\b(thanks?|thank|thx|ty|ta|cheers|you|u|so|very|much|many|a|lot|again|for|the|your|help|"
    r"that'?s|is|all|ok|okay|yes|great|good|fine|cool|perfect|nice|bye|hi|hello|please|and)\b"
)


def feeling(line: Line, settings: ResponderSettings) -> str | None:
    """The feeling in a customer's line that deserves a word: a default label, UPSET or None."""
    reading = line.reading
    if reading is None:
        return None
    emotion, confidence = reading["emotion"], reading["confidence"]
    if emotion == "joy":
        beyond_manners = re.search(r"[^\W\d]", _MANNERS.sub("", _plain(line.text)))
        return emotion if confidence >= _CLEAR_JOY and beyond_manners else None
    needed = max(settings.min_confidence, _CLEAR_CONFUSION if emotion == "confusion" else 0)
    if emotion in DEFAULT_LABELS and emotion != "neutral" and confidence >= needed:
        return emotion
    return UPSET if reading["upset"] >= MAY_BE_UPSET else None


def should_acknowledge(lines: Sequence[Line], settings: ResponderSettings) -> bool:
    """Whether the last line, the customer's, gets an acknowledgement before its answer."""
    if not lines or lines[-1].sender != "customer" or _needs_fixed_words(lines[-1].reading):
        return False
    now = feeling(lines[-1], settings)
    if now is None:
        return False
    before = list(islice(_turns_backwards(lines[:-1]), 2))
    if not before or not before[0][1]:
        return True
    # Sympathy on every turn sounds hollow: twice running at most, and only for a reason.
    twice_running = len(before) == 2 and before[1][1]
    return not twice_running and (_is_upset(now) or now != feeling(before[0][0], settings))


def opens_with_acknowledgement(line: Line, settings: ResponderSettings) -> bool:
    """Whether a chat's first line gets one. An escalation gets none, bar the safety text."""
    escalate = line.reading and line.reading["escalate"]
    return escalate == "safety" if escalate else should_acknowledge([line], settings)


def tone(lines: Sequence[Line], settings: ResponderSettings) -> str:
    """The feeling to answer in the last line, or a de-escalating tone if frustration persists."""
    now = feeling(lines[-1], settings) or UPSET
    if now == "sadness" or not _is_upset(now):
        return now
    earlier = islice(_turns_backwards(lines[:-1]), 4)
    upset_before = sum(_is_upset(feeling(line, settings)) for line, _ in earlier)
    return DE_ESCALATING[min(upset_before, 2) - 1] if upset_before else now


def trend(lines: Sequence[Line]) -> str:
    """Where the customer's upset score went since their turn before: rising, easing or steady."""
    scores = [line.reading["upset"] for line in lines if line.reading][-2:]
    change = scores[-1] - scores[0] if scores else 0.0
    return "rising" if change > 0.15 else "easing" if change < -0.15 else "steady"


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _is_upset(name: str | None) -> bool:
    return name == UPSET or name in DEFAULT_UPSET


def _needs_fixed_words(reading: Reading | None) -> bool:
    return reading is not None and bool({"safety", "aggression"} & set(reading["triggers"]))


def _turns_backwards(lines: Sequence[Line]) -> Iterator[tuple[Line, bool]]:
    """The customer's lines, latest first, each with whether it was acknowledged."""
    acknowledged = False
    for line in reversed(lines):
        acknowledged = acknowledged or line.acknowledgement
        if line.sender == "customer":
            yield line, acknowledged
            acknowledged = False
