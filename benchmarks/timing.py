"""What every benchmark shares: a stopwatch and the row that it reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Two timings taken side by side, in seconds."""

    work: str
    against: str
    ours: float
    theirs: float
    target: str
    met: bool
    note: str = ""


def best_of(work: Callable[[], object], times: int) -> float:
    """The shortest of several runs: noise only ever adds time."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
