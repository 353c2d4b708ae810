import pytest

from audit.errors import InputError

NUMBERS = "5.1,3.5,0\n4.9,3.0,1\n6.2,2.9,0\n5.9,3.1,1\n"
WORDS = "young,left,ill\nold,right,well\nyoung,right,well\nold,left,ill\n"


@pytest.mark.parametrize(
    "text",
    [
        NUMBERS,
        WORDS,
        NUMBERS.replace(",", " "),
        NUMBERS.replace("\n", ",\n"),
        "| A title\n" + NUMBERS,
        NUMBERS.replace("5.1,3.5", ",?"),
        WORDS.replace("young,left", ",left"),
        "1,2,3\n1,3,2\n2,2,3\n1,2,2\n",
        "+,S10,tac\n+,AMP,tgc\n-,ARO,gta\n-,DEO,aat\n",
    ],
)
def test_a_table_without_a_header_keeps_its_first_row(opened, text):
    dataset = opened(text)
    assert (dataset.names, dataset.rows) == (("1", "2", "3"), 4)
    assert "named by position, 1 to 3" in dataset.notes[0]


@pytest.mark.parametrize(
    ("names", "body"),
    [
        ("age,side,y", WORDS),
        ("age,left,y", WORDS),
        ("0,1,2", NUMBERS),
        ("0,1,2,3,4,5,y", "0,1,1,0,0,1,y\n1,1,0,0,1,0,n\n" * 2),
        ("2019,2020,y", NUMBERS),
        ("name,2019,2020", "ann,1.5,2\nbo,2.5,3\ncy,1.1,4\ndi,0.2,5\n"),
        ("a,b,y", "1,2,y\n2,3,n\n4,1,y\n3,3,n\n"),
    ],
)
def test_a_header_is_not_taken_for_a_row(opened, names, body):
    dataset = opened(f"{names}\n{body}")
    assert (",".join(dataset.names), dataset.rows, dataset.notes) == (names, 4, ())


def test_the_user_has_the_last_word(opened):
    assert opened(NUMBERS, header=True).names == ("5.1", "3.5", "0")
    assert opened("a,b,y\n" + WORDS, header=False).rows == 5


def test_asking_for_a_name_says_that_the_header_is_missing(opened):
    with pytest.raises(InputError, match=r"no header line.*1 to 3.*--header"):
        opened(NUMBERS).column("y")


@pytest.mark.parametrize("gap", [" ", "\t", ";"])
def test_what_r_writes_with_row_names_is_read(opened, gap):
    text = '"said"|"y"\n"1"|"a \\"b\\" c"|"ill"\n"2"|NA|"well"\n"3"|"d"|"ill"\n'
    dataset = opened(text.replace("|", gap))
    assert (dataset.names, dataset.rows) == (("Unnamed: 0", "said", "y"), 3)
    assert dataset.column("said").levels == ('a "b" c', "d")
    assert [column.name for column in dataset.ids] == ["Unnamed: 0"]


def test_skipped_lines_are_named(opened):
    (note,) = opened("Ward 3\na,b,y\nmm,kg,\n" + NUMBERS + "Source: the ward\n").notes
    assert note.endswith("lines 1, 3 and 8.")
