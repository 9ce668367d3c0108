"""How long each stage of a turn took, from the times of its events."""

import asyncio
import time

from rasa.shared.core.events import ActionExecuted, BotUttered

from rasa_attune.escalation.meter import SAVE_SECONDS
from rasa_attune.escalation.store import Store

from .tracker import ACKNOWLEDGE, CareTracker


class Stages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._saving: asyncio.Task[None] | None = None

    def loaded(self, tracker: CareTracker, started: float) -> None:
        tracker.loaded_at = time.time()
        self._observe("load", tracker.loaded_at - started)

    def saved(self, tracker: CareTracker, started: float) -> None:
        if tracker.message is None:
            return
        heard = tracker.message.timestamp
        # It is the turn's first action, and is stamped when it ends.
        acknowledging = sum(
            event.timestamp - heard
            for event in tracker.fresh
            if isinstance(event, ActionExecuted) and event.action_name == ACKNOWLEDGE
        )
        self._observe("understand", heard - tracker.loaded_at)
        if acknowledging:
            self._observe("acknowledge", acknowledging)
        self._observe("answer", started - heard - acknowledging)
        self._observe("save", time.time() - started)
        for event in tracker.fresh:
            if isinstance(event, BotUttered) and (cause := event.metadata.get("fallback")):
                self._store.meter.count("templates", str(cause))
        if self._saving is None:
            self._saving = asyncio.create_task(self._save_soon())

    def _observe(self, stage: str, seconds: float) -> None:
        self._store.meter.observe("stage_seconds", stage, max(0, seconds))

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVE_SECONDS)
        # A turn that ends from here on is not among the counts that are being saved.
        self._saving = None
        await asyncio.to_thread(self._store.save_meter)
