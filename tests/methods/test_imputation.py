import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from audit.methods.imputation import InterpolationImputer

NAN = np.nan


@pytest.fixture
def rows():
    """Noise, a guide, and a curved function of the guide."""
    noise, guide = np.random.default_rng(0).uniform(0, 3, (2, 500))
    return np.column_stack([noise, guide, guide**2])


def test_it_is_a_scikit_learn_transformer():
    check_estimator(InterpolationImputer(), on_skip=None)


def test_a_gap_follows_the_curve_of_the_most_correlated_column(rows):
    rows[::5, 2] = NAN
    filled = InterpolationImputer().fit(rows).transform([[0, 0.5, NAN], [0, 1.5, NAN]])
    assert filled[:, 2] == pytest.approx([0.25, 2.25], abs=0.05)


def test_a_column_that_was_complete_in_training_is_filled_too(rows):
    filled = InterpolationImputer().fit(rows).transform([[0, NAN, 4]])
    assert filled[0] == pytest.approx([0, 2, 4], abs=0.05)


def test_the_training_mean_stands_in_when_the_guide_is_missing(rows):
    filled = InterpolationImputer().fit(rows).transform([[NAN, NAN, NAN]])
    assert filled[0] == pytest.approx(rows.mean(axis=0))


def test_a_rare_code_of_the_guide_keeps_its_own_mean():
    imputer = InterpolationImputer().fit([[0, 10]] * 2 + [[1, 20]] * 96 + [[2, 70]] * 2)
    assert imputer.transform([[0, NAN], [1, NAN], [2, NAN]])[:, 1].tolist() == [10, 20, 70]


def test_columns_without_a_guide_get_their_mean_and_empty_ones_zero():
    filled = InterpolationImputer().fit_transform([[1, NAN, 7], [3, NAN, NAN], [NAN, NAN, 7]])
    assert filled.tolist() == [[1, 0, 7], [3, 0, 7], [2, 0, 7]]


def test_a_row_is_filled_alike_alone_or_among_others(rows):
    rows[np.random.default_rng(1).random(rows.shape) < 0.3] = NAN
    imputer, test = InterpolationImputer().fit(rows[30:]), rows[:30]
    together = imputer.transform(test)
    assert np.array_equal(together, [imputer.transform([row])[0] for row in test])
    assert np.array_equal(together[~np.isnan(test)], test[~np.isnan(test)])
