"""The tracker store that masks, saves and records every turn, on every channel."""

import asyncio
import logging
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from rasa.core import tracker_store as rasa_stores
from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, UserUttered, deserialise_events
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.utils.endpoints import EndpointConfig
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from rasa_attune.escalation import turns
from rasa_attune.escalation.errors import Conflict
from rasa_attune.escalation.schema import tracker_turns
from rasa_attune.escalation.store import DATABASE_FAULTS, Store, Transaction
from rasa_attune.escalation.transcript import DESK
from rasa_attune.settings import load_settings

from .action_server import ActionServer
from .errors import as_rasa_error
from .history import last_session, look_at_session
from .stages import Stages
from .tracker import CareTracker, mask_message

logger = logging.getLogger(__name__)

# Long enough for a database to restart.
_SAVE_PATIENCE_SECONDS = 10


class CareTrackerStore(TrackerStore):
    """Keeps trackers in Attune's database, or in the bot's own `store` if it names one.

    With `max_turns` it replays only that many of a session's turns, on top of the slots and form
    that the earlier ones left, because each of Rasa's steps costs time for every event.
    """

    def __init__(
        self,
        domain: Domain | None,
        event_broker: EventBroker | None = None,
        host: str | None = None,
        store: dict[str, Any] | None = None,
        max_turns: int | None = None,
        **unknown: Any,
    ) -> None:
        if host or unknown:
            raise InvalidConfigException(
                f"CareTrackerStore has no setting `{next(iter(unknown), 'url')}`. In "
                "endpoints.yml, put the settings of your own tracker store under `store:`."
            )
        if max_turns is not None and (not isinstance(max_turns, int) or max_turns < 1):
            raise InvalidConfigException("CareTrackerStore's `max_turns` must be 1 or more.")
        super().__init__(domain, event_broker)
        with as_rasa_error():
            self.database = Store(load_settings())
        self._max_turns = max_turns
        self._own = TrackerStore.create(EndpointConfig.from_dict(store), domain) if store else None
        # Rasa only warns of a type that it cannot import, and then keeps trackers in memory.
        if (
            store
            and "." in str(store.get("type"))
            and type(self._own) is rasa_stores.InMemoryTrackerStore
        ):
            raise InvalidConfigException(f"Cannot load the tracker store {store['type']}.")
        self._actions = ActionServer()
        self._stages = Stages(self.database)
        # Rasa hides a store's errors, so a caller tells by this that a turn met one.
        self.faults = 0

    async def retrieve(self, sender_id: str) -> CareTracker:
        return await self._retrieve(sender_id, whole=False)

    async def retrieve_full_tracker(self, conversation_id: str) -> CareTracker:
        return await self._retrieve(conversation_id, whole=True)

    async def save(self, tracker: DialogueStateTracker) -> None:
        if not isinstance(tracker, CareTracker):
            return await self._replace(tracker)
        if tracker.outset is None or not tracker.fresh:
            return None
        started = time.time()
        exchange = tracker.exchange(stored_here=self._own is None)
        if exchange.channel == DESK and tracker.actions_answer:
            exchange = await self._never_silent(exchange)
        if await self._record(exchange, is_new=tracker.outset.chat is None):
            if self._own:
                await self._own.save(tracker)
            if self.event_broker:
                await self._stream_new_events(self.event_broker, tracker.fresh, tracker.sender_id)
            self._stages.saved(tracker, started)
        return None

    async def close(self) -> None:
        await self._actions.close()
        await asyncio.to_thread(self.database.save_meter)

    async def keys(self) -> Iterable[str]:
        if self._own:
            return await self._own.keys()
        return await self.database.read(
            Transaction.column, sa.select(tracker_turns.c.chat_id).distinct()
        )

    async def forget(self, sender_id: str) -> None:
        """Delete a conversation from the bot's own store. Rasa's stores have no method for it."""
        own = self._own
        if isinstance(own, rasa_stores.InMemoryTrackerStore):
            own.store.pop(sender_id, None)
        elif isinstance(own, rasa_stores.SQLTrackerStore):
            await asyncio.to_thread(_delete_events, own, sender_id)
        elif isinstance(own, rasa_stores.RedisTrackerStore):
            await asyncio.to_thread(own.red.delete, own.key_prefix + sender_id)
        elif own and hasattr(own, "delete"):
            await own.delete(sender_id)
        else:
            name = type(own).__name__ if own else "a tracker store that is no longer configured"
            raise Conflict(f"Attune cannot delete from {name}. Give it `async delete(sender_id)`.")

    async def _never_silent(self, exchange: turns.Exchange) -> turns.Exchange:
        """An action server that dies during a turn leaves no trace in its events."""
        unanswered = exchange.decision and exchange.decision.bot_answers and not exchange.replies
        if unanswered and not await self._actions.answers():
            sorry = turns.Reply("system", self.database.settings.escalation.notices.failed)
            return replace(exchange, replies=[sorry])
        return exchange

    @retry(
        retry=retry_if_exception_type(DATABASE_FAULTS),
        stop=stop_after_delay(_SAVE_PATIENCE_SECONDS),
        wait=wait_fixed(0.25),
        reraise=True,
    )
    async def _record(self, exchange: turns.Exchange, is_new: bool) -> bool:
        """Worth waiting for: the actions have run, and a customer may have been told of a case."""
        try:
            return await self.database.write(turns.record, exchange, is_new)
        except DATABASE_FAULTS:
            self.faults += 1
            raise

    async def _retrieve(self, sender_id: str, whole: bool) -> CareTracker:
        """Never None, for which Rasa would make a tracker that knows nothing of the handoff."""
        started = time.time()
        actions_answer = asyncio.create_task(self._actions.answers())
        outset: turns.Outset | None
        try:
            look, count = (turns.look, None) if whole else (look_at_session, self._max_turns)
            outset = await self.database.read(look, sender_id, count)
            history = await self._history(sender_id, outset, whole)
        # Rasa would answer as if the conversation were new, even over an agent.
        except Exception as error:
            logger.error("Cannot load a conversation: %s", type(error).__name__)
            self.faults += isinstance(error, DATABASE_FAULTS)
            outset, history = None, []
        settings = self.database.settings
        tracker = CareTracker(
            sender_id, history, self.domain, settings, outset, await actions_answer
        )
        self._stages.loaded(tracker, started)
        return tracker

    async def _history(self, sender_id: str, outset: turns.Outset, whole: bool) -> list[Event]:
        if self._own:
            self._own.domain = self.domain
            load = self._own.retrieve_full_tracker if whole else self._own.retrieve
            return list(found.events) if (found := await load(sender_id)) else []
        events = [event for turn in outset.tracker for event in turn.events]
        if events and not whole:
            events = last_session(outset.tracker[0].opening + events)
        return deserialise_events(events)

    async def _replace(self, tracker: DialogueStateTracker) -> None:
        for event in tracker.events:
            if isinstance(event, UserUttered) and self.database.settings.escalation.mask_cards:
                mask_message(event)
        events = None if self._own else [event.as_dict() for event in tracker.events]
        await self.database.write(turns.replace_tracker, tracker.sender_id, events)
        if self._own:
            await self._own.save(tracker)


def _delete_events(store: rasa_stores.SQLTrackerStore, sender_id: str) -> None:
    with store.session_scope() as session:
        session.query(store.SQLEvent).filter_by(sender_id=sender_id).delete()
        session.commit()
