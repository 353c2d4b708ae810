"""The two failures that are not the audit's own, and the wording that they share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher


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


_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[^\w\s.-]")
_SHOWN = 20


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence with the name that this is a slip for, or else with names to choose from."""
    names = list(dict.fromkeys(known))
    if hint := typo_hint(name, names):
        return hint
    if len(names) <= _SHOWN:
        return f"Choose from: {', '.join(names)}." if names else "None is declared."
    names.sort(key=lambda other: -SequenceMatcher(None, name.casefold(), other.casefold()).ratio())
    return f"Choose from: {', '.join(sorted(names[:_SHOWN], key=str.casefold))}, and others."


def typo_hint(name: str, known: Iterable[str]) -> str | None:
    """Only for a slip of the fingers. A name that merely looks alike may mean the opposite."""
    typed = _words(name)
    spelt = {other: _words(other) for other in known}
    meant = [other for other, words in spelt.items() if "".join(words) == "".join(typed)] or [
        other
        for other, words in spelt.items()
        if len(words) == len(typed) and all(map(_same_word, typed, words))
    ]
    return f"Did you mean {' or '.join(map(repr, meant[:3]))}?" if meant else None


def _words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name)]


def _same_word(typed: str, meant: str) -> bool:
    """One slip at most. The shorter the word, the likelier that a letter is all its meaning."""
    if typed == meant:
        return True
    if typed.isdigit() or meant.isdigit():
        return False
    shorter, longer = sorted((typed, meant), key=len)
    at = next((i for i, letter in enumerate(shorter) if letter != longer[i]), len(shorter))
    if len(typed) == len(meant):
        swapped = typed[:at] + typed[at : at + 2][::-1] + typed[at + 2 :] == meant
        replaced = at > 0 and typed[at + 1 :] == meant[at + 1 :]
        return (swapped and len(meant) >= 4) or (replaced and len(meant) >= 6)
    if at == 0 or longer[:at] + longer[at + 1 :] != shorter:  # Typical is not atypical.
        return False
    plural_or_doubled = longer in (f"{shorter}s", shorter[:at] + shorter[at - 1 :])
    return len(meant) >= 5 or (plural_or_doubled and len(shorter) >= 2)
