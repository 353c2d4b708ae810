import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

from audit.methods.genetic_selector import GeneticSelector
from audit.methods.logarithm import LogTransformer
from audit.methods.outliers import OutlierRemover
from audit.methods.relevance import BorutaSelector, MRMRSelector, ReliefFSelector
from audit.methods.selection import CorrelationFilter

X = np.random.default_rng(0).normal(size=(150, 6))
Y = 1 * (X[:, 1] + X[:, 4] > 0)


def kept(selector, rows=X, y=Y):
    return selector.fit(rows, y).get_support(indices=True).tolist()


@pytest.mark.parametrize(
    "selector",
    [
        ReliefFSelector(2, random_state=0),
        MRMRSelector(2),
        MRMRSelector(2, "MID", random_state=0),
        BorutaSelector(max_iter=20, random_state=0),
        GeneticSelector(GaussianNB(), population=10, generations=6, random_state=0),
    ],
    ids=repr,
)
def test_a_selector_finds_the_columns_that_matter_and_repeats_itself(selector):
    rows = np.column_stack([X, np.ones(150)])
    assert kept(selector, rows) == [1, 4]
    first = selector.scores_
    np.testing.assert_equal(selector.fit(rows, Y).scores_, first)


def test_relief_finds_columns_that_matter_only_together():
    assert kept(ReliefFSelector(2), y=1 * (X[:, 0] * X[:, 3] > 0)) == [0, 3]


def test_mrmr_passes_over_a_copy():
    assert kept(MRMRSelector(2), np.column_stack([X, X[:, [1, 4]]])) == [1, 4]


def test_the_correlation_cut_keeps_the_first_of_a_pair():
    rows = np.column_stack([X[:, 0], X[:, 1], 0.1 * X[:, 2] - X[:, 0], np.ones(150)])
    assert kept(CorrelationFilter(0.9), rows) == [0, 1, 3]


@pytest.mark.parametrize("method", ["iqr", "zscore"])
def test_outlying_rows_go_unless_their_class_would(method):
    rows = np.column_stack([np.r_[np.linspace(0, 1, 98), 50, 50], np.arange(100) == 3])
    rows[0, 0], y = np.nan, np.r_[np.zeros(99), 1]
    remover = OutlierRemover(method)
    assert remover.fit_resample(rows, y)[1].tolist() == [0] * 98 + [1]
    assert set(range(100)) - set(remover.sample_indices_) == {98}


def test_the_logarithm_is_defined_for_every_new_value():
    step = LogTransformer().fit([[0, -5], [9, 4]])
    found = step.transform([[9, 4], [-7, -9], [np.nan, -5]])
    np.testing.assert_allclose(found, [[np.log(10), np.log(10)], [0, 0], [np.nan, 0]])
