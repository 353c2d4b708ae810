"""The two failures that are not the audit's own, and the wording that they share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input (exit 2). The message names the place, the cause and the fix."""

    def __init__(self, message: str, *at: str | int) -> None:
        super().__init__(message)
        self.at = at
        """The keys that lead to the fault, from the section that was being read."""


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
