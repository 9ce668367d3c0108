"""The slots that a bot may declare, and the value that each has on a turn."""

from collections.abc import Sequence
from typing import Any

from ..emotion.reading import DEFAULT_LABELS
from ..respond.conversation import Line
from ..respond.tact import trend

_TYPES: dict[str, dict[str, Any]] = {
    "attune_emotion": {"type": "categorical", "values": list(DEFAULT_LABELS)},
    "attune_aggressive": {"type": "bool"},
    "attune_trend": {"type": "categorical", "values": ["rising", "steady", "easing"]},
}
SLOTS = {
    name: {**kind, "influence_conversation": False, "mappings": [{"type": "custom"}]}
    for name, kind in _TYPES.items()
}


def slot_values(lines: Sequence[Line]) -> dict[str, str | bool | None]:
    """For the last of the customer's lines. A button has no reading, and empties them."""
    if (reading := lines[-1].reading) is None:
        return dict.fromkeys(SLOTS)
    return dict(zip(SLOTS, [reading["emotion"], reading["aggressive"], trend(lines)], strict=True))
