"""Standardised logistic regression for steps that fit dozens of tiny models."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from audit.stats.arrays import Floats

_STEPS = 100
_TOLERANCE = 1e-9


class SmallLogistic:
    """What StandardScaler and LogisticRegression give at their defaults, by Newton's method.

    On a few dozen rows scikit-learn spends nine tenths of its time around the fit, not in it.
    """

    def fit(self, X: Floats, y: NDArray[Any]) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._mean, self._scale = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        design, k = self._design(X), len(self.classes_)
        truth = np.eye(k)[labels]
        # Two classes share one vector of weights in scikit-learn, which doubles the penalty here.
        # The intercepts' trace of a penalty only fixes their sum.
        ridge = np.r_[np.full(X.shape[1], 2.0 if k == 2 else 1.0), 1e-8]

        def loss(weights: Floats) -> float:
            fit = (truth * _log_softmax(design @ weights.T)).sum()
            return float((ridge * weights**2).sum() / 2 - fit)

        weights = np.zeros((k, design.shape[1]))
        for _ in range(_STEPS):
            p = np.exp(_log_softmax(design @ weights.T))
            gradient = (p - truth).T @ design + ridge * weights
            step = np.linalg.solve(_hessian(design, p, ridge), gradient.ravel()).reshape(k, -1)
            if (gradient * step).sum() < _TOLERANCE:
                break
            before = loss(weights)
            while loss(weights - step) > before:
                step /= 2
            weights -= step
        self._weights, self.coef_ = weights, weights[:, :-1]
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return np.asarray(np.exp(_log_softmax(self._design(X) @ self._weights.T)))

    def predict(self, X: Floats) -> NDArray[Any]:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    def _design(self, X: Floats) -> Floats:
        return np.column_stack([(X - self._mean) / self._scale, np.ones(len(X))])


def _log_softmax(scores: Floats) -> Floats:
    return np.asarray(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def _hessian(design: Floats, p: Floats, ridge: Floats) -> Floats:
    """Block (a, b) is Σ pₐ(δₐᵦ − pᵦ) x xᵀ."""
    width, k = design.shape[1], p.shape[1]
    weighted = (p[:, :, None] * design[:, None, :]).reshape(len(design), k * width)
    hessian = np.diag(np.tile(ridge, k)) - weighted.T @ weighted
    for block in (slice(a * width, (a + 1) * width) for a in range(k)):
        hessian[block, block] += weighted[:, block].T @ design
    return np.asarray(hessian)
