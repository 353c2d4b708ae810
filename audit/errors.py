"""The two failures that are not the audit's own, and the wording that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input (exit 2). The message names the place, the cause and the fix."""

    def __init__(self, message: str, *at: str | int) -> None:
        super().__init__(message)
        self.at = at
        """The keys that lead to the fault, from the section that was being read."""
        self._several: tuple[InputError, ...] = ()

    @property
    def problems(self) -> tuple["InputError", ...]:
        """Each fault by itself. Where there are several, the message has a line for each."""
        return self._several or (self,)

    @staticmethod
    def of(problems: Iterable["InputError"]) -> "InputError":
        first, *rest = problems
        if not rest:
            return first
        error = InputError("\n".join(map(str, (first, *rest))))
        error._several = (first, *rest)
        return error


class Problems:
    """Gathers bad input, so that a user hears of all of it at once."""

    def __init__(self) -> None:
        self._found: dict[object, InputError] = {}

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, error: InputError, *at: str | int) -> None:
        """`at` goes before the error's own keys."""
        for each in error.problems:
            keys = (*at, *each.at)
            self._found.setdefault((str(each), keys), InputError(str(each), *keys))

    @contextmanager
    def noting(self, *at: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(error, *at)

    def raise_any(self) -> None:
        if self._found:
            raise InputError.of(self._found.values()) from None


class DataUnavailable(Exception):
    """Data that can't be had here, so its claims are untestable. Says how to supply it."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence with the nearest known name, or with the first few if none is near."""
    by_case = {word.casefold(): word for word in known}
    if near := get_close_matches(name.casefold(), by_case, n=1):
        return f"Did you mean '{by_case[near[0]]}'?"
    words = list(by_case.values())
    if not words:
        return "None is declared."
    return f"Choose from: {', '.join(words[:20])}{', ...' if len(words) > 20 else ''}."
