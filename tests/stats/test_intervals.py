import numpy as np
import pytest

from audit.stats.folds import cross_validation_interval
from audit.stats.intervals import clopper_pearson, corrected_t, hanley_mcneil, wilson
from audit.stats.metrics import METRICS
from audit.stats.predictions import Predictions


def test_wilson_gives_newcombes_values():
    assert wilson(81, 263) == pytest.approx((0.255289, 0.366210), abs=1e-6)
    assert wilson(0, 20) == pytest.approx((0, 0.161125), abs=1e-6)


def test_clopper_pearson_of_a_perfect_score():
    assert clopper_pearson(61, 61) == pytest.approx((0.941319, 1), abs=1e-6)


def test_corrected_t_gives_the_values_of_scikit_learns_example():
    gaps = np.repeat([-0.12, -0.08, -0.04, 0, 0.04, 0.08, 0.20], [1, 2, 10, 53, 29, 4, 1])
    test = corrected_t(gaps, 10 / 90)
    assert test.t == pytest.approx(0.750, abs=1e-3)
    assert test.interval == pytest.approx((-0.016445, 0.036445), abs=1e-6)


def test_a_perfect_auroc_still_has_an_interval():
    low, high = hanley_mcneil(1.0, 20, 20)
    assert 0.8 < low < 0.99 < high


def perfect_folds(rows_each):
    truth = np.repeat([0, 1] * 5, rows_each)
    patient = np.repeat(np.arange(10), rows_each)
    folds = [Predictions(truth, truth, np.eye(2)[truth], None, patient + 10 * k) for k in range(5)]
    return [folds] * 3


@pytest.mark.parametrize("name", ["accuracy", "f1", "kappa", "auroc", "average_precision"])
def test_folds_that_all_agree_do_not_claim_certainty(name):
    assert cross_validation_interval(METRICS[name], perfect_folds(1))[0] < 0.99


def test_copies_of_a_patient_do_not_narrow_the_interval():
    once, four = (cross_validation_interval(METRICS["accuracy"], perfect_folds(n)) for n in (1, 4))
    assert four == pytest.approx(once)
