"""Whether the action server is answering. Rasa would wait five minutes to find out."""

import asyncio
import time
from urllib.parse import urljoin

import aiohttp

_PATIENCE_SECONDS = 1.0
_GIVE_UP = aiohttp.ClientTimeout(total=30)


class ActionServer:
    def __init__(self, url: str) -> None:
        self._health = urljoin(f"{url.rstrip('/')}/", "health")
        self._probe: asyncio.Task[bool] | None = None
        self._deadline = 0.0

    async def answers(self) -> bool:
        """Turns share the probe in flight, so only the first waits on a hung server."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._ask())
            self._deadline = time.monotonic() + _PATIENCE_SECONDS
        probe = self._probe
        await asyncio.wait([probe], timeout=max(0, self._deadline - time.monotonic()))
        return probe.done() and probe.result()

    async def _ask(self) -> bool:
        try:
            async with aiohttp.request("GET", self._health, timeout=_GIVE_UP) as response:
                return response.ok
        except (aiohttp.ClientError, asyncio.TimeoutError):
            return False
