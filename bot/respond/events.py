"""Rasa's events, as the plain dicts of its HTTP API, read as a conversation."""

from collections.abc import Iterable, Mapping
from typing import Any

from .conversation import Line


def lines_from_events(events: Iterable[Mapping[str, Any]]) -> list[Line]:
    """All that was said. A reverted message stays, because the customer has seen it."""
    lines = []
    for event in events:
        if event["event"] == "user":
            reading = (event.get("parse_data") or {}).get("emotion")
            lines.append(Line("customer", event.get("text") or "", reading))
        elif event["event"] == "bot" and event.get("text"):
            acknowledgement = "acknowledgement" in (event.get("metadata") or {})
            lines.append(Line("bot", event["text"], acknowledgement=acknowledgement))
    return lines
