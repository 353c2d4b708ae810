import pytest

from audit.errors import InputError

HEAD = r"""% A ward
@RELATION 'ward 3'
@attribute 'patient\'s age' integer % in years
@attribute site {10, 2,
                 U}
@attribute y {"low risk", '>50\%'}
@data
"""
BODIES = {
    "commas": "0,10,'low risk'\n61,2,'>50\\%'\n?,U,'low risk'\n",
    "tabs and comments": "0\t10 'low risk' % fine\n\n61\t2\t'>50\\%',\n% odd\n?,,U,\"low risk\"\n",
    "sparse": "{}\n{0 61, 1 2, 2 '>50\\%'}\n{0 ?,1 U}\n",
    "equal weights": "{},{1}\n61,2,'>50\\%',{1.0}\n?,U,'low risk'\n",
    "unquoted": "0,10,low risk\n61,2.0,'>50\\%'\n,U,'low risk'\n",
}


def shown(column):
    return [None if value != value else column.label(value) for value in column.values]


@pytest.mark.parametrize("form", BODIES)
def test_every_form_of_row_gives_the_same_table(opened, form):
    dataset = opened(HEAD + BODIES[form])
    assert {column.name: shown(column) for column in dataset.columns} == {
        "patient's age": ["0", "61", None],
        "site": ["10", "2", "U"],
        "y": ["low risk", ">50%", "low risk"],
    }
    assert not any(column.doubt or column.note for column in dataset.columns)


def test_declared_labels_stay_labels_as_they_are_spelt(opened):
    text = "@relation r\n@attribute a {2,10}\n@attribute b {a,A,NA,'?'}\n@data\n"
    a, b = opened(text + "10,a\n2,A\n2,NA\n2,'?'\n2,?\n").columns
    assert (a.levels, shown(b)) == (("2", "10"), ["a", "A", "NA", "?", None])


def test_an_undeclared_label_is_noted(opened):
    assert ":8: 'site' holds '7'" in opened(HEAD + "1,7,'low risk'").column("site").note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "{},{1}\n{},{2}\n", ":9: The rows have instance weights"),
        (HEAD + "1,2\n", ":8: This line has 2 values, but 3 attributes"),
        (HEAD + "{3 1}\n", ":8: A sparse row .* from 0 to 2"),
        (HEAD + "{0 1\n", ":8: A sparse row"),
        (HEAD, "no rows"),
        (HEAD.replace("integer", "relational"), ":3: .*type 'relational'"),
    ],
)
def test_what_is_outside_the_grammar_is_refused_with_its_line(opened, text, message):
    with pytest.raises(InputError, match=message):
        opened(text)
