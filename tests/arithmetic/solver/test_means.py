import logging
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from audit.arithmetic.solver.decide import Fits, Impossible, decide
from audit.arithmetic.solver.layouts import Margins, Mean, Runs, Span
from audit.arithmetic.solver.windows import rounded
from audit.arithmetic.solver.work import Work
from audit.stats.printed import Printed


def folds_of(rows, positives, folds, least_of_a_class=0):
    size = Span(rows // folds, -(-rows // folds))
    each = Margins(size, Span(least_of_a_class, rows), Span(least_of_a_class, rows))
    return Mean((Runs(folds, each, Margins.of(rows, positives)),))


def test_the_program_agrees_with_enumerating_two_folds():
    possible = {
        (
            (Fraction(tp + tn, 6) + Fraction(tp2 + tn2, 7)) / 2,
            (Fraction(tp, p) + Fraction(tp2, 5 - p)) / 2,
        )
        for p in range(1, 5)
        for tp, tn, tp2, tn2 in product(range(p + 1), range(7 - p), range(6 - p), range(3 + p))
    }
    rng, answers = np.random.default_rng(0), []
    for _ in range(25):
        accuracy, sensitivity = (Printed.parse(f"{v:.1f}") for v in rng.random(2))
        sensitivity = Printed.parse(f"{rng.random():.2f}") if rng.random() < 0.5 else sensitivity
        expected = any(a in rounded(accuracy) and s in rounded(sensitivity) for a, s in possible)
        scores = {"accuracy": accuracy, "sensitivity": sensitivity}
        outcome = decide(scores, folds_of(13, 5, 2, 1), False, Work())
        assert isinstance(outcome, Fits if expected else Impossible), scores
        answers.append(expected)
    assert 5 < sum(answers) < 20


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # mlscorecheck's use of PuLP
def test_means_get_the_same_answer_as_from_mlscorecheck(caplog):
    from mlscorecheck.check.binary import check_1_dataset_unknown_folds_mos

    caplog.set_level(logging.WARNING, "mlscorecheck")
    rng, answers = np.random.default_rng(3), []
    for _ in range(10):
        p, n = np.array([2, 3, 3]), np.array([6, 5, 5])
        tp, tn = rng.integers(1, p + 1), rng.integers(2, n + 1)
        values = {"acc": (tp + tn) / 8, "sens": tp / p, "spec": tn / n}
        values = {name: round(float(folds.mean()), 3) for name, folds in values.items()}
        values["spec"] = round(values["spec"] - float(rng.choice([0, 0.013])), 3)
        other = check_1_dataset_unknown_folds_mos(
            {"p": 8, "n": 16}, {"n_folds": 3, "n_repeats": 1}, values, eps=0.0005, verbosity=0
        )
        names = ("accuracy", "sensitivity", "specificity")
        scores = {k: Printed.parse(f"{v:.3f}") for k, v in zip(names, values.values(), strict=True)}
        outcome = decide(scores, folds_of(24, 8, 3, 1), False, Work())
        assert isinstance(outcome, Impossible if other["inconsistency"] else Fits), values
        answers.append(other["inconsistency"])
    assert 0 < sum(answers) < 10
