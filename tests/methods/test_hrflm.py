import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from audit.methods.hrflm import HRFLMClassifier

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 6))
X[:, 0] = RNG.integers(0, 2, 600)
# Column 0 sets the base rate, and with it the partition. One part follows a slanted line in
# columns 1 and 2; the other, a band in column 3.
y = np.where(X[:, 0] == 0, X[:, 1] + X[:, 2] > 1.2, np.abs(X[:, 3]) < 1.3).astype(int)


@pytest.fixture(scope="module")
def model():
    return HRFLMClassifier(2, random_state=0).fit(X, y)


def test_passes_the_estimator_checks():
    check_estimator(HRFLMClassifier(2, n_estimators=5, cv=KFold(2)), on_skip=None)


def test_each_part_gets_the_model_and_features_that_suit_it(model):
    line, band = model.parts_
    assert (line.best, line.features.tolist()) == ("linear", [0, 1, 2])
    assert (band.best != "linear", band.features.tolist()) == (True, [0, 3])


def test_a_row_gets_the_mean_of_its_parts_forest_and_linear_model(model):
    for side, part in enumerate(model.parts_):
        rows = X[X[:, 0] == side]
        both = [
            member.predict_proba(rows[:, part.features]) for member in (part.forest, part.linear)
        ]
        np.testing.assert_allclose(model.predict_proba(rows), np.mean(both, axis=0))


def test_validation_scores_are_accuracies_within_each_part():
    fold = np.arange(len(y)) % 3
    model = HRFLMClassifier(2, cv=PredefinedSplit(fold), random_state=0).fit(X, y)
    tree = DecisionTreeClassifier(criterion="entropy", random_state=model.partition_.random_state)
    assert model.validation_scores_.keys() == {"tree", "forest", "linear"}
    for side, score in enumerate(model.validation_scores_["tree"]):
        inside = X[:, 0] == side
        predicted = cross_val_predict(tree, X[inside], y[inside], cv=PredefinedSplit(fold[inside]))
        assert score == np.mean(predicted == y[inside])


def test_makes_eight_parts_from_one_split_of_the_whole_table():
    seen = []

    class Splitter(KFold):
        def split(self, X, y):
            seen.append(X)
            return super().split(X, y)

    assert len(HRFLMClassifier(cv=Splitter(2), random_state=0).fit(X, y).parts_) == 8
    np.testing.assert_array_equal(seen, [X])


def test_copes_with_pure_and_single_row_parts_among_three_classes():
    rows, labels = load_iris(return_X_y=True)
    model = HRFLMClassifier(random_state=0).fit(rows[::2], labels[::2].astype(str))
    assert 1 in np.bincount(model.partition_.apply(rows[::2]))
    assert np.isfinite(list(model.validation_scores_.values())).all()
    assert model.score(rows[1::2], labels[1::2].astype(str)) > 0.9
