import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_selection import mutual_info_classif
from sklearn.utils.estimator_checks import check_estimator
from statsmodels.stats.outliers_influence import variance_inflation_factor

from audit.methods.selection import (
    CorrelationSelector,
    EntropyTreeSelector,
    InformationGainSelector,
    VIFSelector,
    variance_inflation,
)

SUPERVISED = [
    InformationGainSelector(k=2, random_state=0),
    CorrelationSelector(k=2),
    EntropyTreeSelector(random_state=0),
]


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(400, 6))


@pytest.fixture
def y(X):
    return (X[:, 1] > -0.5) & (X[:, 4] < 0.5)


@pytest.mark.parametrize("selector", [*SUPERVISED, VIFSelector()], ids=repr)
def test_it_is_a_scikit_learn_transformer(selector):
    check_estimator(selector, on_skip=None)


@pytest.mark.parametrize("selector", SUPERVISED, ids=repr)
def test_planted_features_are_found(selector, X, y):
    fitted = clone(selector).fit(X, np.where(y, "ill", "well"))
    assert fitted.get_feature_names_out(list("abcdef")).tolist() == ["b", "e"]


@pytest.mark.parametrize("kind", [InformationGainSelector, CorrelationSelector])
def test_k_above_the_column_count_keeps_all_and_zero_is_refused(kind, X, y):
    assert kind(k=99).fit(X, y).get_support().all()
    with pytest.raises(ValueError, match="'k' parameter"):
        kind(k=0).fit(X, y)


def test_information_gain_is_the_seeded_mutual_information(X, y):
    scores = InformationGainSelector(random_state=3).fit(X.round(), y).scores_
    assert np.array_equal(scores, mutual_info_classif(X.round(), y, random_state=3))


def test_correlation_with_two_classes_is_pearsons_and_zero_for_a_constant(X, y):
    scores = CorrelationSelector().fit(np.column_stack([X, np.full(400, 0.1)]), y).scores_
    assert scores == pytest.approx([*np.abs(np.corrcoef(X.T, y)[-1, :-1]), 0])


def test_correlation_finds_a_column_that_marks_the_middle_class(X):
    y = np.arange(400) % 3
    X[:, 2] += y == 1
    assert CorrelationSelector(k=1).fit(X, y).get_support(indices=True).tolist() == [2]


def test_a_tree_that_cannot_split_keeps_every_column(X, y):
    assert EntropyTreeSelector(min_samples_leaf=300).fit(X, y).get_support().all()


def test_variance_inflation_agrees_with_statsmodels(X):
    X = X @ np.random.default_rng(1).normal(size=(6, 6)) + 50
    design = np.column_stack([X, np.ones(len(X))])
    expected = [variance_inflation_factor(design, column) for column in range(6)]
    assert variance_inflation(X) == pytest.approx(expected)


def test_only_exactly_determined_columns_are_infinitely_inflated(X):
    X[:, 2], X[:, 3] = X[:, 0] - X[:, 1], 0.1
    factors = variance_inflation(X)
    assert np.isinf(factors[:4]).all()
    assert factors[4:] == pytest.approx(variance_inflation(X[:, [0, 1, 4, 5]])[2:])


def test_inflated_columns_are_dropped_one_at_a_time(X):
    X[:, 0] = X[:, 1] + X[:, 2] + 0.1 * X[:, 0]
    X[:, 5] = X[:, 4]
    selector = VIFSelector().fit(X)
    assert selector.get_support(indices=True).tolist() == [1, 2, 3, 4]
    assert selector.vif_[1:5] == pytest.approx(variance_inflation(X[:, 1:5]))
    assert selector.vif_[0] > 100
