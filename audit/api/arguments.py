"""Arguments as Python callers give them."""

from collections.abc import Iterable

Label = str | int | float
Names = Label | Iterable[Label] | None
"""One name or label, or several."""


def names(given: Names) -> tuple[str, ...]:
    if given is None:
        return ()
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (str(given),)
    return tuple(map(str, given))
