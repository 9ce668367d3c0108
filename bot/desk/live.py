"""Long polls. One query for each tick serves every waiting page, whichever process wrote."""

import asyncio
import contextlib
from collections.abc import Collection

import sqlalchemy as sa

from ..escalation.schema import chats, log
from ..escalation.store import Store, Transaction

# The topic that changes with any chat or staff action. No chat has this id.
EVERYTHING = ""
# Transactions can commit out of order, so the latest time alone would miss some.
_OVERLAP_SECONDS = 5


class Watcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[asyncio.Event, tuple[str, str]] = {}

    async def wait(self, topic: str, revision: str, seconds: float) -> None:
        """Return when a chat, or EVERYTHING, is past `revision`, or after `seconds`."""
        changed = asyncio.Event()
        self._waiting[changed] = (topic, revision)
        try:
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(changed.wait(), seconds)
        finally:
            del self._waiting[changed]

    async def tick(self) -> None:
        if waiting := dict(self._waiting):
            current = await self._store.read(revisions, {topic for topic, _ in waiting.values()})
            for changed, (topic, revision) in waiting.items():
                if current.get(topic) != revision:
                    changed.set()


def revisions(tx: Transaction, topics: Collection[str]) -> dict[str, str]:
    watched = sa.select(chats.c.id, chats.c.revision).where(chats.c.id.in_(list(topics)))
    found = {id: str(revision) for id, revision in tx.run(watched)}
    if EVERYTHING in topics:
        latest = tx.value(sa.select(sa.func.max(chats.c.changed_at))) or 0
        recent = chats.c.changed_at > latest - _OVERLAP_SECONDS
        changes = tx.value(sa.select(sa.func.sum(chats.c.revision)).where(recent))
        found[EVERYTHING] = f"{latest}-{changes}-{tx.value(sa.select(sa.func.max(log.c.id)))}"
    return found
