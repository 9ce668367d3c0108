"""A server that is kept running: restarted when it dies or stops answering."""

import time
from collections.abc import Callable

import httpx

from ..errors import AttuneError
from .child import Child

_START_SECONDS = 600
_LONGEST_BACKOFF_SECONDS = 30


class Service:
    def __init__(
        self, name: str, start: Callable[[], Child], health_url: str, patience: float
    ) -> None:
        """`patience` is how many seconds it may fail to answer before it counts as hung."""
        self.name = name
        self._start = start
        self._health_url = health_url
        self._patience = patience
        self._child = start()
        self._deadline = time.monotonic() + _START_SECONDS
        self._backoff = 0.0
        self._restart_at: float | None = None

    def is_ready(self, http: httpx.Client) -> bool:
        """Whether the first start has finished. A failure then is the user's to mend."""
        if self._child.exit_code is not None:
            raise AttuneError(
                f"{self.name} did not start: {self._child.failure()} (log: {self._child.log})"
            )
        if time.monotonic() > self._deadline:
            raise AttuneError(f"{self.name} is not answering. See {self._child.log}")
        return self._answers(http)

    def tend(self, http: httpx.Client) -> str | None:
        """Check it once, and return what a person should be told."""
        if self._restart_at is not None:
            if time.monotonic() >= self._restart_at:
                self._child, self._restart_at = self._start(), None
                self._deadline = time.monotonic() + _START_SECONDS
            return None
        died = self._child.exit_code is not None
        if not died and (self._answers(http) or time.monotonic() < self._deadline):
            return None
        self._child.stop(patiently=False)
        self._restart_at = time.monotonic() + self._backoff
        self._backoff = min(2 * self._backoff + 1, _LONGEST_BACKOFF_SECONDS)
        return f"{self.name} {'stopped' if died else 'hung'}; restarting it. See {self._child.log}"

    def stop(self) -> None:
        self._child.stop()

    def _answers(self, http: httpx.Client) -> bool:
        try:
            http.get(self._health_url).raise_for_status()
        except httpx.HTTPError:
            return False
        self._deadline, self._backoff = time.monotonic() + self._patience, 0
        return True
