"""Read a table as people save it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from audit.data.cells import Cells, is_blank, is_number, read_columns
from audit.data.column import name_key
from audit.data.formats import read_content
from audit.data.grid import UNSAVED, Grid, Line, Parsed, require_size
from audit.data.header import filled, find_layout
from audit.errors import InputError
from audit.text import count, listing, plural

_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average", re.IGNORECASE)
_LINES_NAMED = 5


def parse(
    content: bytes,
    where: str,
    names: tuple[str, ...] = (),
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> Parsed:
    """The columns of a file. `names` are for a file that has no header."""
    table = read_content(content, where, sheet)
    if isinstance(table, Grid):
        return _from_grid(table, where, names, False if names else header)
    _require_distinct([column.name for column in table.columns], where)
    return table


def _from_grid(grid: Grid, where: str, given: Sequence[str], header: bool | None) -> Parsed:
    layout = find_layout(grid.lines, where, header)
    notes = list(grid.notes)
    if layout.header:
        names = layout.header[1]
        _require_distinct(filled(list(map(_name, names))), f"{where}:{layout.header[0]}")
        lines = [line for line in layout.body if line[1] != names]
    else:
        lines = layout.body
        names = list(given or _positions(lines))
    numbered = not (layout.header or given)
    if numbered and header is None:
        notes.append(
            f"The first line reads as a row, so the columns are named by position, 1 to "
            f"{len(names)}."
        )
    body, foot = _body(lines, names, where)
    if skipped := [number for number, _ in (*layout.skipped, *foot)]:
        notes.append(_skipped_note(skipped))
    numbers, rows = zip(*body, strict=True)
    require_size(len(rows), max(map(len, rows)), where)
    columns = []
    for i, (name, *texts) in enumerate(zip_longest(map(_name, names), *rows, fillvalue="")):
        if name or "".join(texts).strip():
            # pandas gives this name to a column without one, such as a saved index.
            columns.append(Cells(name or f"Unnamed: {i}", texts, numbers, where, grid.quotes_codes))
    _require_distinct([cells.name for cells in columns], where)
    return Parsed(read_columns(columns, grid.delimiter), numbers, tuple(notes), numbered)


def _name(cell: str) -> str:
    return " ".join(cell.replace(UNSAVED, "").split())


def _positions(lines: list[Line]) -> list[str]:
    """1, 2, 3... up to the last column that holds anything."""
    width = len(lines[0][1])
    while width and not any("".join(row[width - 1 : width]).strip() for _, row in lines):
        width -= 1
    return [str(position) for position in range(1, width + 1)]


def _require_distinct(names: Sequence[str], place: str) -> None:
    for name, columns in Counter(names).items():
        if columns > 1:
            raise InputError(f"{place}: Two columns are named '{name}'. Rename one.")


def _body(lines: list[Line], names: list[str], where: str) -> tuple[list[Line], list[Line]]:
    """The rows that aren't empty, and the notes at their foot."""
    body = [line for line in lines if not all(map(is_blank, line[1]))]
    foot: list[Line] = []
    while body and len(names) > 2 and _is_note(body[-1][1]):
        foot.append(body.pop())
    if not body:
        raise InputError(f"{where}: There are no rows below the header. Check the file.")
    width = max(i for i, name in enumerate(names, 1) if name.strip())
    for number, row in body:
        if len(row) < width or (len(row) > len(names) and filled(row[len(names) :])):
            raise InputError(
                f"{where}:{number}: This line has {count(len(row), 'cell')}, but the first has "
                f"{width}. Give each column one cell, and quote any cell that holds the delimiter."
            )
    number, last = body[-1]
    label = name_key(last[0]).rstrip(":")
    if _SUMMARY.fullmatch(label) and all(name_key(row[0]) != label for _, row in body[:-1]):
        raise InputError(f"{where}:{number}: '{last[0]}' starts a summary row. Remove the row.")
    return body, foot[::-1]


def _is_note(row: list[str]) -> bool:
    return bool(row[0].strip()) and not filled(row[1:]) and not is_number(row[0].strip())


def _skipped_note(numbers: list[int]) -> str:
    named = list(map(str, numbers[:_LINES_NAMED]))
    if rest := numbers[_LINES_NAMED:]:
        named.append(f"{len(rest):,} more")
    return (
        f"Skipped as a title, units or a footnote: {plural('line', len(numbers))} {listing(named)}."
    )
