import io
import zipfile

import pytest
from workbooks import edited, workbook

from audit.data.task import choose
from audit.errors import InputError
from audit.model.data import Data

ROWS = [["who", "a", "y"], ["p", 1.5, 0], [None, 2.5, 0], ["q", 3.5, 1], [None, 4.5, 1]]
FORMULAS = workbook(data=[["a", "twice", "y"], [1.5, "=2*A2", 0], [2.5, "=2*A3", 1]])


def test_a_hidden_sheet_is_read_only_when_it_is_named(opened):
    content = workbook(hidden=["old"], old=ROWS + ROWS[1:] * 9, new=ROWS)
    assert (opened(content).rows, opened(content, sheet="OLD").rows) == (4, 40)
    with pytest.raises(InputError, match=r"No sheet 'neww'. Did you mean 'new'"):
        opened(content, sheet="neww")
    with pytest.raises(InputError, match="no workbook"):
        opened("a,b\n1,2\n", sheet="new")


def test_a_merged_cell_holds_for_its_rows_and_a_merged_title_is_no_header(opened):
    dataset = opened(workbook(merged=["A1:C1", "A3:A4", "A5:A6"], data=[["Ward 3"], *ROWS]))
    assert dataset.column("who").values.tolist() == [0, 0, 1, 1]
    assert dataset.lines == (3, 4, 5, 6)


def test_merged_cells_hold_in_ods_too(opened):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'  # noqa: E501

    rows = [
        cell("a") + cell("who"),
        cell(1) + cell("p", 'table:number-rows-spanned="2"'),
        cell(2) + "<table:covered-table-cell/>",
        cell(3) + cell("q"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="s">{table}</table:table>'
            "</office:document-content>",
        )
    assert opened(saved.getvalue()).column("who").values.tolist() == [0, 0, 1]


def test_a_strict_workbook_is_read(opened):
    strict = edited(
        workbook(data=ROWS),
        b"schemas.openxmlformats.org/spreadsheetml/2006/main",
        b"purl.oclc.org/ooxml/spreadsheetml/main",
    )
    assert opened(strict).column("a").values.tolist() == [1.5, 2.5, 3.5, 4.5]


def test_a_table_away_from_the_corner_counts_its_own_columns(opened):
    dataset = opened(workbook(data=[[], *([None, *row[1:]] for row in ROWS[1:])]))
    assert dataset.column("2").values.tolist() == [0, 0, 1, 1]
    assert dataset.column("2").integer


@pytest.mark.parametrize("saved", [b"<v/>", b"", b"<v>0</v>"])
def test_formulas_without_saved_values_are_refused_unless_left_out(opened, saved):
    dataset = opened(edited(FORMULAS, b"<v/>", saved))
    with pytest.raises(InputError, match=":2: The formulas in column 'twice' have no saved"):
        choose(Data(file="t", target="y"), dataset)
    assert len(choose(Data(file="t", target="y", exclude=["twice"]), dataset).features) == 1


def test_formulas_with_saved_values_are_those_values(opened):
    assert opened(edited(FORMULAS, b"<v/>", b"<v>3</v>")).column("twice").values.tolist() == [3, 3]


def test_a_far_cell_is_refused_before_room_is_made_for_it(opened):
    with pytest.raises(InputError, match="limit"):
        opened(edited(workbook(data=ROWS), b'r="C5"', b'r="XFD1048576"'))
