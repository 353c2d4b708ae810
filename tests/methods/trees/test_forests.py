import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from audit.methods import trees
from audit.methods.stand_in import stand_in_mode
from audit.methods.trees import CompiledForest

X, y = make_classification(120, 6, n_informative=3, weights=[0.75], flip_y=0.1, random_state=0)
X_NEW = X[::3] + 0.3
WEIGHTS = np.random.default_rng(0).integers(0, 4, len(y)) * (1 + y)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, None),
        ({}, WEIGHTS),
        ({"class_weight": "balanced", "min_samples_leaf": 0.05}, WEIGHTS),
        ({"class_weight": "balanced_subsample", "max_depth": 2, "max_features": 0.5}, None),
        ({"class_weight": "balanced", "bootstrap": False, "min_samples_split": 0.3}, None),
        ({"class_weight": "balanced", "bootstrap": False, "max_depth": 3}, WEIGHTS),
        ({"criterion": "log_loss", "max_features": "log2", "class_weight": {0: 1, 1: 5}}, None),
    ],
)
def test_agrees_with_scikit_learns_forest_up_to_its_noise(settings, weights):
    with stand_in_mode(reference=False) as ran:
        ours = CompiledForest(3000, random_state=0, **settings).fit(X, y, weights)
    theirs = RandomForestClassifier(300, random_state=0, **settings).fit(X, y, weights)
    assert ran == {"compiled"}
    assert np.abs(ours.predict_proba(X_NEW) - theirs.predict_proba(X_NEW)).mean() < 0.025
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=0.04)


@pytest.mark.parametrize(
    ("settings", "rows", "weights"),
    [
        ({"reference": True}, X, WEIGHTS),
        ({"ccp_alpha": 0.01}, X, None),
        ({"max_leaf_nodes": 4}, X, None),
        ({"max_samples": 0.5}, X, None),
        ({"min_impurity_decrease": 0.01}, X, None),
        ({"min_weight_fraction_leaf": 0.1}, X, None),
        ({"monotonic_cst": np.array([1, 0, 0, 0, 0, 0])}, X, None),
        ({}, np.where(X > 2, np.nan, X), None),
        ({}, csr_array(X), None),
    ],
)
def test_what_the_kernels_lack_gives_scikit_learns_exact_result(settings, rows, weights):
    ours = CompiledForest(5, random_state=1, **settings).fit(rows, y, weights)
    shared = {name: value for name, value in settings.items() if name != "reference"}
    theirs = RandomForestClassifier(5, random_state=1, **shared).fit(rows, y, weights)
    np.testing.assert_array_equal(ours.predict_proba(X_NEW), theirs.predict_proba(X_NEW))
    np.testing.assert_array_equal(ours.feature_importances_, theirs.feature_importances_)


def test_a_warm_start_keeps_the_earlier_trees():
    model = CompiledForest(2, warm_start=True).fit(X, y)
    first = model.model_.estimators_[0]
    assert model.set_params(n_estimators=4).fit(X, y).model_.estimators_[0] is first


def test_the_mode_forces_the_reference_only_inside_its_block():
    with stand_in_mode(reference=False) as outer:
        with stand_in_mode(reference=True) as inner:
            CompiledForest(2).fit(X, y)
        CompiledForest(2).fit(X, y)
        assert outer == {"compiled"}
        CompiledForest(2, reference=True).fit(X, y)
    assert (inner, outer) == ({"scikit-learn"}, {"compiled", "scikit-learn"})


@pytest.mark.parametrize("threshold", [2, 5, 8])
def test_a_value_missing_only_in_new_rows_goes_where_scikit_learn_sends_it(threshold):
    x = np.arange(10.0)[:, None]
    ours, theirs = (
        forest(1, bootstrap=False).fit(x, x[:, 0] >= threshold).predict([[np.nan]])
        for forest in (CompiledForest, RandomForestClassifier)
    )
    assert ours == theirs


def test_the_seed_alone_decides_the_forest():
    first, again, other = (
        CompiledForest(10, random_state=seed).fit(X, y).predict_proba(X_NEW) for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_a_subset_predicts_as_a_fit_on_those_columns_does():
    predict = CompiledForest(3, random_state=0).subset_predictor(X, y, X_NEW)
    for columns in ([4], [0, 2], [5, 1, 3, 2]):
        alone = CompiledForest(3, random_state=0).fit(X[:, columns], y)
        np.testing.assert_array_equal(predict(columns), alone.predict(X_NEW[:, columns]))
    with pytest.raises(IndexError):
        predict([6])


@pytest.mark.parametrize(
    ("settings", "rows", "message"),
    [
        ({"max_depth": 0}, X, "max_depth"),
        ({"min_samples_split": 2.0}, X, "min_samples_split"),
        ({"class_weight": {0: -1, 1: 1}}, X, "not negative"),
        ({}, np.where(X > 2, np.inf, X), "infinity"),
        ({}, X[1:], "inconsistent numbers"),
    ],
)
def test_bad_input_is_refused(settings, rows, message):
    with pytest.raises(ValueError, match=message):
        CompiledForest(**settings).fit(rows, y)


def test_importing_the_estimators_does_not_import_numba():
    code = (
        "import sys, audit.learners.stand_ins\n"
        "import audit.methods.hrflm, audit.methods.squirrel_selector\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_arrays_that_skip_the_checks_still_meet_those_on_columns():
    table, labels = np.eye(4), np.array([0, 0, 1, 1])
    forest = CompiledForest(2).fit(pd.DataFrame(table, columns=list("abcd")), labels)
    with pytest.warns(UserWarning, match="feature names"):
        forest.predict(table)
    assert not hasattr(forest.fit(table, labels), "feature_names_in_")
    with pytest.raises(ValueError, match="expecting 4 features"):
        forest.predict(table[:, :3])


@pytest.mark.parametrize(
    ("stand_in", "settings", "weights"),
    [
        (trees.CompiledExtraTrees, {}, None),
        (trees.CompiledExtraTrees, {"min_samples_leaf": 5, "criterion": "entropy"}, WEIGHTS),
        (trees.CompiledExtraTrees, {"bootstrap": True, "class_weight": "balanced"}, None),
        (trees.CompiledExtraTreesRegressor, {"max_depth": 4}, WEIGHTS),
        (trees.CompiledForestRegressor, {"max_features": 2}, WEIGHTS),
    ],
)
def test_the_other_forests_agree_with_scikit_learns_up_to_their_noise(stand_in, settings, weights):
    with stand_in_mode(reference=False) as ran:
        ours = stand_in(3000, random_state=0, **settings).fit(X, y, weights)
    theirs = stand_in.original(300, random_state=0, **settings).fit(X, y, weights)
    method = "predict_proba" if hasattr(ours, "predict_proba") else "predict"
    assert ran == {"compiled"}
    assert np.abs(getattr(ours, method)(X_NEW) - getattr(theirs, method)(X_NEW)).mean() < 0.025
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=0.04)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.2, 1: 3}])
def test_a_single_tree_is_scikit_learns_where_no_splits_tie(class_weight):
    weights = np.random.default_rng(0).random(len(y))
    ours, theirs = (
        tree(max_depth=3, min_samples_leaf=12, class_weight=class_weight).fit(X, y, weights)
        for tree in (trees.CompiledTree, trees.CompiledTree.original)
    )
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)


def test_the_older_name_of_squared_error_is_compiled_too():
    with stand_in_mode(reference=False) as ran:
        trees.CompiledTreeRegressor(criterion="friedman_mse").fit(X, y)
    assert ran == {"compiled"}
