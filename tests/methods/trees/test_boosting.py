"""Boosting against scikit-learn's, exactly.

Splits can tie, in small nodes and among rows of equal weight, and either may then be chosen. So
the models are compared where none do, or on the training rows, which such splits part alike.
"""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from audit.methods.stand_in import stand_in_mode
from audit.methods.trees import (
    CompiledAdaBoost,
    CompiledBoosting,
    CompiledBoostingRegressor,
    CompiledTree,
)

X, CLASSES = make_classification(200, 6, n_informative=4, n_classes=4, flip_y=0.2, random_state=0)
X[:, 0], X[:, 1] = X[:, 0] > 0, X[:, 1].round()
WEIGHTS = np.random.default_rng(0).random(200) * (np.arange(200) % 9 > 0)
X_NEW = X[::2] + 0.1


def compiled(model, *data):
    with stand_in_mode(reference=False) as ran:
        model.fit(*data)
    assert ran == {"compiled"}
    return model


def assert_same(ours, theirs, rows):
    for method in ("predict", "predict_proba", "decision_function"):
        assert hasattr(ours, method) == hasattr(theirs, method)
        if hasattr(theirs, method):
            found, expected = getattr(ours, method)(rows), getattr(theirs, method)(rows)
            np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(("weights", "depth"), [(None, 1), (WEIGHTS, 3)])
@pytest.mark.parametrize(
    ("stand_in", "y"),
    [
        (CompiledBoosting, 3 + 2 * (CLASSES > 0)),
        (CompiledBoosting, CLASSES),
        (CompiledBoostingRegressor, CLASSES + X[:, 2] ** 2),
    ],
)
def test_gradient_boosting_is_scikit_learns(stand_in, y, weights, depth):
    settings = {
        "n_estimators": 12,
        "learning_rate": 0.3,
        "min_samples_leaf": 15,
        "max_depth": depth,
    }
    ours = compiled(stand_in(**settings, random_state=0), X, y, weights)
    theirs = stand_in.original(**settings, random_state=0).fit(X, y, weights)
    assert_same(ours, theirs, X_NEW)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


def test_gradient_boosting_down_to_single_rows_fits_them_as_scikit_learns():
    weights, settings = WEIGHTS + 0.1, {"n_estimators": 20, "max_depth": 5, "random_state": 0}
    ours = compiled(CompiledBoosting(**settings), X, CLASSES % 2, weights)
    assert_same(ours, CompiledBoosting.original(**settings).fit(X, CLASSES % 2, weights), X)


@pytest.mark.parametrize("settings", [{"subsample": 0.3}, {"max_features": 1}])
def test_stochastic_boosting_agrees_with_scikit_learns_in_mean_and_spread(settings):
    ours, theirs = (
        np.array(
            [
                model(n_estimators=8, random_state=seed, **settings)
                .fit(X, CLASSES % 2)
                .predict_proba(X_NEW)
                for seed in range(seeds)
            ]
        )
        for model, seeds in ((CompiledBoosting, 200), (CompiledBoosting.original, 25))
    )
    spread = theirs.std(axis=0, ddof=1).mean()
    assert np.abs(ours.mean(axis=0) - theirs.mean(axis=0)).mean() < 0.4 * spread
    assert ours.std(axis=0).mean() == pytest.approx(spread, rel=0.1)


@pytest.mark.filterwarnings("ignore:overflow|invalid value")
@pytest.mark.parametrize("rate", [2.5, 3, 10])
def test_a_descent_that_diverges_still_grows_whole_trees(rate):
    model = CompiledBoostingRegressor(n_estimators=1000, learning_rate=rate, max_depth=2)
    trees = compiled(model, X, X[:, 2] ** 3).model_.trees
    assert np.diff(trees.roots).max() <= 7
    assert not np.isnan(trees.gains).any()


def test_saturated_probabilities_stay_finite():
    model = compiled(CompiledBoosting(n_estimators=300, learning_rate=5), X, X[:, 2] > 0)
    assert np.isfinite(model.decision_function(X)).all()
    assert (model.predict(X) == (X[:, 2] > 0)).all()


@pytest.mark.filterwarnings("ignore:divide by zero")  # scikit-learn takes the log of a zero weight
@pytest.mark.parametrize("y", [CLASSES > 0, CLASSES])
@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    "tree", [None, {"max_depth": 2, "min_samples_leaf": 15, "criterion": "entropy"}]
)
def test_adaboost_is_scikit_learns(y, weights, tree):
    settings = {"n_estimators": 20, "learning_rate": 0.7, "random_state": 0}
    ours = compiled(CompiledAdaBoost(tree and CompiledTree(**tree), **settings), X, y, weights)
    theirs = CompiledAdaBoost.original(tree and DecisionTreeClassifier(**tree), **settings)
    assert_same(ours, theirs.fit(X, y, weights), X_NEW)
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Sample weights have reached|overflow")
@pytest.mark.parametrize(("y", "rate"), [(X[:, 2] > 0, 1), (CLASSES > 0, 1000)])
def test_adaboost_stops_at_a_perfect_tree_and_at_infinite_weights(y, rate):
    ours = compiled(CompiledAdaBoost(learning_rate=rate), X, y)
    assert np.count_nonzero(ours.estimator_weights_) == 1
    assert_same(ours, CompiledAdaBoost.original(learning_rate=rate).fit(X, y), X_NEW)


def test_adaboost_refuses_a_first_tree_no_better_than_chance():
    with pytest.raises(ValueError, match="worse than random"):
        CompiledAdaBoost().fit(np.zeros((4, 1)), [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("stand_in", "settings"),
    [
        (CompiledBoosting, {"loss": "exponential"}),
        (CompiledBoosting, {"n_iter_no_change": 2}),
        (CompiledBoosting, {"init": "zero"}),
        (CompiledBoostingRegressor, {"loss": "huber"}),
        (CompiledAdaBoost, {"estimator": GaussianNB()}),
        (CompiledAdaBoost, {"estimator": CompiledTree(max_leaf_nodes=3)}),
    ],
)
def test_what_the_kernels_lack_gives_scikit_learns_exact_result(stand_in, settings):
    with stand_in_mode(reference=False) as ran:
        ours = stand_in(n_estimators=3, random_state=0, **settings).fit(X, CLASSES % 2)
    theirs = stand_in.original(n_estimators=3, random_state=0, **settings).fit(X, CLASSES % 2)
    assert ran == {"scikit-learn"}
    assert_same(ours, theirs, X_NEW)
