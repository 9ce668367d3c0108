"""Long polls. One query for each tick serves every waiting page, whichever process wrote.

Redis says which chats to ask about. Without it, each tick asks about them all.
"""

import asyncio
import contextlib
import time
from collections.abc import Collection

import sqlalchemy as sa

from ..escalation.redis_link import CHANGES
from ..escalation.schema import chats, log
from ..escalation.store import EVERYTHING, Store, Transaction

# Transactions can commit out of order, so the latest time alone would miss some.
_OVERLAP_SECONDS = 5
# A writer can die, or lose Redis, between its commit and its announcement.
_SWEEP_SECONDS = 3


class Watcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[asyncio.Event, tuple[str, str]] = {}
        self._announced: set[str] = set()
        self._listening = False
        self._sweep_at = 0.0
        self.closed = False

    async def wait(self, topic: str, revision: str, seconds: float) -> None:
        """Return when a chat, or EVERYTHING, is past `revision`, or after `seconds`."""
        changed = asyncio.Event()
        self._waiting[changed] = (topic, revision)
        # It may have changed since the caller read it.
        self._announced.add(topic)
        try:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(changed.wait(), seconds)
        finally:
            del self._waiting[changed]

    def close(self) -> None:
        """End every wait at the next tick, so that pages move to another desk."""
        self.closed = True

    async def tick(self) -> None:
        waiting, announced, self._announced = dict(self._waiting), self._announced, set()
        if self.closed:
            for changed in waiting:
                changed.set()
            return
        topics = {topic for topic, _ in waiting.values()}
        if self._listening and time.monotonic() < self._sweep_at:
            topics &= announced
        else:
            self._sweep_at = time.monotonic() + _SWEEP_SECONDS
        current = await self._store.read(revisions, topics) if topics else {}
        for changed, (topic, revision) in waiting.items():
            if topic in topics and current.get(topic) != revision:
                changed.set()

    async def listen(self) -> None:
        """Collect Redis's announcements for as long as it answers."""
        if (redis := self._store.redis) is None:
            return
        with redis.tolerating_faults():
            async with redis.async_client.pubsub(ignore_subscribe_messages=True) as changes:
                await changes.subscribe(CHANGES)
                self._listening, self._sweep_at = True, 0
                try:
                    while True:
                        if change := await changes.get_message(timeout=_SWEEP_SECONDS):
                            self._announced |= {change["data"], EVERYTHING}
                finally:
                    self._listening = False


def revisions(tx: Transaction, topics: Collection[str]) -> dict[str, str]:
    watched = sa.select(chats.c.id, chats.c.revision).where(chats.c.id.in_(list(topics)))
    found = {id: str(revision) for id, revision in tx.run(watched)}
    if EVERYTHING in topics:
        latest = tx.value(sa.select(sa.func.max(chats.c.changed_at))) or 0
        recent = chats.c.changed_at > latest - _OVERLAP_SECONDS
        changes = tx.value(sa.select(sa.func.sum(chats.c.revision)).where(recent))
        found[EVERYTHING] = f"{latest}-{changes}-{tx.value(sa.select(sa.func.max(log.c.id)))}"
    return found
