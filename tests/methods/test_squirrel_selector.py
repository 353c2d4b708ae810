import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import check_estimator

from audit.methods.squirrel_selector import SquirrelSelector
from audit.methods.stand_in import stand_in_mode
from audit.methods.trees import CompiledForest

X = np.random.default_rng(0).normal(size=(200, 10))
PLANTED = [1, 4, 8]
y = (X[:, PLANTED].sum(axis=1) > 0).astype(int)
SMALL = {"population": 5, "iterations": 1, "random_state": 0}


def test_passes_the_estimator_checks():
    check_estimator(SquirrelSelector(CompiledForest(3), cv=KFold(2), **SMALL), on_skip=None)


@pytest.mark.parametrize("seed", range(3))
def test_finds_planted_features_and_drops_most_noise(seed):
    selector = SquirrelSelector(CompiledForest(25), random_state=seed).fit(X, y)
    assert selector.get_support()[PLANTED].all()
    assert selector.get_support().sum() <= len(PLANTED) + 2


def test_of_equally_accurate_subsets_the_smallest_wins():
    labels = np.arange(60) % 3
    copies = np.tile(labels[:, None], 4).astype(float)
    selector = SquirrelSelector(CompiledForest(5), random_state=0).fit(copies, labels)
    assert (selector.best_score_, selector.get_support().sum()) == (1, 1)


@pytest.mark.parametrize("classifier", [CompiledForest(5, random_state=0), GaussianNB()])
def test_a_subsets_score_is_its_cross_validated_accuracy(classifier):
    selector = SquirrelSelector(classifier, **SMALL).fit(X, y)
    for subset, score in selector.scores_.items():
        assert score == np.mean(cross_val_predict(classifier, X[:, subset], y, cv=3) == y)
    assert selector.best_score_ == max(selector.scores_.values())


def test_splits_once_on_all_columns_and_fits_each_subset_once():
    split, fitted = [], []

    class Splitter(KFold):
        def split(self, X, y):
            split.append(X)
            return super().split(X, y)

    class Classifier(GaussianNB):
        def fit(self, X, y):
            fitted.append(X.tobytes())
            return super().fit(X, y)

    rows = X[:, :3]
    selector = SquirrelSelector(Classifier(), cv=Splitter(2), random_state=0).fit(rows, y)
    np.testing.assert_array_equal(split, [rows])
    assert len(fitted) == len(set(fitted)) == 2 * len(selector.scores_)


def test_the_reference_mode_reaches_the_forests_inside():
    with stand_in_mode(reference=True) as ran:
        SquirrelSelector(CompiledForest(2), **SMALL).fit(X, y)
    assert ran == {"scikit-learn"}


def test_the_plan_is_near_the_work_done_and_reduced_is_about_a_tenth():
    wide = np.column_stack([X, X[::-1, :3]])
    selector = SquirrelSelector(CompiledForest(10), random_state=0)
    full = len(selector.fit(wide, y).scores_)
    assert 0.5 < 3 * full / selector.planned_fits() < 2
    assert 5 < full / len(selector.set_params(**selector.reduced()).fit(wide, y).scores_) < 20
