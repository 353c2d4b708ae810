"""Choose between the two forests for a whole block of work, and learn which of them ran."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_forced: ContextVar[bool] = ContextVar("forced", default=False)
_ran: ContextVar[set[str] | None] = ContextVar("ran", default=None)


@contextmanager
def forest_mode(reference: bool) -> Iterator[set[str]]:
    """Watch every `CompiledForest` that this thread fits inside the block.

    With `reference`, all of them use scikit-learn's forest. The yielded set collects the
    implementations that ran: "compiled", "scikit-learn" or both.
    """
    ran: set[str] = set()
    with_forced, with_ran = _forced.set(reference), _ran.set(ran)
    try:
        yield ran
    finally:
        _forced.reset(with_forced)
        _ran.reset(with_ran)


def reference_forced() -> bool:
    return _forced.get()


def record(implementation: str) -> None:
    if (ran := _ran.get()) is not None:
        ran.add(implementation)
