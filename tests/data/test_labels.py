import pytest

from audit.data.column import stack
from audit.data.task import choose
from audit.model.data import Data


@pytest.fixture
def table(opened):
    def table(cells):
        return opened("a,b,y\n" + "".join(f"{c},{i}.5,{i % 2}\n" for i, c in enumerate(cells)))

    return table


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["AA"] * 50 + ["Aa"] * 9 + ["aa"], ("AA", "Aa", "aa")),
        (["hid", "hId", "hed", "hEd"] * 5, ("hEd", "hed", "hId", "hid")),
        (["1", "01", "001", "2"] * 5, ("001", "01", "1", "2")),
        (["EU", "NA", "AS"] * 5, ("AS", "EU", "NA")),
        (["Mg", "Na", "Al"] * 5, ("Al", "Mg", "Na")),
    ],
)
def test_codes_stay_apart(table, cells, levels):
    column = table(cells).column("a")
    assert column.levels == levels
    assert [column.label(value) for value in column.values] == cells
    assert column.among(cells[:1]).sum() == cells.count(cells[0])


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes", "Yes", "yes", "No", "No", "no"] * 9,
        ["Male", "Male", "MALE", "Female"] * 9,
        ["AB", "CD"] * 30 + ["ab"],
    ],
)
def test_stray_spellings_merge_with_a_note(table, cells):
    task = choose(Data(file="t", target="y"), table(cells))
    assert len(task.features[0].levels) == 2
    assert "are read as one label" in task.notes[0]


@pytest.mark.parametrize("cells", [["01", "02", "10"], [*map(str, range(40)), "07"]])
def test_padded_numbers_stay_numbers(table, cells):
    assert table(cells).column("a").values.tolist() == [float(cell) for cell in cells]


def test_ids_that_differ_in_leading_zeros_are_two_groups(table):
    task = choose(Data(file="t", target="y", groups="a"), table([*map(str, range(40)), "07"]))
    assert len(set(task.group)) == 41


@pytest.mark.parametrize(
    "cells", [["YES", "NO", "NA"], ["left", "up", "NA"], ['"AA"', '"AG"', "NA"], [1, 2, "NA"]]
)
def test_na_is_otherwise_missing(table, cells):
    assert table(cells).column("a").present.tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("cells", "rows"), [(["paved", "gravel", "NA"], 6), ([1, 2, "NA"], 4), ([1, "2+", "NA"], 4)]
)
def test_na_is_a_label_in_a_categorical_column_of_text(table, cells, rows):
    assert len(choose(Data(file="t", target="y", categorical=["a"]), table(cells * 2)).rows) == rows


@pytest.mark.parametrize(
    ("words", "doubted"), [("A B C7 D E", False), ("ND LOW", True), ("lost low high ill off", True)]
)
def test_whole_numbers_among_many_codes_are_codes(table, words, doubted):
    assert bool(table([*range(30), *words.split()]).column("a").doubt) == doubted


def test_two_files_keep_their_codes_apart(table):
    both = stack([table(["AA", "Aa", "aa"] * 3).column("a"), table(["aa", "aa"]).column("a")])
    assert [both.label(value) for value in both.values[-5:]] == ["AA", "Aa", "aa", "aa", "aa"]
