import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from audit.methods.outliers import OutlierClipper


def column(values):
    return np.array(values, dtype=float)[:, None]


def test_it_is_a_scikit_learn_transformer():
    check_estimator(OutlierClipper(), on_skip=None)


@pytest.mark.parametrize(("whisker", "low", "high"), [(1.5, -50, 150), (3, -125, 225)])
def test_values_are_clipped_to_the_training_fences_and_gaps_stay(whisker, low, high):
    clipper = OutlierClipper(whisker).fit(column([*range(101), np.nan]))
    clipped = clipper.transform(column([-999, 40, 16020, np.nan]))
    np.testing.assert_array_equal(clipped, column([low, 40, high, np.nan]))


@pytest.mark.parametrize(
    "values",
    [[0] * 95 + [1] * 5, [1, 2] * 45 + [9] * 3, [0] * 90 + list(range(15)), [np.nan] * 5],
    ids=["binary", "codes", "mostly zero", "empty"],
)
def test_a_column_that_clipping_would_spoil_is_left_alone(values):
    np.testing.assert_array_equal(OutlierClipper().fit_transform(column(values)), column(values))
