"""The desk's calls to Rasa's DeskChannel."""

import httpx

from ..errors import AttuneError
from ..settings import Settings

KEY_PURPOSE = "desk-channel"


class RasaFault(AttuneError):
    pass


class RasaLink:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.rasa_url.rstrip("/")
        self._client = httpx.AsyncClient(
            base_url=f"{self._url}/webhooks/attune",
            headers={"Authorization": f"Bearer {settings.key(KEY_PURPOSE)}"},
            # Long enough for Rasa to give up on a turn and say so itself.
            timeout=settings.desk.turn_seconds + 5,
            # Rasa closes an idle connection after five seconds, perhaps just as it is reused.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=2),
            trust_env=False,
        )

    async def check(self) -> None:
        await self._call("GET", "/health", timeout=3)

    async def serve(self, chat_id: str) -> None:
        """Have Rasa answer, or push, every message of a chat that awaits it."""
        await self._call("POST", "/serve", json={"chat_id": chat_id})

    async def forget(self, chat_id: str) -> None:
        await self._call("POST", "/forget", json={"chat_id": chat_id})

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _call(self, method: str, path: str, **options: object) -> None:
        try:
            answer = await self._client.request(method, path, **options)  # type: ignore[arg-type]
        except httpx.HTTPError:
            raise RasaFault(f"Rasa is not answering at {self._url}. Start it.") from None
        if answer.status_code == 404:
            raise RasaFault("Add rasa_attune.components.DeskChannel to Rasa's credentials.yml.")
        if not answer.is_success:
            try:
                detail = answer.json()["detail"]
            except (ValueError, LookupError):
                detail = f"Rasa answered with status {answer.status_code}. See its log."
            raise RasaFault(detail)
