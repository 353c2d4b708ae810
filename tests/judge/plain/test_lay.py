import pytest

from audit.judge.plain.lay import Lay, opening
from audit.model.result import ReadingNote

LAY = Lay([ReadingNote(id="big", why="", title="the big file"), ReadingNote(id="b", why="")])


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("It fits under the readings 'big' and 'b'.", "It fits with the big file."),
        ("Under the readings 'b' and 'as-stated', it fails.", "As stated, it fails."),
        ("It fits under the reading 'b'.", "It fits under another reading."),
        ("Table 5, SVC: SVC refuses it.", "Table 5: the support vector machine refuses it."),
        ("GaussianNB ran after SMOTE.", "The gaussian naive Bayes ran after SMOTE."),
        ("It is private. Use --data a=FILE.", "It is private."),
        ("TenYearCHD and 'LinearSVC' are columns -- two.",) * 2,
    ],
)  # fmt: skip
def test_a_sentence_loses_our_names_and_keeps_the_papers(text, plain):
    assert LAY(text) == plain


def test_an_opening_ends_at_no_decimal_point_or_abbreviation():
    first = "Smith et al. 1988 gave 0.5, e.g. Table 2."
    assert opening(f"{first} Two words. And three more.") == first
    assert opening(f"{first} Two words. And three more.", words=12) == f"{first} Two words."
