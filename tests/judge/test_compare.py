import json

import numpy as np
import pandas as pd
import pytest

from audit.errors import InputError
from audit.judge.compare import compare_file


@pytest.fixture
def compared(tmp_path):
    def compared(positive=(), **columns):
        pd.DataFrame(columns).to_csv(tmp_path / "p.csv", index=False)
        return compare_file(tmp_path / "p.csv", "truth", positive)

    return compared


def score(result, name, model=0):
    return next(s for s in result.models[model].scores if s.metric == name)


def test_the_positive_class_is_declared_and_never_taken_from_the_alphabet(compared):
    columns = {"truth": ["disease", "disease", "healthy", "healthy"], "a": [0.9, 0.8, 0.2, 0.1]}
    assert score(compared(["disease"], **columns), "auroc").estimate == 1
    with pytest.raises(InputError, match="--positive"):
        compared(**columns)


def test_accuracy_has_wilsons_interval(compared):
    result = compared(truth=np.arange(263) % 2, a=(np.arange(263) + (np.arange(263) >= 81)) % 2)
    assert score(result, "accuracy").interval == pytest.approx((0.255289, 0.366210), abs=1e-6)


def test_undefined_kappa_has_a_reason(compared):
    kappa = score(compared(truth=[1, 1, 1], a=[1, 1, 1]), "kappa")
    assert kappa.estimate is None and "one class" in kappa.note


def test_scores_outside_zero_to_one_get_delong_but_no_labels(compared):
    grades = np.repeat([1, 2, 3, 4, 5] * 2, [37, 20, 3, 8, 4, 2, 12, 1, 8, 18])
    result = compared(truth=1 * (np.arange(113) >= 72), a=grades, b=grades)
    assert score(result, "auroc").estimate == pytest.approx(0.8236789)
    assert (result.pairs[0].mcnemar, result.pairs[0].delong.p) == (None, 1)


def test_three_models_on_three_classes_get_cochrans_q(compared):
    truth = list("xyz") * 10
    result = compared(truth=truth, a=truth, b=[t.upper() for t in truth], c=["x"] * 30)
    assert result.cochran.q == 40 and score(result, "accuracy", 1).estimate == 1


@pytest.mark.parametrize(
    ("answers", "message"),
    [([1, None, 0], r"p\.csv:3: 'a' is empty"), (["yes", "no", "no"], "no label of the truth")],
)
def test_unusable_answers_are_named(compared, answers, message):
    with pytest.raises(InputError, match=message):
        compared(truth=[1, 0, 0], a=answers)


def test_the_command_gives_mcnemar_for_who_was_right(cli, tmp_path):
    truth = np.arange(20) % 2
    a, b = truth ^ (np.arange(20) < 7), truth ^ (np.arange(20) == 19)
    pd.DataFrame({"id": range(20), "y": truth, "a": a, "b": b}).to_csv("p.csv", index=False)
    (pair,) = json.loads(cli("compare", "p.csv", "--truth", "y", "--json")[1])["pairs"]
    assert pair["mcnemar"] == pytest.approx(
        {"only_a": 1, "only_b": 7, "p": 0.0390625, "exact_p": 0.0703125}
    )
    assert "McNemar" in cli("compare", "p.csv", "--truth", "y")[1]


@pytest.mark.parametrize(
    ("truth", "answers", "fault"),
    [
        ([1, 2, 1], [1, 0, 1], ":3: '0' .*only in part"),
        ([1, 0, 1], [1, 1, -1], ":4: '-1' .*only in part"),
        ([1, 0, 1], ["0.9", "0.2", "oops"], ":4: 'oops' .*--exclude"),
        ([1, 0, 1], ["yes", "no", "no"], ":3: 'no' .*--exclude"),
    ],
)
def test_an_error_has_its_line_and_a_fix_that_applies(compared, truth, answers, fault):
    with pytest.raises(InputError, match=rf"p\.csv{fault}") as raised:
        compared(["1"], truth=truth, a=answers)
    assert "--positive" not in str(raised.value) and "claim file" not in str(raised.value)


def test_an_unknown_truth_is_no_negative(compared):
    with pytest.raises(InputError, match=r"p\.csv:4: 'unknown'"):
        compared(["yes"], truth=["yes", "no", "unknown"], a=["yes", "no", "no"])


def test_a_score_that_runs_backwards_is_noted_and_never_flipped(compared):
    truth = np.arange(100) % 2
    risk = truth + np.random.default_rng(0).normal(size=100)
    result = compared(truth=truth, a=-risk, b=risk)
    assert score(result, "auroc").estimate == pytest.approx(1 - score(result, "auroc", 1).estimate)
    assert [note[:3] for note in result.notes if "below 0.5" in note] == ["'a'"]


def test_a_perfect_score_has_an_exact_interval(compared):
    (model,) = compared(truth=np.arange(61) % 2, a=np.arange(61) % 2).models
    assert model.exact_accuracy == pytest.approx((0.941319, 1), abs=1e-6)
