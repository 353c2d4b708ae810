"""The cells of a delimited, xlsx or ARFF file, as text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from audit.errors import InputError, suggestion

MAX_CELLS = 10_000_000
MAX_COLUMNS = 100_000
MAX_LINES = 2_000_000
MAX_UNPACKED_BYTES = 200_000_000

# A comma comes last because it also appears inside numbers, so any other wins a tie.
_DELIMITERS = "\t;|,"
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)
_ARFF_VALUE = re.compile(r"""\s*(?:'((?:[^'\\]|\\.)*)'\s*|"((?:[^"\\]|\\.)*)"\s*|([^,]*)),""")

Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    lines: list[Line]
    """Each row that isn't blank, with its line number."""
    delimiter: str = ","


def read_grid(content: bytes, where: str, sheet: str | None = None) -> Grid:
    """The content decides the format, since names often mislead."""
    if content.startswith(b"PK\x03\x04"):
        return Grid(_workbook(content, where, sheet))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{where}: An old or locked Excel file. Save it as xlsx or CSV.")
    text = _text(content, where)
    if re.search(r"^[ \t]*@relation\b", text[:100_000], re.IGNORECASE | re.MULTILINE):
        return Grid(_limited(_arff(text, where), where))
    delimiter = _delimiter(text)
    return Grid(_limited(_delimited(text, delimiter, where), where), delimiter)


def too_large(where: str) -> InputError:
    return InputError(
        f"{where}: Past the limit of {MAX_LINES:,} lines, {MAX_COLUMNS:,} columns or "
        f"{MAX_CELLS:,} cells. Use a part of the table."
    )


def _limited(lines: Iterable[Line], where: str) -> list[Line]:
    kept, cells = [], 0
    for number, row in lines:
        cells += len(row)
        if cells > MAX_CELLS or len(row) > MAX_COLUMNS or number > MAX_LINES:
            raise too_large(where)
        if "".join(row).strip():
            kept.append((number, row))
    return kept


def _text(content: bytes, where: str) -> str:
    fix = "Save the table as 'CSV UTF-8' or as xlsx."
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        cause = f"The encoding is not UTF-8 (byte 0x{error.object[error.start]:02X})."
        raise InputError(f"{where}:{line}: {cause} {fix}") from None
    if "\0" in text:
        raise InputError(f"{where}: The file is binary, or its encoding is not UTF-8. {fix}")
    if text.count("\n") > MAX_LINES or max(map(text.count, _DELIMITERS)) > MAX_CELLS:
        raise too_large(where)
    return text


def _delimiter(text: str) -> str:
    """The one that cuts the most lines into the same number of cells, else a space."""
    sample = list(islice(filter(str.strip, io.StringIO(text)), 200))

    def agreeing(delimiter: str) -> int:
        unquoted = (re.sub(r'"[^"]*"', "", line) for line in sample)
        counts = Counter(line.count(delimiter) for line in unquoted if delimiter in line)
        return max(counts.values(), default=0)

    best = max(_DELIMITERS, key=agreeing)
    return best if agreeing(best) * 4 > len(sample) or not agreeing(" ") else " "


def _delimited(text: str, delimiter: str, where: str) -> Iterator[Line]:
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        message = f"{where}:{start}: Can't split this line ({error}). Check its quotation marks."
        raise InputError(message) from None


def _arff(text: str, where: str) -> Iterator[Line]:
    """scipy's reader refuses string attributes and gives no line numbers."""
    names: list[str] = []
    in_data = False
    for number, line in enumerate(map(str.strip, io.StringIO(text)), 1):
        if not line or line.startswith("%"):
            continue
        if in_data:
            if line.startswith("{"):
                raise InputError(f"{where}:{number}: Sparse ARFF is not read. Save it as CSV.")
            yield number, ["".join(value) for value in _ARFF_VALUE.findall(line + ",")]
        elif attribute := _ATTRIBUTE.match(line):
            names.append("".join(attribute.groups("")))
        elif line.casefold().startswith("@data"):
            in_data = True
            yield number, names


def _workbook(content: bytes, where: str, sheet: str | None) -> list[Line]:
    try:
        sheets = _sheets(content, where)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(f"{where}: Not a readable xlsx workbook. Save the table as CSV.") from None
    if sheet is not None:
        if sheet not in sheets:
            raise InputError(f"{where}: No sheet '{sheet}'. {suggestion(sheet, sheets)}")
        return sheets[sheet]
    # A sheet of notes or a code book is far smaller than the data.
    sizes = {title: sum(len(row) for _, row in lines) for title, lines in sheets.items()}
    tables = [title for title, size in sizes.items() if size * 5 > max(sizes.values())]
    if len(tables) > 1:
        raise InputError(
            f"{where}: The sheets {', '.join(map(repr, tables))} each hold a table. "
            "Save the one that you mean as a file of its own."
        )
    return sheets[tables[0]] if tables else []


def _sheets(content: bytes, where: str) -> dict[str, list[Line]]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            message = f"Unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Save the table as CSV."
            raise InputError(f"{where}: {message}")
    sheets, cells = {}, 0
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # The declared size may be wrong, or vast.
            rows = ([_cell(value) for value in row] for row in sheet.values)
            sheets[sheet.title] = lines = _limited(enumerate(rows, 1), where)
            width = max((len(row) for _, row in lines), default=0)
            if (cells := cells + width * len(lines)) > MAX_CELLS:
                raise too_large(where)
            for _, row in lines:
                row.extend([""] * (width - len(row)))
    return sheets


def _cell(value: object) -> str:
    if value is None:
        return ""
    # A fourth decimal keeps a true 1.234 from being taken for a grouped 1234.
    if isinstance(value, float) and re.search(r"\.\d{3}$", str(value)):
        return f"{value}0"
    return str(value)
