"""How much of a stored conversation Rasa is given for a turn."""

from typing import Any

from rasa.shared.core.constants import ACTION_SESSION_START_NAME
from rasa.shared.core.events import ActionExecuted, SessionStarted

from rasa_attune.escalation import turns
from rasa_attune.escalation.store import Transaction

_USUAL_TURNS = 20


def look_at_session(tx: Transaction, chat_id: str, max_turns: int | None) -> turns.Outset:
    """With `max_turns` turns, or else back to the start of the session, but not years back."""
    count = max_turns or _USUAL_TURNS
    while True:
        outset = turns.look(tx, chat_id, count)
        events = (event for turn in outset.tracker for event in turn.events)
        if max_turns or len(outset.tracker) < count or any(map(_starts_session, events)):
            return outset
        count *= 8


def last_session(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """From the action that started it, as in Rasa's default store."""
    start = max((i for i, event in enumerate(events) if _starts_session(event)), default=0)
    actions = [i for i in range(start) if events[i]["event"] == ActionExecuted.type_name]
    if actions and events[actions[-1]]["name"] == ACTION_SESSION_START_NAME:
        start = actions[-1]
    return events[start:]


def _starts_session(event: dict[str, Any]) -> bool:
    return event["event"] == SessionStarted.type_name
