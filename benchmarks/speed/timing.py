import time
from collections.abc import Callable, Sequence

import numpy as np

WARM_UP = 10


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def each(work: Callable[[str], object], texts: Sequence[str]) -> list[float]:
    """The time for each text, less the first few."""
    return [seconds(work, text) for text in texts][WARM_UP:]


def spread(times: Sequence[float]) -> str:
    p50, p95 = np.percentile(times, [50, 95]) * 1000
    return f"p50 {p50:.1f} ms, mean {np.mean(times) * 1000:.1f}, p95 {p95:.1f}"


def beside(name: str, ours: Sequence[float], theirs: Sequence[float]) -> str:
    ratios = np.median(theirs) / np.median(ours), np.mean(theirs) / np.mean(ours)
    return "  {}: {}; {:.1f}x at p50, {:.1f}x in the mean".format(name, spread(theirs), *ratios)
