"""Redis, which holds nothing durable. Whatever uses it has a slower way for when it is down."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ..errors import AttuneError

T = TypeVar("T")
logger = logging.getLogger(__name__)

CHANGES = "attune:changes"
_TIMEOUT_SECONDS = 1
_RETRY_SECONDS = 2


class RedisLink:
    def __init__(self, url: str) -> None:
        try:
            import redis.asyncio
        except ImportError:
            raise AttuneError("redis_url needs the extra rasa-attune[server].") from None
        options: dict[str, Any] = {
            "socket_timeout": _TIMEOUT_SECONDS,
            "socket_connect_timeout": _TIMEOUT_SECONDS,
            "decode_responses": True,
            "encoding_errors": "replace",
        }
        try:
            self.client: Any = redis.Redis.from_url(url, **options)
            self.async_client: Any = redis.asyncio.Redis.from_url(url, **options)
        except ValueError:
            raise AttuneError("redis_url must look like redis://host:6379/0.") from None
        self._faults = (redis.RedisError, OSError)
        self._retry_at = 0.0

    @property
    def usable(self) -> bool:
        """False for a moment after a fault, so that not every caller waits for a timeout."""
        return time.monotonic() >= self._retry_at

    @contextmanager
    def tolerating_faults(self) -> Iterator[None]:
        """Ends the block quietly if Redis fails."""
        try:
            yield
        except self._faults as error:
            if time.monotonic() > self._retry_at + 60 or not self._retry_at:
                logger.warning("Going on without Redis: %s", type(error).__name__)
            self._retry_at = time.monotonic() + _RETRY_SECONDS

    def attempt(self, work: Callable[[Any], T]) -> T | None:
        """The result of `work` on the client, or None if Redis is down."""
        if self.usable:
            with self.tolerating_faults():
                return work(self.client)
        return None

    def answers(self) -> bool:
        return bool(self.attempt(lambda client: client.ping()))

    def announce(self, topics: Collection[str]) -> None:
        """Tell every desk that these chats have changed."""
        self.attempt(lambda client: [client.publish(CHANGES, topic) for topic in topics])

    def count(self, name: str, amount: int, seconds: int) -> int | None:
        """Add to a counter that lapses `seconds` after its first use, and return it."""
        key = f"attune:count:{name}"

        def add(client: Any) -> int:
            return client.pipeline().set(key, 0, seconds, nx=True).incrby(key, amount).execute()[1]

        return self.attempt(add)
