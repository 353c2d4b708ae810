import logging
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from audit.arithmetic.solver import boxes, search
from audit.arithmetic.solver.decide import Fits, Impossible, Undecided, decide
from audit.arithmetic.solver.layouts import Margins, Single
from audit.arithmetic.solver.matrix import DETERMINED, Counts, gives, gives_all
from audit.arithmetic.solver.windows import FLOAT_ERROR, Window, rounded, rounded_or_truncated
from audit.arithmetic.solver.work import Work
from audit.stats.metrics import METRICS
from audit.stats.printed import Printed

NAMES = sorted(DETERMINED)


def every_matrix(rows):
    return [
        Counts(tp, fp, fn, rows - tp - fp - fn)
        for tp, fp, fn in product(range(rows + 1), repeat=3)
        if tp + fp + fn <= rows
    ]


def score(name, c):
    return float(METRICS[name].of_matrix(np.array([[c.tn, c.fp], [c.fn, c.tp]])))


def around(value, room):
    return Window(Fraction(value), Fraction(value)).widened(Fraction(room))


@pytest.mark.parametrize("name", NAMES)
def test_exact_scores_equal_the_metrics_own_formulas(name):
    for counts in every_matrix(5):
        value = score(name, counts)
        for printed in (0, 1) if np.isnan(value) else (value,):
            assert gives(counts, name, around(printed, 1e-12)), counts
        assert not gives(counts, name, around(np.nan_to_num(value) + 0.0013, 1e-12)), counts


@pytest.mark.parametrize("name", NAMES)
def test_the_search_finds_exactly_what_enumeration_finds(name):
    rng, candidates = np.random.default_rng(NAMES.index(name)), every_matrix(9)
    for value in (0, 1, *rng.uniform(METRICS[name].limits[0], 1, 3)):
        windows = {name: around(value, 0.04), rng.choice(NAMES): around(rng.random(), 0.45)}
        found = list(search.matrices(windows, Margins.of(9), Work()))
        assert len(found) == len(set(found))
        assert set(found) == {counts for counts in candidates if gives_all(counts, windows)}


def test_any_size_limits_hold_for_real_matrices():
    rng = np.random.default_rng(1)
    for _ in range(20):
        counts = Counts(*(rng.integers(1, 10, 4) ** rng.integers(0, 9, 4)).tolist())
        windows = {n: around(score(n, counts), 5e-4) for n in rng.choice(NAMES, 3, replace=False)}
        low, high = search.implied(windows, boxes.prevalences)
        assert low <= (counts.tp + counts.fn) / sum(vars(counts).values()) <= high
        assert search.possible_at_some_size(windows, Work())


def test_rounded_scores_get_the_same_answer_as_from_mlscorecheck(caplog):
    from mlscorecheck.check.binary import check_1_testset_no_kfold

    caplog.set_level(logging.WARNING, "mlscorecheck")
    theirs = {
        "accuracy": "acc", "sensitivity": "sens", "specificity": "spec", "precision": "ppv",
        "npv": "npv", "f1": "f1p", "balanced_accuracy": "bacc", "kappa": "kappa", "mcc": "mcc",
        "g_mean": "gm",
    }  # fmt: skip
    rng, answers = np.random.default_rng(2), []
    for _ in range(60):
        c = Counts(*rng.integers([20, 3, 3, 20], [120, 30, 30, 120]).tolist())
        names = rng.choice(list(theirs), 3, replace=False)
        values = {n: round(score(n, c) + rng.choice([0] * 8 + [0.002, -0.004]), 3) for n in names}
        p, n = c.tp + c.fn, c.tn + c.fp
        other = check_1_testset_no_kfold(
            {"p": p, "n": n},
            {theirs[name]: value for name, value in values.items()},
            eps=0.0005,
            numerical_tolerance=float(FLOAT_ERROR),
        )
        scores = {name: Printed.parse(f"{value:.3f}") for name, value in values.items()}
        ours = decide(scores, Single(Margins.of(p + n, p)), False, Work())
        tp, tn = np.mgrid[: p + 1, : n + 1]
        grid = np.array([[tn, n - tn], [p - tp, tp]]).transpose(2, 3, 0, 1)
        gaps = [abs(METRICS[name].of_matrix(grid) - value) for name, value in values.items()]
        exists = (np.max(gaps, axis=0) <= 0.0005 + float(FLOAT_ERROR)).any()
        assert isinstance(ours, Fits if exists else Impossible), (c, values)
        # With MCC or kappa, mlscorecheck passes some scores that enumeration rules out.
        if exists or {"mcc", "kappa"}.isdisjoint(names):
            assert other["inconsistency"] != exists, (c, values)
        answers.append(exists)
    assert 15 < sum(answers) < 45


def test_a_search_that_runs_out_of_work_proves_nothing():
    scores = {"f1": Printed.parse("0.8123"), "mcc": Printed.parse("0.99")}
    design = Single(Margins.of(10**6))
    assert decide(scores, design, True, Work(1500)) == Undecided(out_of_work=True)
    assert decide(scores, design, True, Work()) == Impossible()


def test_a_half_way_value_rounds_either_way():
    assert Fraction(1, 8) in rounded(Printed.parse("0.12"))
    assert Fraction(1, 8) in rounded(Printed.parse("0.13"))


@pytest.mark.parametrize(
    ("text", "value", "allowed"),
    [("28%", Fraction(29, 100), True), ("89%", Fraction(9, 10), False), ("99.9%", 1, False)],
)
def test_an_exact_value_truncates_downward_only_where_floats_do(text, value, allowed):
    assert (value in rounded_or_truncated(Printed.parse(text), 100, divided=True)) is allowed


def test_a_negative_score_truncates_towards_zero():
    assert Fraction(-129, 1000) in rounded_or_truncated(Printed.parse("-0.12"))
