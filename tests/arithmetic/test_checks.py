import pytest

from audit.arithmetic import (
    KnownDataset,
    Population,
    Scenario,
    check_claim,
    check_claims,
    check_scores,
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
    return Scenario(reading, Protocol(split=split, **protocol), population)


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


def test_means_of_scores_without_an_exact_test_need_folds_that_give_them():
    found = check_scores(scores("acc=0.8346 precision=0.7123"), 303, folds=5)
    assert found.arithmetic == "consistent"
    result = check_scores(scores("acc=0.9901 precision=0.2123"), 303, 150, folds=5)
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
    assert check_scores(conflicting, 10**6, positives, classes=2).arithmetic == "inconsistent"


@pytest.mark.parametrize(
    "text", ["acc=95% sens=70% spec=80%", "acc=70% precision=99% npv=90%", "acc=0.6 mcc=0.9"]
)
def test_some_conflicts_hold_for_one_test_set_of_any_size(text):
    assert check_scores(scores(text), None, classes=2).arithmetic == "inconsistent"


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
    return [
        Claim(id=name, method=name, where="Table 7", test_set="t", scores=scores(TABLE[name]))
        for name in names
    ]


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


def check_table(claims, *scenarios):
    return check_claims(claims, claims, lambda claim: scenarios)


def test_rows_that_need_different_class_counts_cannot_share_a_test_set():
    results = check_table(rows("tree", "svm", "forest"), PRIVATE)
    for name in ("svm", "forest"):
        assert (results[name].arithmetic, results[name].impossible_under) == (
            "inconsistent",
            ("stated",),
        )
    assert "svm (Table 7) need at least 962 positives" in results["svm"].reason
    assert "forest (Table 7) at most 924" in results["svm"].reason
    assert "svm" not in results["tree"].reason


def test_a_rows_answer_does_not_depend_on_which_others_are_wanted():
    claims = rows("svm", "forest")
    (result,) = check_claims(claims[:1], claims, lambda claim: [PRIVATE]).values()
    assert result == check_table(claims, PRIVATE)["svm"]


def test_rows_that_can_share_a_test_set_are_consistent():
    results = check_table(rows("knn", "forest"), PRIVATE)
    assert {result.arithmetic for result in results.values()} == {"consistent"}


def test_a_conflict_under_one_reading_is_shown_and_is_neither_a_proof_nor_a_pass():
    folds = case(PRIVATE.population, "by-folds", split="kfold", folds=10)
    result = check_table(rows("svm", "forest"), PRIVATE, folds)["forest"]
    assert (result.arithmetic, result.impossible_under) == ("not_checked", ("stated",))
    assert "can't come from the same 1,733 rows" in result.reason
    (question,) = result.questions
    assert "svm (Table 7) and forest (Table 7)" in question
    assert "stated" not in question


def test_a_question_names_the_table_the_model_and_the_reason():
    (question,) = check_table(rows("tree"), PRIVATE)["tree"].questions
    assert question.startswith("Table 7, tree: Accuracy 82% and error rate 5% can't hold together")


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("acc=66% error=33%", "some were truncated rather than rounded"),
        ("acc=66% error=33% sens=67%", "some were rounded and others truncated"),
    ],
)
def test_the_answer_says_when_rounding_and_truncation_must_be_mixed(text, how):
    assert how in check_scores(scores(text), 6, 3).reason


def test_the_readings_that_the_scores_rule_out_are_listed():
    small, large = case(test_rows=45), case(reading="large", test_rows=295)
    assert check("acc=88.47%", small, large).impossible_under == ("stated",)
    assert check("acc=88.48%", small, large).impossible_under == ("stated", "large")


def test_scores_printed_with_a_matrix_fall_with_it_and_the_nearest_reading_comes_first():
    printed = {"where": "Table 2", "scores": scores("acc=88.47% precision=87.5%")}
    matrix = {"tp": 155, "fp": 22, "fn": 12, "tn": 105}
    headline = Claim(id="h", method="m", **printed)
    readings = case(test_rows=45), case(reading="folds", split="kfold", folds=10)
    assert check_table([headline], *readings)["h"].arithmetic == "consistent"
    result = check_table([headline, Claim(id="m", matrix=matrix, **printed)], *readings)["h"]
    assert (result.arithmetic, result.impossible_under) == ("inconsistent", ("folds", "stated"))
    assert "folds" not in result.questions[0]


@pytest.mark.parametrize(("kappa", "asked"), [("0.45", True), ("0.70", False)])
def test_a_kappa_far_from_what_the_models_other_scores_imply_is_a_question(kappa, asked):
    claims = [
        Claim(id="s", method="m", where="Table 1", scores=scores("acc=86% recall=90.2% f1=82.1%")),
        Claim(id="k", method="m", where="Figure 2", scores={"kappa": kappa}),
    ]
    questions = check_table(claims, case(test_rows=[100, 200, 300]))["k"].questions
    assert len(questions) == asked
    assert all(
        q.startswith("Figure 2, m: ") and "(Table 1) put it at about 0.71" in q for q in questions
    )


def test_two_classes_are_never_assumed_in_silence():
    three = scores("acc=0.9000 precision_macro=0.9024 recall_macro=0.9000 f1_macro=0.8997")
    result = check_scores(three, 30)
    assert result.arithmetic == "not_checked"
    assert result.reason.startswith("With two classes, ")
    assert check_scores(three, 30, classes=2).arithmetic == "inconsistent"
    assert "of two classes" in check_scores(scores("acc=90% recall=80%"), 30).reason


@pytest.mark.parametrize(
    "result",
    [
        lambda text: check_scores(scores(text), 298, 109),
        lambda text: check(text, case(Population(1490, 300), test_rows=298)),
    ],
)
def test_class_weighted_averages_are_named_and_rebalancing_is_not_suggested(result):
    found = result("precision=0.72 recall=0.70 f1=0.71 accuracy=0.70")
    assert found.arithmetic == "consistent"
    assert "class-weighted averages" in " ".join([found.reason, *found.notes])
    assert not found.questions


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


def test_a_matrix_may_give_its_scores_as_averages():
    result = check_matrix((18, 2, 3, 22), "recall=88.9% precision=88.9%", case(test_rows=45))
    assert result.arithmetic == "consistent"
    assert "as class-weighted averages" in result.reason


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
        ("acc=0.9", (45, 5, None, None, (), 3), "two classes, not 3"),
        ("acc=0.9", (45, None, None, None, (), 1), "classes is 1"),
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
