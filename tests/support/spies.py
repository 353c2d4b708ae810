"""Plug-in steps for the tests. Column 0 of their input names each row's patient."""

import os
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin

EVENTS = []


def patients(X):
    return frozenset(np.asarray(X)[:, 0].tolist())


class Spy(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.seen_ = patients(X)
        EVENTS.append(("fit", self.seen_))
        return self

    def transform(self, X):
        return X


class SpyClassifier(ClassifierMixin, BaseEstimator):
    def __init__(self, knob=0):
        self.knob = knob

    def fit(self, X, y):
        self.classes_, self.seen_ = np.unique(y), patients(X)
        self.feature_importances_ = np.arange(X.shape[1], 0, -1.0)
        EVENTS.append(("fit", self.seen_))
        return self

    def predict_proba(self, X):
        EVENTS.append(("overlap", self.seen_ & patients(X)))
        return np.full((len(X), len(self.classes_)), 1 / len(self.classes_))

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class SplitSpy(SpyClassifier):
    def __init__(self, cv=3):
        self.cv = cv

    def fit(self, X, y):
        for train, test in self.cv.split(X, y):
            EVENTS.append(("inner", patients(X[train]) & patients(X[test])))
        return super().fit(X, y)


class Broken(SpyClassifier):
    def fit(self, X, y):
        raise RuntimeError("this step is broken")


class Crashing(SpyClassifier):
    def fit(self, X, y):
        os._exit(1)


class FromSettings(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        self.columns_ = int(Path("columns.txt").read_text())
        return self

    def transform(self, X):
        return X[:, : self.columns_]


class FrameSpy(TransformerMixin, BaseEstimator):
    takes_frames = True

    def fit(self, X, y=None):
        EVENTS.append(("types", {name: str(kind) for name, kind in X.dtypes.items()}))
        return self

    def transform(self, X):
        return X.select_dtypes("number")
