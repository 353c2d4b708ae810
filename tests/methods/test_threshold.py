import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import accuracy_score, f1_score, precision_score, recall_score
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import check_estimator

from audit.errors import InputError
from audit.methods.threshold import ThresholdClassifier


class FirstColumn(RegressorMixin, BaseEstimator):
    """Learns nothing, so its out-of-fold scores are known."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0]


def patients(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.25).astype(int)
    return (0.3 * y + rng.normal(0.2, 0.2, rows)).round(2)[:, None], y


def every_prediction(X):
    return [X[:, 0] > cut for cut in (-np.inf, *np.unique(X))]


@pytest.mark.parametrize(
    "model",
    [
        ThresholdClassifier(LogisticRegression()),
        ThresholdClassifier(
            RidgeClassifier(), metric="f1", cv=KFold(2, shuffle=True, random_state=0)
        ),
    ],
    ids=["fixed", "tuned"],
)
def test_it_is_a_scikit_learn_classifier(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("kind", [LogisticRegression, RidgeClassifier])
def test_the_default_cut_keeps_a_classifiers_own_predictions(kind):
    X, y = patients()
    model, alone = ThresholdClassifier(kind()).fit(X, y), kind().fit(X, y)
    assert np.array_equal(model.predict(X), alone.predict(X))
    assert hasattr(model, "predict_proba") == hasattr(alone, "predict_proba")


def test_a_regressor_is_fitted_on_zero_and_one_and_cut_without_cross_validation():
    X, y = patients()
    more_folds_than_rows = 999
    model = ThresholdClassifier(LinearRegression(), 0.3, cv=more_folds_than_rows)
    model.fit(X, np.where(y, "yes", "no"))
    raw = LinearRegression().fit(X, y).predict(X)
    assert raw.min() < 0
    assert model.decision_function(X) == pytest.approx(raw - 0.3)
    assert model.predict_proba(X)[:, 1] == pytest.approx(raw.clip(0, 1))
    assert np.array_equal(model.predict(X), np.where(raw > 0.3, "yes", "no"))


@pytest.mark.parametrize(("name", "score"), [("f1", f1_score), ("error_rate", accuracy_score)])
def test_no_cut_beats_the_chosen_one(name, score):
    X, y = patients()
    chosen = ThresholdClassifier(FirstColumn(), metric=name).fit(X, y).predict(X)
    assert score(y, chosen) == max(score(y, other) for other in every_prediction(X))


@pytest.mark.parametrize("floor", [0.902, 1.0])
def test_a_floor_gives_the_most_accurate_cut_that_reaches_it(floor):
    X, y = patients()
    model = ThresholdClassifier(FirstColumn(), metric="recall", at_least=floor).fit(X, y)
    rivals = [other for other in every_prediction(X) if recall_score(y, other) >= floor]
    assert recall_score(y, model.predict(X)) >= floor
    assert model.score(X, y) == max(accuracy_score(y, other) for other in rivals)


def test_a_floor_out_of_reach_gives_the_nearest_defined_value():
    X, y = np.arange(10.0)[:, None], np.array([0, 1, 0, 0, 0, 1, 1, 1, 1, 0])
    model = ThresholdClassifier(FirstColumn(), metric="precision", at_least=0.99).fit(X, y)
    assert precision_score(y, model.predict(X)) == 0.8


def test_the_cut_comes_from_held_out_scores():
    # On its own training rows this model scores every positive 1, so the cut would stay at 0.5.
    X, y = np.random.default_rng(0).normal(size=(300, 2)), patients(300, seed=1)[1]
    memoriser = KNeighborsRegressor(30, weights="distance")
    assert ThresholdClassifier(memoriser, metric="recall", at_least=0.9).fit(X, y).threshold_ < 0.25


def test_a_holdout_splitter_gets_the_very_rows_that_fit_got():
    seen = []

    class Spy(ShuffleSplit):
        def split(self, X, y):
            seen.append(X)
            return super().split(X, y)

    X, y = patients()
    ThresholdClassifier(FirstColumn(), metric="f1", cv=Spy(1, random_state=0)).fit(X, y)
    assert [rows is X for rows in seen] == [True]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"at_least": 0.9}, "no metric"),
        ({"metric": "auc"}, "No threshold changes AUROC"),
        ({"metric": "recal"}, "Did you mean 'recall'"),
    ],
)
def test_a_goal_that_no_cut_can_serve_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        ThresholdClassifier(FirstColumn(), **settings).fit(*patients())
