"""The desk's calls to the DeskChannel of one or more Rasa replicas."""

import asyncio
import time
from contextlib import suppress

import httpx

from ..errors import AttuneError
from ..settings import Settings
from .limits import digest

KEY_PURPOSE = "desk-channel"
_HEALTH_SECONDS = 3


class RasaFault(AttuneError):
    pass


class RasaLink:
    def __init__(self, settings: Settings) -> None:
        self._urls = [url.strip().rstrip("/") for url in settings.rasa_url.split(",")]
        self._down: set[str] = set()
        # Long enough for Rasa to give up on a turn and say so itself.
        self._patience = settings.desk.turn_seconds + 5
        self._client = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {settings.key(KEY_PURPOSE)}"},
            # Rasa closes an idle connection after five seconds, perhaps just as it is reused.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=2),
            trust_env=False,
        )

    async def check(self) -> None:
        """Raises unless some replica can serve a turn."""
        if all(faults := await self.faults()):
            raise RasaFault(faults[0])

    async def faults(self) -> list[str | None]:
        """For each replica, why it cannot serve a turn."""
        return await asyncio.gather(*map(self._probe, self._urls))

    async def serve(self, chat_id: str) -> None:
        """Have Rasa answer, or push, every message of a chat that awaits it.

        Every desk sends a chat to the same replica, and to the same next one if that fails.
        """
        deadline = time.monotonic() + self._patience
        for url in sorted(self._urls, key=lambda url: (url in self._down, digest(url + chat_id))):
            # After a replica that hung, the customer has waited long enough to be told.
            if (left := deadline - time.monotonic()) > 0:
                with suppress(RasaFault):
                    return await self._call(url, "serve", left, chat_id)
        raise RasaFault("No Rasa could serve the chat.")

    async def forget(self, chat_id: str) -> None:
        """On every replica, since each may keep trackers in its own memory."""
        for url in self._urls:
            await self._call(url, "forget", self._patience, chat_id)

    async def revive(self) -> None:
        """Give their chats back to the replicas that answer again."""
        await asyncio.gather(*map(self._probe, self._down))

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _probe(self, url: str) -> str | None:
        try:
            await self._call(url, "health", _HEALTH_SECONDS)
        except RasaFault as fault:
            return str(fault)
        return None

    async def _call(self, url: str, path: str, seconds: float, chat_id: str | None = None) -> None:
        method, body = ("GET", None) if chat_id is None else ("POST", {"chat_id": chat_id})
        try:
            address = f"{url}/webhooks/attune/{path}"
            answer = await self._client.request(method, address, json=body, timeout=seconds)
        except (httpx.HTTPError, httpx.InvalidURL):
            self._down.add(url)
            raise RasaFault(f"Rasa is not answering at {url}. Start it.") from None
        if answer.is_success:
            self._down.discard(url)
            return
        if answer.status_code == 404:
            raise RasaFault("Add rasa_attune.components.DeskChannel to Rasa's credentials.yml.")
        try:
            detail = answer.json()["detail"]
        except (ValueError, LookupError):
            detail = f"Rasa answered with status {answer.status_code}. See its log."
        raise RasaFault(detail)
