"""The parts of a running desk, and the work that it does between requests."""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable

import httpx
import sqlalchemy as sa

from ..errors import AttuneError
from ..escalation import outbox, turns, upkeep
from ..escalation.meter import SAVE_SECONDS
from ..escalation.store import DATABASE_FAULTS, Store
from ..respond.drafts import Drafter
from . import accounts, erasure, limits
from .explanations import Explainer
from .live import Watcher
from .rasa_link import RasaFault, RasaLink
from .voice_notes import VoiceNotes

logger = logging.getLogger(__name__)

_CATCH_UP_AT_ONCE = 8
_GRACE_SECONDS = 2


class Desk:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.settings = store.settings
        self.rasa = RasaLink(store.settings)
        self.watcher = Watcher(store)
        self.drafter = Drafter(store.settings.responder)
        self.explainer = Explainer(store.settings.state)
        self.voice = VoiceNotes(store)
        self._serving: Counter[str] = Counter()
        self._catching_up: set[asyncio.Task[bool]] = set()
        self._watching_since = store.clock()

    async def serve(self, chat_id: str) -> bool:
        """Whether Rasa got through everything in the chat that awaited it."""
        self._serving[chat_id] += 1
        try:
            await self.rasa.serve(chat_id)
        except RasaFault:
            return False
        finally:
            self._serving -= Counter([chat_id])
        return True

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with httpx.AsyncClient() as webhook:
            chores = [
                _every(0.1, self.watcher.tick),
                _every(1, self.watcher.listen),
                _every(1, self.rasa.revive),
                _every(1, self.voice.hearer.keep),
                _every(SAVE_SECONDS, lambda: asyncio.to_thread(self.store.save_meter)),
                _every(0.5, self._catch_up),
                _every(1, lambda: asyncio.to_thread(self.keep_queue)),
                _every(1, lambda: outbox.deliver(self.store, webhook)),
                _every(600, self._clean),
            ]
            tasks = [asyncio.create_task(chore) for chore in chores]
            try:
                yield
            finally:
                for task in (*tasks, *self._catching_up):
                    task.cancel()
                await asyncio.gather(*tasks, *self._catching_up, return_exceptions=True)
                await self.rasa.aclose()
                await asyncio.to_thread(self.store.save_meter)

    async def _catch_up(self) -> None:
        """Serve chats that no request is serving: after a fault, or with a message to push."""
        waiting = await self.store.read(turns.chats_to_serve, _GRACE_SECONDS)
        idle = [id for id in waiting if id not in self._serving]
        for chat_id in idle[: _CATCH_UP_AT_ONCE - len(self._catching_up)]:
            task = asyncio.create_task(self.serve(chat_id))
            self._catching_up.add(task)
            task.add_done_callback(self._catching_up.discard)

    def keep_queue(self) -> None:
        patience = self.settings.escalation.agent_timeout_seconds
        try:
            upkeep.report_overdue(self.store)
            # While the desk or its database was down, agents could not be heard from.
            if self.store.clock() > self._watching_since + patience:
                upkeep.release_abandoned(self.store)
            upkeep.follow_availability(self.store)
        except sa.exc.SQLAlchemyError:
            self._watching_since = self.store.clock()
            raise

    async def _clean(self) -> None:
        await self.store.write(accounts.forget_expired)
        await self.store.write(limits.forget_old)
        await erasure.erase_expired(self.store, self.rasa)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    failing = False
    while True:
        try:
            await chore()
            failing = False
        # A chore outlives any fault, and reports a lasting one once.
        except Exception as error:
            if not failing:
                expected = isinstance(error, (AttuneError, *DATABASE_FAULTS))
                logger.error("Upkeep failed: %s", error, exc_info=not expected)
            failing = True
        await asyncio.sleep(seconds)
