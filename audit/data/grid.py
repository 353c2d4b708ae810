"""What the readers of every format return, and the limits that they share."""

from collections.abc import Iterable
from dataclasses import dataclass

from audit.data.column import Column
from audit.errors import InputError

MAX_CELLS = 10_000_000
MAX_COLUMNS = 100_000
MAX_LINES = 2_000_000
MAX_UNPACKED_BYTES = 200_000_000

UNSAVED = "\0"
"""Stands in a cell whose formula has no saved value. No file's own text holds it."""

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    """The cells of a format that declares neither a header nor types."""

    lines: list[Line]
    """Each row that isn't blank, with its line number."""
    delimiter: str = ","
    quotes_codes: bool = False
    """Whether codes such as "EU" are quoted and NA never is, as R writes a missing value."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parsed:
    columns: tuple[Column, ...]
    lines: tuple[int, ...]
    """The line of the file that each row is on."""
    notes: tuple[str, ...] = ()
    numbered: bool = False
    """Whether the columns are named by position, for want of a header."""


def require_size(rows: int, columns: int, where: str) -> None:
    if rows > MAX_LINES or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise too_large(where)


def require_unpacked_size(size: int, where: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{where}: Unpacks to over the limit of {MAX_UNPACKED_BYTES:,} bytes. "
            "Use a part of the table."
        )


def too_large(where: str) -> InputError:
    return InputError(
        f"{where}: Past the limit of {MAX_LINES:,} lines, {MAX_COLUMNS:,} columns or "
        f"{MAX_CELLS:,} cells. Use a part of the table."
    )


def limited(lines: Iterable[Line], where: str) -> list[Line]:
    """The lines that aren't blank. It stops as soon as a limit is passed."""
    kept, cells = [], 0
    for number, row in lines:
        cells += len(row)
        if cells > MAX_CELLS or len(row) > MAX_COLUMNS or number > MAX_LINES:
            raise too_large(where)
        if "".join(row).strip():
            kept.append((number, row))
    return kept
