import pytest

from audit.arithmetic import (
    Case,
    KnownDataset,
    Population,
    check_claim,
    check_scores,
    check_shared_test_set,
)
from audit.errors import InputError
from audit.model.claim import Claim, Matrix
from audit.model.data import Protocol
from audit.report.wording import arithmetic_remarks

CLEVELAND = Population(297, 137, other_rows=(303,))
KNOWN = (KnownDataset("cleveland", 303), KnownDataset("repeated", 1025))


def scores(text):
    return dict(pair.split("=") for pair in text.split())


def case(population=CLEVELAND, reading="stated", split="holdout", **protocol):
    return Case(reading, Protocol(split=split, **protocol), population)


def check(text, *cases):
    return check_claim(Claim(id="c", method="m", scores=scores(text)), cases, KNOWN)


def test_kovacs_and_fazekas_example_has_one_matrix():
    result = check_scores(scores("acc=0.8464 recall=0.81 f1=0.4894"), 1100, 100)
    assert (result.arithmetic, result.truncated) == ("consistent", False)
    assert result.matrices == (Matrix(tp=81, fp=150, fn=19, tn=850),)


def test_an_altered_accuracy_is_named_and_mended():
    result = check_scores(scores("acc=0.8474 recall=0.81 f1=0.4894"), 1100, 100)
    assert (result.arithmetic, result.conflict) == ("inconsistent", ("accuracy",))
    assert result.nearest == {"accuracy": "0.8464"}


def test_the_answer_says_when_truncation_was_needed():
    result = check_scores({"accuracy": "98.38%"}, 62)
    assert (result.arithmetic, result.truncated) == ("consistent", True)
    assert "truncated" in result.reason
    assert check_scores({"accuracy": "98.38%"}, 61).nearest == {"accuracy": "98.36%"}


def test_acharya_means_fit_no_layout_of_folds():
    result = check_scores(scores("acc=0.9447 sens=0.9139 spec=0.9733"), 300, 38, folds=5)
    assert result.arithmetic == "inconsistent"


def test_a_mean_of_folds_need_not_be_a_whole_count():
    assert check_scores({"accuracy": "0.8346"}, 303).arithmetic == "inconsistent"
    assert check_scores({"accuracy": "0.8346"}, 303, folds=5).arithmetic == "consistent"


def test_means_of_scores_without_an_exact_test_are_not_checked():
    result = check_scores(scores("acc=0.8346 precision=0.7123"), 303, folds=5)
    assert result.arithmetic == "not_checked"
    assert "no exact test for precision" in result.reason


def test_the_solver_prints_nothing(capfd):
    check_scores(scores("spec=0.9482 sens=0.9032"), 120, 62, folds=5)
    assert capfd.readouterr().out == ""


def test_means_of_repeats_lie_on_a_finer_grid():
    assert check_scores({"accuracy": "85.5%"}, 20, repeats=10).arithmetic == "consistent"
    assert check_scores({"accuracy": "85.2%"}, 20, repeats=10).arithmetic == "inconsistent"


@pytest.mark.parametrize("positives", [None, 400_000])
def test_a_million_rows_are_decided(positives):
    fitting = scores("acc=0.8464 sens=0.81 f1=0.8084")
    assert check_scores(fitting, 10**6, positives).arithmetic == "consistent"
    conflicting = {**fitting, "precision": "0.9000"}
    assert check_scores(conflicting, 10**6, positives).arithmetic == "inconsistent"


@pytest.mark.parametrize(
    "text", ["acc=95% sens=80% spec=80%", "acc=70% precision=99% npv=99%", "acc=0.6 mcc=0.9"]
)
def test_some_conflicts_hold_for_one_test_set_of_any_size(text):
    assert check_scores(scores(text), None).arithmetic == "inconsistent"


def test_an_unstated_split_allows_for_means():
    assert check("acc=95% sens=80% spec=80%", case(split="unstated")).arithmetic == "not_checked"


@pytest.mark.parametrize(
    "text",
    ["acc=82% error=5%", "acc=0.80 kappa=0.85", "precision=0.70 recall=0.90 f1=0.81",
     "mae=0.40 rmse=0.30"],
)  # fmt: skip
def test_some_conflicts_hold_even_for_means(text):
    result = check(text, case(split="unstated"))
    assert (result.arithmetic, len(result.conflict)) == ("inconsistent", text.count("="))


def test_nearest_values_do_fit():
    printed = scores("accuracy=93.3% sensitivity=71.4% specificity=83.3% f1=0.75")
    result = check_scores(printed, 45, 21)
    assert result.arithmetic == "inconsistent"
    assert check_scores(printed | result.nearest, 45, 21).arithmetic == "consistent"


def test_a_bound_is_a_range():
    assert check_scores({"accuracy": "over 98.38%"}, 45).arithmetic == "consistent"
    assert check_scores({"accuracy": "over 98%", "error": "11.1%"}, 45).arithmetic == "inconsistent"


def test_single_precision_digits_are_allowed():
    assert check_scores({"accuracy": "0.8524590134620667"}, 61).arithmetic == "consistent"


def test_auroc_is_left_out_and_the_reason_says_so():
    assert "AUROC is left out" in check_scores(scores("acc=80% auc=0.123"), 45).reason
    assert check_scores({"auc": "0.9"}, 45).arithmetic == "not_checked"


def test_scores_that_fit_the_other_class_get_a_note():
    result = check_scores(scores("sens=90.48% spec=95.83%"), 45, 24)
    assert result.arithmetic == "inconsistent"
    assert any("other class" in note for note in result.notes)


@pytest.mark.parametrize(
    ("accuracy", "population", "expected"),
    [
        ("88.76%", Population(297, 137), "consistent"),  # 79/89
        ("87.78%", Population(297, 137), "consistent"),  # 79/90
        ("86.96%", Population(297, 137), "inconsistent"),  # 80/92
        ("86.96%", Population(297, 137, other_rows=(305,)), "consistent"),
        ("86.96%", Population(297, 137, grouped=True), "consistent"),
        ("86.96%", Population(None, None), "not_checked"),
    ],
)
def test_a_share_allows_every_size_it_can_stand_for(accuracy, population, expected):
    assert check(f"acc={accuracy}", case(population, test_share="30%")).arithmetic == expected


def test_a_known_test_set_fixes_the_class_counts():
    known = Population(297, 137, test_rows=97, test_positives=48)
    fixed = case(known, split="fixed", train_rows=200)
    assert check("sens=83.33%", fixed).arithmetic == "consistent"
    assert check("sens=85.11%", fixed).arithmetic == "inconsistent"


def test_several_classes_allow_only_the_whole_count_test():
    five = case(Population(303, None, n_classes=5), test_rows=61)
    assert check("acc=59.02%", five).arithmetic == "consistent"
    assert check("acc=59.50%", five).arithmetic == "inconsistent"
    assert check("acc=59.02% f1_macro=0.123", five).arithmetic == "not_checked"


def test_scores_are_inconsistent_only_under_every_reading():
    small, large = case(test_rows=45), case(reading="large", test_rows=295)
    assert check("acc=88.47%", small).arithmetic == "inconsistent"
    result = check("acc=88.47%", small, large)
    assert result.arithmetic == "consistent"
    assert "fit 295 rows under the reading 'large'" in result.reason


def test_working_backwards_names_the_split_and_the_odds():
    (note,) = check("acc=≥98.38%", case(split="unstated")).notes
    assert "303/308 (30% of repeated)" in note
    assert "could easily be coincidence" in note


def test_implied_prevalence_and_baseline_error_are_questions():
    text = "acc=86% recall=90.2% f1=82.1% mae=0.38 rmse=0.43 rae=0.65"
    result = check(text, case(Population(4240, 644), test_rows=[100, 200, 300]))
    assert result.arithmetic != "inconsistent"
    prevalence, baseline = result.notes
    assert "15.2%" in prevalence
    assert "0.585" in baseline
    assert "about 35% positive" in result.questions[0]
    assert not check(
        "acc=86% recall=90.2% f1=82.1%", case(Population(4240, 1480), test_rows=300)
    ).questions


TABLE = {
    "tree": "tpr=83% tnr=80% acc=82% precision=82% error=5% auroc=82%",
    "knn": "tpr=87% tnr=81% acc=84% precision=83% error=15% auroc=85%",
    "svm": "tpr=80% tnr=82% acc=82% precision=86% error=18% auroc=82%",
    "svm_in_text": "tpr=80% tnr=82% acc=81% precision=86% error=18%",
    "forest_in_text": "tpr=87% tnr=84% acc=86% precision=86% error=13%",
    "forest": "tpr=87% tnr=84% acc=87% precision=86% error=13% auroc=87%",
}
PRIVATE = case(Population(5776, None), test_rows=1733)


def rows(*names):
    return [Claim(id=name, method=name, scores=scores(TABLE[name])) for name in names]


@pytest.mark.parametrize("name", ["knn", "svm", "forest", "svm_in_text", "forest_in_text"])
def test_rows_that_rounding_rejects_pass_with_truncation(name):
    result = check(TABLE[name], PRIVATE)
    assert (result.arithmetic, result.truncated) == ("consistent", True)


def test_an_accuracy_between_two_whole_counts_conflicts_alone():
    result = check("tpr=83.3% tnr=80% acc=81.85% precision=82.94% error=18%", PRIVATE)
    assert (result.conflict, result.nearest) == (("accuracy",), {"accuracy": "81.82%"})


def test_what_the_work_limit_leaves_open_is_not_checked():
    result = check_scores(scores("acc=0.8764 sens=0.8123 spec=0.8691"), 10**6, 400_000, folds=10)
    assert result.arithmetic == "not_checked"
    assert "work limit" in result.reason


def test_accuracy_and_error_rate_conflict_under_any_rounding():
    result = check(TABLE["tree"], PRIVATE)
    assert (result.conflict, result.nearest) == (("accuracy", "error_rate"), {"error_rate": "18%"})


def test_rows_that_need_different_class_counts_cannot_share_a_test_set():
    results = check_shared_test_set(rows("tree", "svm", "forest"), [PRIVATE])
    assert results.keys() == {"svm", "forest"}
    assert "at least 962 positives" in results["svm"].reason
    assert "at most 924" in results["svm"].reason


def test_the_authors_are_asked_about_methods_and_tables_not_claim_ids():
    claims = [
        claim.model_copy(update={"id": f"c{i}", "method": claim.id, "where": "Table 7"})
        for i, claim in enumerate(rows("svm", "forest"))
    ]
    assert check_shared_test_set(claims, [PRIVATE])["c0"].questions == (
        "Are the scores of svm (Table 7) and forest (Table 7) from the same test rows?",
    )


def test_rows_can_share_a_test_set_if_any_reading_allows_it():
    assert check_shared_test_set(rows("knn", "forest"), [PRIVATE]) == {}
    assert check_shared_test_set(rows("svm", "forest"), [PRIVATE, case(split="unstated")]) == {}


def check_matrix(cells, text, *cases):
    matrix = dict(zip(("tp", "fp", "fn", "tn"), cells, strict=True))
    return check_claim(Claim(id="m", matrix=matrix, scores=scores(text) or None), cases, ())


def test_a_matrix_is_checked_against_its_scores_size_and_classes():
    text = "acc=0.8847 sens=92.8% spec=82.6% precision=87.5% f1=0.90"
    readings = case(test_rows=45), case(reading="large", test_rows=295)
    result = check_matrix((155, 22, 12, 105), text, *readings)
    assert (result.arithmetic, result.nearest) == ("inconsistent", {"accuracy": "0.8844"})
    assert "sums to 294 rows, where the test set has 295" in result.reason
    assert "167 positives" in result.reason
    assert "truncated" in result.notes[0]
    assert "261/295" in result.notes[1]


def test_a_matrixs_faults_are_said_once_and_fold_sizes_apart_from_the_whole():
    readings = case(test_rows=45), case(reading="folds", split="kfold", folds=10)
    result = check_matrix((155, 22, 12, 105), "acc=0.8847", *readings)
    assert result.reason.count("167 positives") == 1
    assert "in a single fold or run)" in result.reason
    assert arithmetic_remarks(result) == list(result.notes)


def test_a_sound_matrix_is_consistent():
    result = check_matrix((18, 2, 3, 22), "acc=88.9% sens=85.7%", case(test_rows=45))
    assert (result.arithmetic, result.truncated) == ("consistent", False)


def test_one_folds_matrix_need_not_give_the_mean_scores():
    folds = case(split="kfold", folds=5)
    assert check_matrix((24, 4, 3, 29), "acc=83.1%", folds).arithmetic == "not_checked"
    assert check_matrix((24, 4, 3, 129), "", folds).arithmetic == "inconsistent"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ({"of": "rank", "values": {"a": 1, "b": 2, "c": 1}, "kept": ["a"]}, "inconsistent"),
        ({"of": "rank", "values": {"a": 1, "b": 2, "c": 2}, "kept": ["a"]}, "consistent"),
        ({"of": "rank", "values": {"a": 1, "b": 2, "c": 1}}, "not_checked"),
        ({"of": "vif", "values": {"a": "1.0", "b": "1.4", "c": "0.85"}}, "inconsistent"),
        ({"of": "vif", "values": {"a": "1.0", "b": "1.4", "c": "1.7"}}, "consistent"),
    ],
)
def test_ranks_and_vifs_are_checked(table, expected):
    assert check_claim(Claim(id="t", method="m", importances=table), [], ()).arithmetic == expected


def test_other_kinds_of_claim_are_not_checked():
    claim = Claim(id="r", ranking={"best": "a", "over": ["b"]})
    assert check_claim(claim, [case(test_rows=45)], ()).arithmetic == "not_checked"


@pytest.mark.parametrize(
    ("text", "counts", "message"),
    [
        ("acuracy=0.9", (45,), "Did you mean 'accuracy'"),
        ("acc=0.9 accuracy=0.8", (45,), "given already"),
        ("acc=88.5", (45,), "percentage"),
        ("", (45,), "at least one score"),
        ("acc=0.9", (0,), "rows is 0"),
        ("acc=0.9", (45, 46), "positives is 46"),
        ("acc=0.9", (None, 5), "needs the number of rows"),
        ("acc=0.9", (45, None, 46), "folds is 46"),
        ("acc=0.9", (45, None, None, 0), "repeats is 0"),
    ],
)
def test_bad_input_is_refused(text, counts, message):
    with pytest.raises(InputError, match=message):
        check_scores(scores(text), *counts)
