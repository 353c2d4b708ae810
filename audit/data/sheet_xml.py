"""What calamine does not tell of a sheet: its size in advance, its formulas, and merges in ods."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from audit.data.grid import require_size

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)>')
_FORMULA = re.compile(
    _FILLED_CELL.pattern
    + rb"\s*<(?:\w+:)?f\b[^<]*+(?:</(?:\w+:)?f>\s*)?(?:<(?:\w+:)?v>([^<]*)|<(?:\w+:)?v\s*/>)?"
)
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Merge:
    """The first column of merged cells, counted from 0."""

    top: int
    column: int
    bottom: int


def scan_xlsx(archive: zipfile.ZipFile, sheet: str, where: str) -> list[tuple[int, int]]:
    """The row and column of each formula that has no saved value.

    It also checks the size, since calamine makes room for every cell up to the farthest.
    """
    xml = archive.read(_member(archive, sheet))
    height, columns = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        columns.add(cell[1])
    require_size(height, max(map(_position, columns), default=0), where)
    if not re.search(rb"[<:]f[ >/]", xml):
        return []
    formulas = list(_FORMULA.finditer(xml))
    # XlsxWriter saves every formula as 0, and asks Excel to work them out on opening.
    deferred = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    if not (deferred and all(cell[3] == b"0" for cell in formulas)):
        formulas = [cell for cell in formulas if not cell[3] and b't="str"' not in cell[0]]
    return [(int(cell[2]) - 1, _position(cell[1]) - 1) for cell in formulas]


def _position(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def _member(archive: zipfile.ZipFile, name: str) -> str:
    """The sheet's file in the archive. Strict workbooks use other namespaces, so none is named."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheet = next(sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def ods_merges(xml: bytes, name: str) -> list[Merge]:
    if b"number-rows-spanned" not in xml:
        return []
    tables = ElementTree.fromstring(xml).iter(f"{_ODS_TABLE}table")
    table = next(table for table in tables if table.get(f"{_ODS_TABLE}name") == name)
    return [
        Merge(top, column, top + int(span) - 1)
        for top, row in _placed(table.iter(f"{_ODS_TABLE}table-row"), "rows")
        for column, cell in _placed(iter(row), "columns")
        if (span := cell.get(f"{_ODS_TABLE}number-rows-spanned"))
    ]


def _placed(
    elements: Iterator[ElementTree.Element], axis: str
) -> Iterator[tuple[int, ElementTree.Element]]:
    """Each row or cell with its position. One element may stand for several that are equal."""
    position = 0
    for element in elements:
        yield position, element
        position += int(element.get(f"{_ODS_TABLE}number-{axis}-repeated", 1))
