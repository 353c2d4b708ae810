"""Flaws on a user's own estimator and frame."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE, SMOTENC, RandomOverSampler
from imblearn.pipeline import make_pipeline
from papers import noise
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, TargetEncoder
from sklearn.tree import ExtraTreeClassifier

import audit

FOLDS = {"split": "kfold", "folds": 3}


def frame(positives=0.5, towns=3, rows=120):
    X, y = noise(rows, 2, positives)
    town = np.random.default_rng(1).integers(towns, size=rows)
    X = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "town": [f"t{i}" for i in town]})
    return X.set_axis(np.arange(rows)[::-1] + 1000), np.where(y, "yes", "no")


def by_name(encoder=None):
    encoder = encoder or OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((encoder, ["town"]), (SimpleImputer(), ["a", "b"]))


def trials(model, X, y, protocol=FOLDS, accuracy="99%"):
    options = audit.Options(jobs=1)
    result = audit.check_model(
        model, X, y, scores={"accuracy": accuracy}, protocol=protocol, folds=3, repeats=3,
        options=options,
    )  # fmt: skip
    return result.claims[0].explanations


@pytest.mark.parametrize("searched", [False, True])
def test_a_target_encoder_inside_a_column_transformer_is_a_learned_feature(only, searched):
    only("features_fitted_on_all")
    model = make_pipeline(by_name(TargetEncoder()), GaussianNB())
    if searched:
        model = GridSearchCV(model, {"gaussiannb__var_smoothing": [1e-9]}, cv=2)
    (found,) = trials(model, *frame(towns=60))
    assert found.scores[0].inflation > 0.15


@pytest.mark.parametrize("search", [GridSearchCV, partial(RandomizedSearchCV, n_iter=5)])
def test_an_inner_search_can_be_tuned_on_the_test_rows(only, search):
    only("tune_on_test")
    model = search(ExtraTreeClassifier(), {"random_state": list(range(6))}, cv=2)
    (found,) = trials(make_pipeline(by_name(), model), *frame(rows=60))
    assert found.scores[0].inflation > 0.03


@pytest.mark.parametrize(
    ("before", "after", "ways"),
    [
        ([RandomOverSampler()], [], 1),
        ([SMOTENC(["town"])], [], 1),
        ([], [SMOTE()], 1),
        ([], [], 2),
    ],
)
def test_a_frame_with_text_is_resampled_before_the_split(only, before, after, ways):
    only("resample_before_split")
    model = make_pipeline(*before, by_name(), *after, KNeighborsClassifier(1))
    found = trials(model, *frame(positives=0.25))
    assert len(found) == ways
    assert all(each.scores[0].flawed > 0.6 for each in found)  # Balanced noise gives 0.5.


def test_a_frames_gaps_are_filled_by_class(only):
    only("impute_by_class")
    X, y = frame()
    X.loc[X.index[::2], "a"] = np.nan
    X.loc[X.index[::7], "town"] = None
    (found,) = trials(make_pipeline(by_name(), ExtraTreeClassifier(max_features=None)), X, y)
    assert found.scores[0].inflation > 0.1 and X["a"].isna().sum() == 60


def refuse_all_rows(X):
    if len(X) >= 120:
        raise KeyError("too many rows")
    return X


def test_a_flaw_that_cannot_run_says_so_and_the_others_go_on():
    found = trials(
        make_pipeline(FunctionTransformer(refuse_all_rows), by_name(), GaussianNB()), *frame()
    )
    (failed,) = (each for each in found if each.flaw == "preprocess_on_all")
    assert "could not be run" in failed.message and not failed.scores
    assert any(each.scores for each in found)


def test_a_model_that_cannot_be_looked_into_keeps_its_verdict(only, monkeypatch):
    only("preprocess_on_all")
    monkeypatch.setattr("audit.flaws.fitting.opened", lambda recipe: {}["steps"])
    (failed,) = trials(make_pipeline(by_name(), GaussianNB()), *frame())
    assert "could not be run" in failed.message


def test_no_flaw_is_tried_where_chance_accounts_for_the_claim():
    protocol = {"split": "holdout", "test_rows": 30}
    assert trials(make_pipeline(by_name(), GaussianNB()), *frame(), protocol, "56%") == ()
