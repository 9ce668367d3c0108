"""When to escalate: pure functions from a conversation's recent turns to reasons."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from ..emotion.reading import Reading, is_heated
from ..emotion.reading import triggers as reading_triggers
from .settings import EscalationSettings

# 0 is first in the queue. The order of the keys breaks ties.
PRIORITIES = {
    "safety": 0,
    "aggression": 1,
    "takeover": 1,
    "requested": 2,
    "frustration": 2,
    "repetition": 3,
    "unclear": 3,
    "uncertain": 3,
}
# These reach a person even from a message that the bot was not to answer.
GRAVE = ("safety", "aggression")
TRAIL_TURNS = 12
TRAIL_SECONDS = 3600


class Turn(NamedTuple):
    """What the rules remember of one exchange. It holds no text."""

    intent: str | None = None
    # None for a button, which has no reading.
    upset: float | None = None
    unclear: bool = False
    # A fingerprint of the bot's answer, once it has given one.
    answer: str | None = None


class Trigger(NamedTuple):
    reason: str
    evidence: str


def triggers(
    trail: Sequence[Turn], reading: Reading | None, settings: EscalationSettings
) -> list[Trigger]:
    """All that the last turn of `trail` calls for, most urgent first."""
    evidence = {
        "requested": _pressed_request(trail[-1], settings),
        "frustration": _frustration(trail, settings),
        "repetition": _repetition(trail, settings),
        "unclear": _unclear(trail, settings),
        **(_read(reading, settings) if reading else {}),
    }
    return [
        Trigger(reason, found)
        for reason in PRIORITIES
        if (found := evidence.get(reason)) and reason not in settings.disabled
    ]


def may_repeat(trail: Sequence[Turn], settings: EscalationSettings) -> bool:
    """Whether giving the last answer once more would escalate."""
    return bool(trail and _repetition([*trail, trail[-1]], settings))


def raised(priority: int, reason: str) -> int:
    """The priority after another trigger."""
    return min(stepped_up(priority), PRIORITIES[reason])


def stepped_up(priority: int) -> int:
    """Nothing climbs as high as a safety risk."""
    return min(priority, max(priority - 1, 1))


def opening_priority(reason: str, heat: str | None) -> int:
    return stepped_up(PRIORITIES[reason]) if heat else PRIORITIES[reason]


def heat(reading: Reading | None) -> str | None:
    """The evidence of a heated tone. It is no trigger: it only moves a case up the queue."""
    if reading and is_heated(reading):
        tone = reading["tone"]
        return f"The voice sounded upset ({tone['upset']:.2f}), which raised the priority."
    return None


def team_for(reason: str, trail: Sequence[Turn], settings: EscalationSettings) -> str | None:
    """The team that takes this reason, or else the latest topic that a team takes."""
    teams = settings.teams.items()
    matches = [name for name, team in teams if reason in team.reasons]
    matches += [name for turn in trail[::-1] for name, team in teams if turn.intent in team.intents]
    return matches[0] if matches else None


def risk(trail: Sequence[Turn], reading: Reading | None) -> float:
    """How near a conversation is to going wrong, from 0 to 1. It ranks; it decides nothing."""
    upset = 0.0
    for turn in trail:
        if turn.upset is not None:
            upset = (upset + turn.upset) / 2
    brewing = 0.7 * upset + 0.1 * sum(turn.unclear for turn in trail[-2:])
    return round(max(brewing, *(reading[flag] if reading else 0 for flag in GRAVE)), 3)  # type: ignore[literal-required]


def _read(reading: Reading, settings: EscalationSettings) -> dict[str, str]:
    evidence = {
        "safety": f"Safety risk scored {reading['safety']:.2f}.",
        "aggression": f"Aggression scored {reading['aggression']:.2f}.",
        "requested": f"Asking for a person scored {reading['requested']:.2f}.",
        "uncertain": f"May be upset ({reading['upset']:.2f}), but read as {reading['emotion']} "
        f"with a confidence of only {reading['confidence']:.2f}.",
    }
    thresholds = cast(dict[str, float], settings.thresholds)
    return {reason: evidence[reason] for reason in reading_triggers(reading, thresholds)}


def _pressed_request(turn: Turn, settings: EscalationSettings) -> str | None:
    # Typed requests are the network's to find: an intent classifier confuses them with
    # questions about opening hours and phone numbers.
    if turn.upset is None and turn.intent in settings.request_intents:
        return f"Chose {turn.intent}."
    return None


def _frustration(trail: Sequence[Turn], settings: EscalationSettings) -> str | None:
    if (trail[-1].upset or 0) < settings.upset:
        return None
    scores = [turn.upset for turn in trail if turn.upset is not None]
    # One calm turn among them, such as an order number, does not clear the slate.
    recent = scores[-settings.upset_turns - 1 :]
    if sum(score >= settings.upset for score in recent) >= settings.upset_turns:
        return f"Upset for several turns: {_listed(recent)}."
    recent = scores[-settings.upset_turns :]
    # The climb starts from some unease: a calm opening before a complaint is no trend.
    steps = pairwise([0.0, *recent])
    if (
        len(recent) == settings.upset_turns
        and recent[-1] >= settings.upset_peak
        and all(after - before >= settings.upset_rise for before, after in steps)
    ):
        return f"More upset with each turn: {_listed(recent)}."
    return None


def _repetition(trail: Sequence[Turn], settings: EscalationSettings) -> str | None:
    last = trail[-1]
    if last.answer is None or last.intent in settings.small_talk_intents:
        return None
    count = settings.repeated_answers
    if [turn.answer for turn in trail[-count:]] == [last.answer] * count:
        return f"The bot gave the same answer {count} times in a row."
    return None


def _unclear(trail: Sequence[Turn], settings: EscalationSettings) -> str | None:
    count = settings.unclear_turns
    if sum(turn.unclear for turn in trail[-count:]) == count:
        return f"The bot did not understand {count} messages in a row."
    return None


def _listed(scores: Sequence[float]) -> str:
    return ", ".join(f"{score:.2f}" for score in scores)
