import pytest
from usual import PAPER, TABLE, TOP, names, study_of, written

import audit
from audit.stats.printed import Printed


@pytest.mark.parametrize(
    ("text", "in_full"),
    [
        ("88.8 ± 3.1%", "88.8% ± 3.1%"),
        ("88.8% +/- 3.1", "88.8% ± 3.1%"),
        ("0,95 (0,02)", "0,95 ± 0,02"),
        ("0.950 (0.93-0.97)", "0.950 (0.93 to 0.97)"),
        ("0.95 [95% CI: 0.93,0.97]", "0.95 (0.93 to 0.97)"),
        ("88 (85–91)%", "88% (85% to 91%)"),
        ("0.1 (-0.2 to 0.4)", "0.1 (-0.2 to 0.4)"),
    ],
)
def test_a_number_is_read_with_its_spread(text, in_full):
    assert Printed.parse(text).in_full == in_full


def test_a_percent_sign_that_may_not_cover_the_value_is_a_question():
    with pytest.raises(audit.InputError, match=r"is 0\.95 a percentage too"):
        Printed.parse("0.95 ± 0.5%")


def test_rows_become_claims_and_the_best_is_the_headline(tmp_path):
    study = study_of(tmp_path, PAPER)
    assert list(study.cases) == ["table-4-svm", "table-4-tree", "table-4-bayes", "table-4-ranking"]
    assert [case.headline for case in study.chosen] == [True, False, False, False]
    assert study.claims[0].printed["accuracy"].value == 0.85
    assert study.claims[1].scores == {"accuracy": "73.3%"}
    assert study.claims[3].methods == ("svm", "tree", "bayes")


def test_a_row_may_hold_an_empty_cell_and_an_interval_in_square_brackets(tmp_path):
    study = study_of(tmp_path, PAPER.replace("[83.3, 0.90]", "[ , 0.90 [0.85, 0.94]]"))
    assert [p.in_full for p in study.claims[2].printed.values()] == ["0.90 (0.85 to 0.94)"]


def test_the_ranking_claims_only_what_the_table_shows(tmp_path):
    ranking = study_of(tmp_path, PAPER.replace("[83.3, 0.90]", "[86.7, 0.96]")).claims[-1].ranking
    assert (ranking.metric, ranking.over) == ("accuracy", ("tree",))


def test_prepare_comes_before_every_method_and_a_reading_can_change_either(tmp_path):
    readings = """\
readings:
  - {id: raw, why: x, prepare: [SimpleImputer]}
  - {id: other, why: x, methods: {bayes: BernoulliNB}}
"""
    assert list(map(names, study_of(tmp_path, PAPER + readings).cases["table-4-bayes"])) == [
        ["SimpleImputer", "StandardScaler", "PCA", "GaussianNB"],
        ["SimpleImputer", "PCA", "GaussianNB"],
        ["SimpleImputer", "StandardScaler", "BernoulliNB"],
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("[83.3, 0.90]", "[83.3]", r":19: tables\[0\].rows.bayes: 1 values for 2"),
        ("0.90]", "90]", r":19: tables\[0\].rows.bayes\[1\]: auroc is 90"),
        ("  bayes: [83", "  bays: [83", ":19: .*No method 'bays'"),
        ("auroc]", "aurok]", r":15: tables\[0\].metrics\[1\]"),
        ("best: svm", "best: svn", ":20: .*No row 'svn'"),
        ("- GaussianNB", "- GaussianNBB", r":12: methods.bayes\[1\]"),
        ("C: 10", "Cee: 10", ":9: methods.svm.SVC.Cee"),
        ("StandardScaler", "StandardScalr", r":6: prepare\[1\]"),
        (", positive: [1, 2, 3, 4]", "", r":15: tables\[0\].metrics"),
    ],
)
def test_a_fault_is_blamed_on_the_line_as_written(tmp_path, right, wrong, said):
    with pytest.raises(audit.InputError, match=said):
        study_of(tmp_path, PAPER.replace(right, wrong))


@pytest.mark.parametrize("rest", ["", "data: {private: x}\nmethods: {tree: DeepForestNet}\n"])
def test_with_no_data_and_unknown_methods_every_row_gets_its_arithmetic(tmp_path, rest):
    table = TABLE.replace("73.3", "74.1").replace(" ± 3.1", "")
    text = TOP + "protocol: {split: holdout, test_rows: 60}\n" + rest + table
    result = audit.check(written(tmp_path, text), audit.Options(jobs=1, cache=False))
    assert {claim.verdict for claim in result.claims} == {"untestable"}
    assert [claim.arithmetic for claim in result.claims[:3]] == [
        "consistent",
        "inconsistent",
        "consistent",
    ]
