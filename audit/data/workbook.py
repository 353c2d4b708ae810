"""The cells of an xlsx, xls or ods workbook, as text."""

import io
import re
import zipfile
from typing import TYPE_CHECKING

from audit.data.grid import UNSAVED, Grid, Line, limited, require_size, require_unpacked_size
from audit.data.sheet_xml import Merge, ods_merges, scan_xlsx
from audit.errors import InputError, suggestion
from audit.text import listing

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_XLS = b"\xd0\xcf\x11\xe0"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_LARGEST_EXACT = 1e15


def is_workbook(content: bytes) -> bool:
    """An archive lists its members' names unpacked."""
    if content.startswith(b"PK\x03\x04"):
        return b"xl/workbook.xml" in content or _ODS in content[:200]
    return content.startswith(_XLS)


def read_workbook(content: bytes, where: str, sheet: str | None) -> Grid:
    """The named sheet, or else the one visible sheet that holds a table."""
    try:
        sheets = _sheets(content, where, sheet)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in calamine is no Exception.
        raise InputError(
            f"{where}: The workbook is damaged, or locked by a password. Save it again without one."
        ) from None
    # A sheet of notes or a code book is far smaller than the data.
    sizes = {name: sum(len(row) for _, row in lines) for name, lines in sheets.items() if lines}
    tables = [name for name, size in sizes.items() if size * 5 > max(sizes.values())]
    if len(tables) > 1:
        raise InputError(
            f"{where}: The sheets {listing(map(repr, tables))} each hold a table. Name the one "
            "that you mean, with --sheet or with 'sheet' in a claim file."
        )
    if not tables:
        return Grid([])
    note = f"The table is sheet '{tables[0]}', by far the largest, unless you name another."
    return Grid(sheets[tables[0]], notes=(note,) if len(sizes) > 1 else ())


def _sheets(content: bytes, where: str, wanted: str | None) -> dict[str, list[Line]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    archive = None if content.startswith(_XLS) else zipfile.ZipFile(io.BytesIO(content))
    if archive:
        require_unpacked_size(sum(member.file_size for member in archive.infolist()), where)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        names = [s.name for s in sheets if s.name.strip().casefold() == wanted.strip().casefold()]
        if not names:
            hint = suggestion(wanted, [sheet.name for sheet in sheets])
            raise InputError(f"{where}: No sheet '{wanted}'. {hint}")
    found, cells = {}, 0
    for name in names:
        found[name] = lines = limited(enumerate(_rows(book, name, archive, where), 1), where)
        cells += sum(len(row) for _, row in lines)
        require_unpacked_size(8 * cells, where)
    return found


def _rows(
    book: "CalamineWorkbook", name: str, archive: zipfile.ZipFile | None, where: str
) -> list[list[str]]:
    unsaved: list[tuple[int, int]] = []
    merges: list[Merge]
    if archive and "content.xml" in archive.namelist():
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merges = ods_merges(archive.read("content.xml"), name)
    else:
        if archive:
            unsaved = scan_xlsx(archive, name, where)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [Merge(top, left, end[0]) for (top, left), end in sheet.merged_cell_ranges or ()]
    corners = [sheet.end or (0, 0), *unsaved]
    height, width = (max(places) + 1 for places in zip(*corners, strict=True))
    require_size(height, width, where)
    rows = [[""] * width for _ in range(height)]
    for row, values in zip(rows, sheet.to_python(skip_empty_area=False), strict=False):
        row[: len(values)] = map(_text, values)
    for i, j in unsaved:
        rows[i][j] = UNSAVED
    # A merged cell holds for all its rows. Across columns it is a title, and is not repeated.
    for merge in merges:
        if merge.top < height and merge.column < width:
            for row in rows[merge.top + 1 : merge.bottom + 1]:
                row[merge.column] = rows[merge.top][merge.column]
    margin = min((sheet.start or (0, 0))[1], *(j for _, j in corners))
    return [row[margin:] for row in rows] if margin else rows


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if value.is_integer() and abs(value) < _LARGEST_EXACT:
        return str(int(value))
    # A fourth decimal keeps a true 1.234 from being taken for a grouped 1234.
    return f"{value}0" if re.search(r"\.\d{3}$", str(value)) else str(value)
