"""Whether the action server is answering. Rasa would wait five minutes to find out."""

import asyncio
import logging
import time
from urllib.parse import urljoin

import aiohttp
from sanic import Sanic
from sanic.exceptions import SanicException

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 1.0
_GIVE_UP = aiohttp.ClientTimeout(total=30)


class ActionServer:
    def __init__(self) -> None:
        self._probe: asyncio.Task[bool] | None = None
        self._deadline = 0.0
        self._answered = True
        self._session: aiohttp.ClientSession | None = None

    async def answers(self) -> bool:
        """Turns share the probe in flight, so only the first waits on a hung server."""
        try:
            # Rasa tells a tracker store nothing of the other endpoints.
            endpoint = Sanic.get_app().ctx.agent.action_endpoint
        except (SanicException, AttributeError):
            # A program has loaded the bot without Rasa's server, so there is no telling.
            return True
        if endpoint is None:
            return False
        if self._probe is None or self._probe.done():
            self._session = self._session or aiohttp.ClientSession(timeout=_GIVE_UP)
            self._probe = asyncio.create_task(_ask(self._session, urljoin(endpoint.url, "health")))
            self._deadline = time.monotonic() + _PATIENCE_SECONDS
        probe = self._probe
        await asyncio.wait([probe], timeout=max(0, self._deadline - time.monotonic()))
        answered = probe.done() and probe.result()
        if self._answered and not answered:
            logger.warning("The action server is not answering: no acknowledgements until it does.")
        self._answered = answered
        return answered

    async def close(self) -> None:
        if self._session:
            await self._session.close()


async def _ask(session: aiohttp.ClientSession, url: str, again: bool = True) -> bool:
    """A refusal shows life too: the probe has neither the endpoint's token nor its CA file."""
    try:
        async with session.get(url, allow_redirects=False) as response:
            await response.read()
            return response.status < 500
    # The server closed a kept connection just as it was reused. A dead one refuses the next.
    except aiohttp.ServerDisconnectedError:
        return again and await _ask(session, url, again=False)
    except (aiohttp.ClientError, asyncio.TimeoutError) as error:
        return isinstance(error, aiohttp.ClientSSLError)
