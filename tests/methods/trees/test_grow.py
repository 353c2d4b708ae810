"""The kernels against CART written plainly."""

import numpy as np
import pytest
from scipy.stats import kstest

from audit.methods.trees import (
    CompiledExtraTrees,
    CompiledForest,
    CompiledTree,
    CompiledTreeRegressor,
)


def cost(y, weights, criterion):
    """Weight times impurity."""
    if criterion == "squared_error":
        return (weights * (y - np.average(y, weights=weights)) ** 2).sum()
    shares = np.bincount(y, weights) / weights.sum()
    shares = shares[shares > 0]
    impurity = 1 - (shares**2).sum() if criterion == "gini" else -(shares * np.log(shares)).sum()
    return weights.sum() * impurity


def all_splits(X, y, weights, criterion, min_leaf):
    """The cost of every allowed split, by column and threshold."""
    splits = {}
    for column, x in enumerate(X.T):
        values = np.unique(x)
        for threshold in (values[:-1] + values[1:]) / 2:
            sides = x <= threshold, x > threshold
            if min(side.sum() for side in sides) >= min_leaf:
                splits[column, threshold] = sum(cost(y[s], weights[s], criterion) for s in sides)
    return splits


def assert_is_cart(model, X, y, weights, gains, node=0, depth=0):
    """Each node is a leaf where CART stops, and otherwise a best split: CART leaves ties open."""
    trees, splits = model.model_.trees, {}
    if len(set(y)) > 1 and depth != model.max_depth and len(y) >= model.min_samples_split:
        splits = all_splits(X, y, weights, model.criterion, model.min_samples_leaf)
    assert (trees.left[node] == node) == (not splits)
    if not splits and model.criterion == "squared_error":
        assert trees.answers[node, 0] == pytest.approx(np.average(y, weights=weights))
        return
    if not splits:
        totals = np.bincount(y, weights, len(model.classes_))
        assert trees.answers[node] == pytest.approx(totals / totals.sum())
        return
    column, threshold = trees.column[node], trees.threshold[node]
    assert splits[column, threshold] == pytest.approx(min(splits.values()))
    gains[column] += cost(y, weights, model.criterion) - splits[column, threshold]
    for side, rows in enumerate([X[:, column] <= threshold, X[:, column] > threshold]):
        child = trees.left[node] + side
        assert_is_cart(model, X[rows], y[rows], weights[rows], gains, child, depth + 1)


def one_tree(**settings):
    return CompiledForest(1, **{"bootstrap": False, "max_features": None, **settings})


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_depth": 3},
        {"min_samples_leaf": 4},
        {"min_samples_split": 12},
        {"class_weight": {0: 0.3, 1: 2.7}},
    ],
)
def test_a_tree_is_exact_cart(criterion, n_classes, settings):
    rng = np.random.default_rng(n_classes)
    X = rng.integers(0, [1, 2, 5, 1000], (90, 4)) / 4
    y = (rng.integers(0, n_classes, 90) + (X[:, 2] > 0.5)).clip(max=n_classes - 1)
    weights = np.array([settings.get("class_weight", {}).get(label, 1.0) for label in y])
    model = one_tree(criterion=criterion, random_state=0, **settings).fit(X, y)
    gains = np.zeros(4)
    assert_is_cart(model, X, y, weights, gains)
    assert model.feature_importances_ == pytest.approx(gains / gains.sum())


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("settings", [{}, {"min_samples_leaf": 4, "max_depth": 4}])
def test_a_tree_with_weights_by_row_is_exact_cart(criterion, settings):
    rng = np.random.default_rng(0)
    X = rng.integers(0, [1, 2, 5, 1000], (90, 4)) / 4
    y, weights = rng.integers(0, 3, 90) + (X[:, 1] > 0), rng.lognormal(0, 2, 90)
    weights[::10] = 0
    tree = CompiledTreeRegressor if criterion == "squared_error" else CompiledTree
    model = tree(criterion=criterion, random_state=0, **settings).fit(X, y, weights)
    gains, kept = np.zeros(4), weights > 0
    assert_is_cart(model, X[kept], y[kept], weights[kept], gains)
    assert model.feature_importances_ == pytest.approx(gains / gains.sum())


def test_targets_far_from_zero_are_split_as_those_near_it():
    x = np.arange(40.0)[:, None]
    model = CompiledTreeRegressor().fit(x, 1e9 + 0.1 + (x[:, 0] > 12))
    assert list(model.model_.trees.threshold) == [12.5, np.inf, np.inf]


def test_a_random_cut_is_uniform_between_the_extremes():
    x = np.array([[2.0], [2.1], [2.2], [6.0]])
    trees = CompiledExtraTrees(2000, random_state=0).fit(x, [0, 1, 0, 1]).model_.trees
    assert kstest(trees.threshold[trees.roots], "uniform", (2, 4)).pvalue > 0.01


def test_a_random_cut_parts_neighbouring_floats():
    x = np.array([[1], [np.nextafter(np.float32(1), 2)]], np.float32)
    shares = CompiledExtraTrees(50, random_state=0).fit(x, [0, 1]).predict_proba(x)
    np.testing.assert_array_equal(shares, np.eye(2))


def test_a_tree_orders_many_thousands_of_distinct_values():
    x = np.random.default_rng(0).permutation(10_000).astype(float)
    model = one_tree().fit(x[:, None], np.digitize(x, [63.5, 4095.5, 9000.5]))
    assert sorted(model.model_.trees.threshold) == [63.5, 4095.5, 9000.5, *[np.inf] * 4]


@pytest.mark.parametrize("n_rows", range(1, 10))
def test_votes_equal_a_plain_walk_down_each_tree(n_rows):
    rng = np.random.default_rng(n_rows)
    model = CompiledForest(5, random_state=0).fit(rng.random((60, 3)), np.arange(60) % 3)
    trees, X = model.model_.trees, rng.random((n_rows, 3), np.float32)

    def walk(row, node):
        while trees.left[node] != node:
            node = trees.left[node] + (row[trees.column[node]] > trees.threshold[node])
        return trees.answers[node]

    expected = [np.mean([walk(row, root) for root in trees.roots], axis=0) for row in X]
    np.testing.assert_allclose(model.predict_proba(X), expected)


def test_drawing_columns_goes_on_until_one_varies():
    X, y = np.zeros((20, 30)), np.arange(20) % 2
    X[:, 17] = y
    model = CompiledForest(20, max_features=1, bootstrap=False, random_state=0).fit(X, y)
    assert (model.predict_proba(X)[:, 1] == y).all()


def test_the_bootstrap_draws_each_row_with_the_usual_odds():
    X, y = np.arange(50.0)[:, None], np.arange(50)
    own_share = CompiledForest(2000, random_state=0).fit(X, y).predict_proba(X).diagonal()
    assert own_share == pytest.approx(1 - (1 - 1 / 50) ** 50, abs=0.04)
