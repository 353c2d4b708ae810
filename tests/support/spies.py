"""Plug-in steps for the tests. Column 0 of their input names each row's patient."""

import os
import time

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


class Slow(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        time.sleep(0.1)
        return self

    def transform(self, X):
        return X
