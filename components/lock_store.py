"""The lock that lets one turn of a conversation run at a time, across replicas."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from rasa.core.lock import TicketLock
from rasa.core.lock_store import InMemoryLockStore
from redis.exceptions import LockError

from rasa_attune.escalation.redis_link import RedisLink
from rasa_attune.settings import load_settings

from .errors import as_rasa_error

_LEASE_SECONDS = 6
_POLL_SECONDS = 0.02


class CareLockStore(InMemoryLockStore):
    """A queue in this process, and with `redis_url` a lease that its holder keeps renewing.

    Rasa's own Redis store can give two replicas one ticket, keeps a dead replica's for a minute,
    and drops the message when Redis is down. This one then goes on with its queue alone.
    """

    def __init__(self, endpoint_config: Any = None) -> None:
        super().__init__()
        with as_rasa_error():
            url = load_settings().redis_url
            self._redis = RedisLink(url) if url else None
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def lock(self, conversation_id: str, *_: Any, **__: Any) -> AsyncIterator[TicketLock]:
        queue = self._queues.setdefault(conversation_id, asyncio.Lock())
        async with queue, _lease(self._redis, f"attune:turn:{conversation_id}"):
            yield self.create_lock(conversation_id)


@asynccontextmanager
async def _lease(redis: RedisLink | None, name: str) -> AsyncIterator[None]:
    if redis is None or (lease := await _acquire(redis, name)) is None:
        yield
        return
    renewing = asyncio.create_task(_renew(redis, lease))
    try:
        yield
    finally:
        renewing.cancel()
        with redis.tolerating_faults(), suppress(LockError):
            await lease.release()


async def _acquire(redis: RedisLink, name: str) -> Any:
    """The lease, once it is free, or None if Redis is down."""
    if redis.usable:
        with redis.tolerating_faults():
            lease = redis.async_client.lock(name, _LEASE_SECONDS, _POLL_SECONDS, thread_local=False)
            await lease.acquire()
            return lease
    return None


async def _renew(redis: RedisLink, lease: Any) -> None:
    # A lease that has lapsed, or was just released, says nothing against Redis.
    with redis.tolerating_faults(), suppress(LockError):
        while True:
            await asyncio.sleep(_LEASE_SECONDS / 3)
            await lease.reacquire()
