"""The words behind readings. Each takes a core for seconds, so none is worked out twice."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from ..escalation.errors import Conflict
from .limits import digest

_REMEMBERED = 500


class Explainer:
    def __init__(self, state: Path) -> None:
        self._state = state
        # One at a time: customers come first.
        self._working = asyncio.Lock()
        # Digests and numbers only, so that no text outlives an erasure.
        self._weights: dict[tuple[str, str, str], list[float]] = {}

    async def words(
        self, model: str, text: str, target: str, has_left: Callable[[], Awaitable[bool]]
    ) -> list[tuple[str, float]]:
        """Each word with its weight, or nothing if the caller left before their turn came."""
        key = (model, digest(text), target)
        if key not in self._weights:
            async with self._working:
                if await has_left():
                    return []
                if key not in self._weights:
                    self._weights[key] = await asyncio.to_thread(self._weigh, model, text, target)
                if len(self._weights) > _REMEMBERED:
                    del self._weights[next(old for old in self._weights if old != key)]
        return list(zip(text.split(), self._weights[key], strict=True))

    def _weigh(self, model: str, text: str, target: str) -> list[float]:
        # Only this needs the model libraries, which are slow to import.
        try:
            from ..emotion.explain import explain

            return [weight for _, weight in explain(model, text, target, self._state)]
        except ImportError:
            raise Conflict("Explanations need rasa-attune[models] on the desk.") from None
