"""Read a table as people save it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from audit.data.cells import Cells, is_blank, is_number, read_columns
from audit.data.column import Column, name_key
from audit.data.formats import MAX_CELLS, Line, read_grid, too_large
from audit.errors import InputError

_TITLE_LINES = 50
_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average", re.IGNORECASE)


@dataclass(frozen=True)
class Parsed:
    columns: tuple[Column, ...]
    lines: tuple[int, ...]
    """The line of the file that each row is on."""


def parse(
    content: bytes,
    where: str,
    names: tuple[str, ...] = (),
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> Parsed:
    """The columns of a file. `names` are for a file that has no header."""
    grid = read_grid(content, where, sheet)
    if header is False and grid.lines and not names:
        names = tuple(str(i) for i, _ in enumerate(grid.lines[0][1], 1))
    lines = [(0, list(names)), *grid.lines] if names else _from_header(grid.lines, where)
    top, body = lines[0], _body(lines, where)
    numbers, rows = zip(*body, strict=True)
    if len(rows) * max(map(len, rows)) > MAX_CELLS:
        raise too_large(where)
    columns = []
    for i, (name, *texts) in enumerate(zip_longest(top[1], *rows, fillvalue="")):
        name = " ".join(name.split())
        if name or "".join(texts).strip():
            # pandas gives this name to a column without one, such as a saved index.
            columns.append(Cells(name or f"Unnamed: {i}", texts, numbers, where))
    for name, count in Counter(cells.name for cells in columns).items():
        if count > 1:
            raise InputError(f"{where}:{top[0]}: Two columns are named '{name}'. Rename one.")
    return Parsed(read_columns(columns, grid.delimiter), numbers)


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _from_header(lines: list[Line], where: str) -> list[Line]:
    """Skip a title: the header is the fullest of the lines that come before any numbers."""
    if not lines:
        raise InputError(f"{where}: The file is empty. Give a table with a header line.")
    top = [_filled(row) for _, row in lines[:_TITLE_LINES]]
    width = max(map(len, top))
    if width < 2:
        raise InputError(
            f"{where}: Found a single column. Separate columns with commas, semicolons or tabs."
        )
    first = next(i for i, cells in enumerate(top) if 2 * len(cells) > width)
    usual = Counter(len(row) for _, row in lines[:_TITLE_LINES]).most_common(1)[0][0]
    start = first
    for i in range(first + 1, len(top)):
        if any(map(is_number, top[i])) and 2 * len(top[i]) > width:
            break
        fits_better = len(lines[i][1]) == usual > len(lines[start][1]) + 1
        is_index = not lines[start][1][0].strip() and len(top[start]) == width - 1
        if fits_better or (len(top[i]) > len(top[start]) and not is_index):
            start = i
    if _is_data(top[start]):
        raise InputError(
            f"{where}:{lines[start][0]}: Expected column names, but found numbers such as "
            f"'{next(filter(is_number, top[start]))}'. Add a header line that names each column."
        )
    return lines[start:]


def _is_data(cells: list[str]) -> bool:
    """Numbers can name columns too, as 0, 1, 2 or as wavelengths, and then they rise."""
    numbers = [cell for cell in cells if is_number(cell)]
    if 2 * len(numbers) < len(cells):
        return False
    rising = numbers == sorted(set(numbers), key=lambda cell: (len(cell), cell))
    return not (rising and (len(numbers) > 5 or numbers[:2] == ["0", "1"]))


def _body(lines: list[Line], where: str) -> list[Line]:
    """The rows below the header, less empty ones, repeats of the header and notes at the foot."""
    header = lines[0][1]
    body = [line for line in lines[1:] if line[1] != header and not all(map(is_blank, line[1]))]
    while body and len(header) > 2 and _is_note(body[-1][1]):
        body.pop()
    if not body:
        raise InputError(f"{where}: There are no rows below the header. Check the file.")
    width = max(i for i, name in enumerate(header, 1) if name.strip())
    for number, row in body:
        if len(row) < width or (len(row) > len(header) and _filled(row[len(header) :])):
            raise InputError(
                f"{where}:{number}: This line has {len(row)} cells, but the header has {width}. "
                "Give each column one cell, and quote any cell that holds the delimiter."
            )
    number, last = body[-1]
    label = name_key(last[0]).rstrip(":")
    if _SUMMARY.fullmatch(label) and all(name_key(row[0]) != label for _, row in body[:-1]):
        raise InputError(f"{where}:{number}: '{last[0]}' starts a summary row. Remove the row.")
    return body


def _is_note(row: list[str]) -> bool:
    return bool(row[0].strip()) and not _filled(row[1:]) and not is_number(row[0].strip())
