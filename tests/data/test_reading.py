import bz2
import gzip
import io
import lzma
import os
import zipfile

import numpy as np
import pandas as pd
import pytest
from frames import read_table
from workbooks import workbook

from audit.data import files, grid
from audit.errors import InputError


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


CLEAN = "age,peak,drug,ill\n63,2.3,None,no\n41,,statin,yes\n57,1.25,statin,no\n"
EXPECTED = pd.DataFrame(
    {
        "age": [63.0, 41.0, 57.0],
        "peak": [2.3, np.nan, 1.25],
        "drug": ["None", "statin", "statin"],
        "ill": ["no", "yes", "no"],
    }
)
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("2.3", '"2,3"').replace("1.25", '"1,25"'),
    "spaces": CLEAN.replace(",,", ",?,").replace(",", "   "),
    "bare carriage returns": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "question mark": CLEAN.replace(",,", ",?,"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n-,-,,?\n"),
    "title": "Patients, ward 3\n\n" + CLEAN,
    "padded title": "Patients,,,\nExported,2021,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "footnote": CLEAN + "Source: ward 3,,,\n",
    "repeated header": CLEAN.replace("57", "age,peak,drug,ill\n57"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "stray spaces and case": CLEAN.replace(",", " , ").replace("1.25 , statin", "1.25,STATIN."),
    "units": CLEAN.replace("2.3", "2.3 mm").replace("1.25", "1.25mm"),
    "windows code page": ("Größe in µm\n" + CLEAN).encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped({"t.csv": CLEAN, "__MACOSX/._t.csv": ""}),
    "spaces and tabs": CLEAN.replace(",,", ",?,").replace(",", "\t").replace("\t1", "\t\t 1"),
    "error cell": CLEAN.replace(",,", ",#DIV/0!,"),
    "line of units": CLEAN.replace("ill\n", "ill\nyears,mm,,\n"),
    "placeholders above the names": "X1,X2,X3,Y\n" + CLEAN,
    "one unit": CLEAN.replace("ill\n", "ill\n,mm,,\n"),
    "full-width digits": CLEAN.replace("2.3", "\uff12\uff0e\uff13"),
    "numpy": "# " + CLEAN.replace(",,", ",nan,").replace(",", " "),
    "arff": "% Ward 3\n@RELATION w\n@attribute age real\n@attribute 'peak' real\n"
    "@attribute drug string\n@attribute ill{no,yes}\n@data\n"
    "63,2.3,'None',no\n% checked\n41,?,\"statin\",yes\n57, 1.25, statin, no\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return read


ROWS = [list(EXPECTED), *EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()]


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    pd.testing.assert_frame_equal(read(SAVED[form]), EXPECTED)


def test_a_workbook_is_read_past_its_notes_and_title(read):
    content = workbook(notes=[["Read me"]], data=[["Ward 3"], [], *ROWS])
    pd.testing.assert_frame_equal(read(content), EXPECTED)


def test_a_workbooks_numbers_are_not_regrouped_by_its_text_cells(read):
    frame = read(workbook(data=[["a", "b"], [1.234, "1,5"], [2.345, "2,5"]]))
    assert frame.to_dict("list") == {"a": [1.234, 2.345], "b": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('a,b\n"265,000",1\n"87,500",2\n', [265_000, 87_500]),
        ('a,b\n"1,265.5",1\n"12,34,567",2\n', [1265.5, 1_234_567]),
        ("a;b\n1.265;1,5\n2.000;2\n", [1265, 2000]),
        ("a;b\n1.265;1.5\n2.000;2\n", [1.265, 2]),
        ("a;b\n0,265;1\n2,000;2\n", [0.265, 2]),
        ("a;b\n1\xa0265,5;1\n−2;2\n", [1265.5, -2]),
        ("a,b\n$5,1\n$10,2\n", [5, 10]),
        ("a,b\n1e-3,1\n+.5,2\n", [0.001, 0.5]),
    ],
)
def test_numbers_are_read_in_the_files_own_notation(read, text, numbers):
    assert read(text)["a"].tolist() == numbers


def test_a_quotation_mark_in_unquoted_tab_separated_text_is_a_character(read):
    assert read('said\ty\n"Hi" there\t1\n"no\t0\n')["said"].tolist() == ['"Hi" there', '"no']


def test_long_ids_stay_apart(read):
    assert read("a,b\n90071992547409921,1\n90071992547409922,2\n")["a"].nunique() == 2


def test_columns_may_be_named_by_numbers(read):
    assert list(read(",0,1,y\n0,5,3,1\n1,2,4,0\n")) == ["Unnamed: 0", "0", "1", "y"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("41", "4l"), r":3: '4l' in column 'age' is not a plain number"),
        (CLEAN.replace("41", "inf"), r":3: 'inf' in column 'age'"),
        (CLEAN.replace("41", "1e999"), r":3: '1e999' in column 'age'"),
        ("a;b\n7;1\n265,000;2\n", r":3: '265,000' in column 'a' may have decimals or thousands"),
        ("a;b\n1,5;1\n2,5;1\n3.5;2\n", r":4: '3.5' in column 'a' has another decimal mark"),
        ("a,b\n" + "".join(f"{i} {'kg' if i % 2 else 'lb'},1\n" for i in range(30)), ":2: '0 lb'"),
        (CLEAN + "1,2,3\n", ":5: This line has 3 cells, but the first has 4"),
        (CLEAN + "1,2,3,4,5\n", ":5: This line has 5 cells"),
        (CLEAN + "Total,3.55,,\n", ":5: 'Total' starts a summary row"),
        (CLEAN.replace("None", '"None'), ":2: .*quotation marks"),
        (CLEAN.replace("peak", "age"), ":1: Two columns are named 'age'"),
        ("63,x,145\n67,1,160\n", ":1: .*header or a row.*--no-header"),
        (b"\x89HDF\0\0", "NUL bytes"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged"),
        (zipped({"train.csv": CLEAN, "test.csv": CLEAN}), "An archive of 2 files"),
        (b"\xef\xbb\xbf", "empty"),
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a\n1\n2\n", "single column"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "damaged, or locked"),
        (workbook(train=ROWS, test=ROWS), "'train' and 'test' each hold a table.*--sheet"),
    ],
    ids=lambda value: ascii(value[:20]) if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (files, "MAX_BYTES"),
        (grid, "MAX_CELLS"),
        (grid, "MAX_COLUMNS"),
        (grid, "MAX_LINES"),
    ],
)
@pytest.mark.parametrize(
    "content",
    [CLEAN, workbook(data=ROWS), SAVED["gzip"], SAVED["arff"]],
    ids=["csv", "xlsx", "gzip", "arff"],
)
def test_a_table_past_a_limit_is_refused(read, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(content)


@pytest.mark.parametrize("name", ["xl/workbook.xml", "table.csv"])
def test_an_archive_is_refused_before_it_is_wholly_unpacked(read, monkeypatch, name):
    monkeypatch.setattr(grid, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="Unpacks to over"):
        read(zipped({name: " " * 200_000}))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipes_and_folders_are_refused_without_being_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path):
        with pytest.raises(InputError, match="Not a regular file"):
            read_table(path)
