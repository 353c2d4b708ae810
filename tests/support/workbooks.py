"""Small xlsx files."""

import io
import zipfile

from openpyxl import Workbook


def workbook(merged=(), hidden=(), **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(content, old, new):
    """With some XML replaced, as another program would have written it."""
    source = zipfile.ZipFile(io.BytesIO(content))
    members = {name: source.read(name).replace(b" />", b"/>") for name in source.namelist()}
    assert any(old in xml for xml in members.values())
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, xml in members.items():
            archive.writestr(name, xml.replace(old, new))
    return saved.getvalue()
