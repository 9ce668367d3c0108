"""What one process has counted since it last added its counts to the database's totals."""

import threading
from bisect import bisect_left
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

SAVE_SECONDS = 2
# The upper bounds of each histogram's buckets.
BOUNDS = {
    "stage_seconds": (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1.0, 2.5, 10.0, inf),
    "reading_scores": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, inf),
}
SUM = "sum"


class Key(NamedTuple):
    name: str
    label: str
    part: str = ""


class Meter:
    def __init__(self) -> None:
        self._counts: dict[Key, float] = {}
        self._lock = threading.Lock()

    def count(self, name: str, label: str = "") -> None:
        self.merge({Key(name, label): 1})

    def observe(self, name: str, label: str, value: float) -> None:
        bound = BOUNDS[name][bisect_left(BOUNDS[name], value)]
        self.merge({Key(name, label, str(bound)): 1, Key(name, label, SUM): value})

    def merge(self, counts: Mapping[Key, float]) -> None:
        with self._lock:
            for key, amount in counts.items():
                self._counts[key] = self._counts.get(key, 0) + amount

    def drain(self) -> dict[Key, float]:
        with self._lock:
            counts, self._counts = self._counts, {}
        return counts
