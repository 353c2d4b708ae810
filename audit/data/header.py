"""Find where a table starts, and whether its first line names the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from audit.data.cells import is_blank, is_number
from audit.data.grid import Line
from audit.errors import InputError

_TITLE_LINES = 50
_SAMPLE_CELLS = 50_000
_SAMPLE_COLUMNS = 200
_MOST_SUBHEADERS = 2
_FEW = 5
_PLACEHOLDER = re.compile(r"(x|v|var|col|column)[ _]?\d+", re.IGNORECASE)
HOW_TO_SAY = "Say which with --header or --no-header, or with 'header' in a claim file."


@dataclass(frozen=True)
class Layout:
    header: Line | None
    body: list[Line]
    skipped: list[Line]
    """Titles, and lines of units or types below the header."""


class _Fit(Enum):
    """How a line's cell compares with the cells below it."""

    KNOWN_LABEL = auto()
    KNOWN_NUMBER = auto()
    NEW_NUMBER = auto()
    TEXT_OVER_NUMBERS = auto()
    NEW_LABEL = auto()
    UNKNOWN = auto()


def filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def find_layout(lines: list[Line], where: str, header: bool | None) -> Layout:
    """`header` is the user's word on whether there is one."""
    if not lines:
        raise InputError(f"{where}: The file is empty. Give a table.")
    if max(len(filled(row)) for _, row in lines[:_TITLE_LINES]) < 2:
        raise InputError(
            f"{where}: Found a single column. Separate columns with commas, semicolons or tabs."
        )
    usual = Counter(len(row) for _, row in lines[:_TITLE_LINES]).most_common(1)[0][0]
    if header is not False:
        lines = _aligned(lines, usual)
        start = _fullest(lines, usual)
        if header or _names_columns(lines[start:], where):
            return _headed(lines, start)
    start = next((i for i, (_, row) in enumerate(lines) if not _is_title(row, usual)), 0)
    return Layout(None, lines[start:], lines[:start])


def _aligned(lines: list[Line], usual: int) -> list[Line]:
    """R's write.table gives the row names no header cell, and NumPy's savetxt adds a '#'."""
    (number, first), *body = lines
    if first[0] == "#" and len(first) == usual + 1:
        return [(number, first[1:]), *body]
    if (
        len(first) == usual - 1
        and all(len(row) == usual for _, row in body)
        and len({row[0] for _, row in body}) == len(body)
        and any(row[-1].strip() for _, row in body)
        and len(first) > 1
        and _Fit.TEXT_OVER_NUMBERS not in _fits(body)
    ):
        return [(number, ["", *first]), *body]
    return lines


def _is_title(row: list[str], usual: int) -> bool:
    cells = filled(row)
    return not _numbers(row) and (2 * len(row) <= usual or len(cells) == 1 < usual - 1)


def _fullest(lines: list[Line], usual: int) -> int:
    """Skip a title: the header is the fullest of the lines that come before any numbers."""
    top = [filled(row) for _, row in lines[:_TITLE_LINES]]
    width = max(map(len, top))
    start = next(i for i, cells in enumerate(top) if 2 * len(cells) > width)
    for i in range(start + 1, len(top)):
        if any(map(is_number, top[i])) and 2 * len(top[i]) > width:
            break
        fits_better = len(lines[i][1]) == usual > len(lines[start][1]) + 1
        is_index = not lines[start][1][0].strip() and len(top[start]) == width - 1
        if fits_better or (len(top[i]) > len(top[start]) and not is_index):
            start = i
    return start


def _names_columns(lines: list[Line], where: str) -> bool:
    """A record resembles the rows below it, and a header does not."""
    number, row = lines[0]
    fits = Counter(_fits(lines))
    numbers = _numbers(row)
    if _count_up(numbers):
        # Among a few numbers, a rise may be chance. Among many, it may be the data's nature.
        if len(numbers) > _FEW and not any(_count_up(_numbers(other)) for _, other in lines[1:3]):
            return True
        if fits[_Fit.NEW_NUMBER] >= min(2, len(numbers) - 1) and not fits[_Fit.KNOWN_LABEL]:
            return len(numbers) <= _FEW or fits[_Fit.TEXT_OVER_NUMBERS] > 0
    like_rows = fits[_Fit.KNOWN_LABEL] + fits[_Fit.KNOWN_NUMBER] + fits[_Fit.NEW_NUMBER]
    if not fits[_Fit.TEXT_OVER_NUMBERS] and like_rows > 3 * fits[_Fit.NEW_LABEL]:
        return False
    if 2 * len(numbers) >= len(filled(row)) and not _count_up(numbers):
        raise InputError(
            f"{where}:{number}: This line could be the header or a row, since it holds both names "
            f"and numbers such as '{numbers[0]}'. {HOW_TO_SAY}"
        )
    return True


def _numbers(row: list[str]) -> list[str]:
    return list(filter(is_number, filled(row)))


def _count_up(numbers: list[str]) -> bool:
    """Numbers can name columns too, as 0, 1, 2, as years or as wavelengths, and then they rise."""
    try:
        steps = [b - a for a, b in pairwise(float(cell.replace(",", ".")) for cell in numbers)]
    except ValueError:
        return False
    return set(steps) == {1} or (len(steps) >= _FEW and (min(steps) > 0 or max(steps) < 0))


def _fits(lines: list[Line]) -> list[_Fit]:
    """For the first line. Rows from the whole file are compared, since many files are sorted."""
    row = lines[0][1]
    columns = range(len(row) - 1, -1, -(1 + len(row) // _SAMPLE_COLUMNS))
    step = 1 + len(lines) * len(columns) // _SAMPLE_CELLS
    sample = [*lines[1:_TITLE_LINES], *lines[_TITLE_LINES::step]]
    below = [other for _, other in sample if len(other) >= len(row) and other != row]
    return [_fit(row[i].strip(), Counter(other[i].strip() for other in below)) for i in columns]


def _fit(cell: str, below: Counter[str]) -> _Fit:
    values = [text for text in below if not is_blank(text)]
    if is_blank(cell) or not values:
        return _Fit.UNKNOWN
    cells = sum(below[text] for text in values)
    numeric = 2 * sum(below[text] for text in values if is_number(text)) > cells
    if cell in below:
        return _Fit.KNOWN_NUMBER if is_number(cell) else _Fit.KNOWN_LABEL
    if numeric:
        return _Fit.NEW_NUMBER if is_number(cell) else _Fit.TEXT_OVER_NUMBERS
    return _Fit.NEW_LABEL if 2 * len(values) <= cells else _Fit.UNKNOWN


def _headed(lines: list[Line], start: int) -> Layout:
    end = start + 1
    while end <= start + _MOST_SUBHEADERS and _is_subheader(lines[end:]):
        end += 1
    names = filled(lines[start][1])
    if end > start + 1 and 2 * len(list(filter(_PLACEHOLDER.fullmatch, names))) > len(names):
        start += 1
    return Layout(lines[start], lines[end:], [*lines[:start], *lines[start + 1 : end]])


def _is_subheader(lines: list[Line]) -> bool:
    """Units or second names: text above columns of numbers, and no value at all."""
    if len(lines) < 2 or _numbers(lines[0][1]):
        return False
    fits = _fits(lines)
    units = fits.count(_Fit.TEXT_OVER_NUMBERS)
    return units >= min(2, len(filled(lines[0][1]))) and _Fit.KNOWN_LABEL not in fits
