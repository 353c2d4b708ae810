import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from audit.errors import InputError
from audit.methods.network import ConvNetClassifier

# The class is the sign of a product, which no linear model can learn.
X = np.random.default_rng(0).normal(size=(700, 6))
Y = np.where(X[:, 0] * X[:, 1] > 0, "ill", "well")


def fitted(table=X, **settings):
    return ConvNetClassifier(**{"epochs": 2, "random_state": 0} | settings).fit(table, Y)


@parametrize_with_checks([ConvNetClassifier(filters_1=4, filters_2=4, learning_rate=0.01)])
def test_it_follows_scikit_learns_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "settings",
    [
        *({"optimizer": name} for name in ("adagrad", "adam", "rmsprop", "sgd")),
        {"filters_1": 0, "filters_2": 0, "dense_1": 64, "dropout": 0.2, "batch_size": 10},
    ],
    ids=str,
)
def test_it_learns_an_interaction_at_the_default_learning_rate(settings):
    model = ConvNetClassifier(random_state=0, **settings).fit(X[:500], Y[:500])

    assert model.score(X[500:], Y[500:]) > 0.85
    assert len(model.loss_curve_) == model.epochs
    assert model.loss_curve_[-1] < model.loss_curve_[0] / 2


@pytest.mark.parametrize(("extract", "columns"), [("hidden", 9), ("outputs", 5)])
def test_its_features_let_another_classifier_tell_five_classes_apart(extract, columns):
    table, labels = make_blobs(400, 8, centers=5, cluster_std=3, random_state=0)
    network = ConvNetClassifier(dense_2=9, dense_activation="selu", extract=extract, random_state=0)
    pipeline = make_pipeline(StandardScaler(), network, GaussianNB())

    assert pipeline.fit(table[:300], labels[:300]).score(table[300:], labels[300:]) > 0.9
    assert pipeline[:-1].transform(table).shape == (400, columns)
    assert len(network.get_feature_names_out()) == columns


def test_the_outputs_are_the_class_probabilities():
    model = fitted(extract="outputs")
    assert_array_equal(model.transform(X), model.predict_proba(X))


def test_the_seed_alone_decides_the_result():
    first, again, other = (fitted(dropout=0.3, random_state=s).transform(X) for s in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_prediction_does_not_depend_on_the_other_rows():
    model = fitted(dropout=0.5, conv_activation="tanh")
    assert_array_equal(model.predict_proba(X[40:41]), model.predict_proba(X)[40:41])


def test_spare_cells_are_zeros_after_the_features():
    padded = np.pad(X, [(0, 0), (0, 6)])
    assert_array_equal(
        fitted(shape=[3, 4]).transform(X), fitted(padded, shape=[3, 4]).transform(padded)
    )


@pytest.mark.parametrize(
    ("features", "shape"), [(1, (1, 1)), (8, (3, 3)), (10, (3, 4)), (12, (3, 4)), (13, (4, 4))]
)
def test_the_default_shape_is_the_smallest_near_square(features, shape):
    assert fitted(np.ones((len(Y), features))).shape_ == shape


def test_too_many_features_for_the_shape_are_refused():
    with pytest.raises(InputError, match=r"6 features don't fit the 4 cells of shape \[2, 2\]"):
        fitted(shape=[2, 2])


@pytest.mark.parametrize("shape", [[12], [3, 4, 1], [-3, -4], [3, 4.5], ["3", "4"]], ids=str)
def test_a_malformed_shape_is_refused(shape):
    with pytest.raises(InputError, match="a height and a width"):
        fitted(shape=shape)


@pytest.mark.parametrize(
    "setting",
    [{"dropout": 1}, {"filters_1": -1}, {"learning_rate": 0}, {"optimizer": "lbfgs"}],
    ids=str,
)
def test_an_invalid_setting_is_refused_by_name(setting):
    with pytest.raises(ValueError, match=f"'{next(iter(setting))}' parameter"):
        fitted(**setting)


@pytest.mark.parametrize("filters", [0, 8])
def test_divergence_is_an_error_and_leaves_no_model(filters):
    model = ConvNetClassifier(filters_1=filters, filters_2=0, epochs=1, random_state=0).fit(X, Y)
    model.set_params(dense_activation="selu", optimizer="sgd", learning_rate=1e6)
    with pytest.raises(InputError, match=r"diverged by epoch 1 .* Lower learning_rate"):
        model.fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_rows_that_overflow_the_network_are_an_error():
    model = fitted(X / 100)
    with pytest.raises(InputError, match="overflow"):
        model.predict_proba(np.full((1, 6), 5e37))


def test_importing_the_class_does_not_import_numba():
    code = "import sys, audit.methods.network; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])
