"""The estimators whose trees grow one after another.

The kernels are imported where they are used, since importing Numba takes half a second.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import ensemble

from audit.methods.stand_in import Sample, StandIn, StandInClassifier, StandInRegressor
from audit.methods.trees.arrays import Floats, Rows, Trees, Workspace, as_shares
from audit.methods.trees.forests import CompiledTree
from audit.methods.trees.limits import LACKING, limits_of

_EPSILON = float(np.finfo(float).eps)


def _probabilities(decision: Floats) -> Floats:
    from audit.methods.trees.rounds import softmax

    scores = np.ascontiguousarray(np.atleast_2d(decision.T))
    shares = np.empty_like(scores)
    softmax(scores, shares)
    return np.column_stack([1 - shares[0], shares[0]]) if decision.ndim == 1 else shares.T.copy()


@dataclass(frozen=True)
class GradientBoosted:
    trees: Trees
    start: Floats
    """[score]: before any tree."""
    rate: float
    classifies: bool

    def decision_function(self, X: Rows) -> Floats:
        from audit.methods.trees.vote import votes

        scores = self.start + self.rate * votes(self.trees, X, len(self.start))[:, :, 0].T
        return np.ascontiguousarray(scores[:, 0] if len(self.start) == 1 else scores)

    def predict_proba(self, X: Rows) -> Floats:
        return _probabilities(self.decision_function(X))

    def predict(self, X: Rows) -> NDArray[Any]:
        scores = self.decision_function(X)
        if not self.classifies:
            return scores
        return np.asarray(scores >= 0 if scores.ndim == 1 else scores.argmax(axis=1), np.intp)

    @property
    def feature_importances_(self) -> Floats:
        return as_shares(self.trees.gains.sum(axis=0))


class _GradientBoosting(StandIn):
    fixed = LACKING | {"init", "loss", "n_iter_no_change"}

    def _start(self, y: NDArray[Any], weights: Floats) -> Floats | None:
        """The best constant scores, or None where scikit-learn has the error to give."""
        raise NotImplementedError

    def _fit_compiled(self, sample: Sample) -> GradientBoosted | None:
        from audit.methods.trees.cuts import BestCuts
        from audit.methods.trees.rounds import Descent, boost_gradient
        from audit.methods.trees.squares import Squares

        X, weights = sample.X, sample.weights_or_ones()
        n_rows, n_columns = X.shape
        n_drawn = max(1, int(self.subsample * n_rows))
        start = self._start(sample.y, weights)
        if start is None or n_drawn <= np.count_nonzero(weights == 0):  # A round could be empty.
            return None
        cuts, limits = BestCuts.of(X), limits_of(self, n_rows, n_columns)
        squares = Squares.allocate(np.empty(n_rows), weights, len(cuts.slots))
        work = Workspace.allocate(weights, np.arange(n_columns), self._seed())
        trees = Trees.allocate(self.n_estimators * len(start), limits, X.shape, 1)
        descent = Descent(
            X=X,
            y=sample.y.astype(float),
            classifies=isinstance(self, StandInClassifier),
            rate=float(self.learning_rate),
            n_drawn=n_drawn,
            scores=np.repeat(start[:, None], n_rows, axis=1),
            probabilities=np.empty((len(start), n_rows)),
        )
        trees = trees.first(
            len(trees.roots), boost_gradient(cuts, squares, limits, work, trees, descent)
        )
        return GradientBoosted(trees, start, descent.rate, descent.classifies)


class CompiledBoosting(_GradientBoosting, StandInClassifier):
    original = ensemble.GradientBoostingClassifier

    def decision_function(self, X: ArrayLike) -> Floats:
        return np.asarray(self._answer("decision_function", X))

    def _start(self, y: NDArray[Any], weights: Floats) -> Floats | None:
        totals = np.bincount(y, weights)
        if np.count_nonzero(totals) < 2:
            return None
        priors = np.clip(totals / totals.sum(), _EPSILON, 1 - _EPSILON)
        logs = np.array([math.log(prior) for prior in priors])  # NumPy's varies by processor.
        return np.asarray(logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean())


class CompiledBoostingRegressor(_GradientBoosting, StandInRegressor):
    original = ensemble.GradientBoostingRegressor

    def _start(self, y: NDArray[Any], weights: Floats) -> Floats:
        return np.array([np.average(y, weights=weights)])


@dataclass(frozen=True)
class AdaBoosted:
    trees: Trees
    estimator_weights_: Floats

    def decision_function(self, X: Rows) -> Floats:
        from audit.methods.trees.vote import votes

        shares = votes(self.trees, X)[0] / self.estimator_weights_.sum()
        # A vote for one class counts against the others, in equal parts.
        scores = shares - (1 - shares) / (shares.shape[1] - 1)
        return np.asarray(scores[:, 1] - scores[:, 0] if shares.shape[1] == 2 else scores)

    def predict_proba(self, X: Rows) -> Floats:
        return _probabilities(self.decision_function(X) / (self.trees.answers.shape[1] - 1))

    def predict(self, X: Rows) -> NDArray[np.intp]:
        scores = self.decision_function(X)
        return np.asarray(scores > 0 if scores.ndim == 1 else scores.argmax(axis=1), np.intp)

    @property
    def feature_importances_(self) -> Floats:
        says = self.estimator_weights_[: len(self.trees.roots), None]
        return np.asarray((says * self.trees.importances()).sum(axis=0) / says.sum())


class CompiledAdaBoost(StandInClassifier):
    """Compiled for its default stumps, and for a `CompiledTree` with no class weights."""

    original = ensemble.AdaBoostClassifier

    def decision_function(self, X: ArrayLike) -> Floats:
        return np.asarray(self._answer("decision_function", X))

    def _fit_compiled(self, sample: Sample) -> AdaBoosted | None:
        tree = CompiledTree(max_depth=1) if self.estimator is None else self.estimator
        if not isinstance(tree, CompiledTree) or len(self.classes_) < 2:
            return None
        tree._validate_params()
        if tree._steps_back() or tree.class_weight is not None:
            return None
        from audit.methods.trees.classes import Classes
        from audit.methods.trees.rounds import Reweighting, boost_adaptively

        X, weights, n_classes = sample.X, sample.weights_or_ones(), len(self.classes_)
        cuts, limits = tree._cuts(X), limits_of(tree, *X.shape)
        labels, units = sample.y.astype(np.uint32), np.empty(len(X), np.int64)
        entropy = tree.criterion != "gini"
        classes = Classes.allocate(
            labels, units, np.ones(n_classes), False, entropy, len(cuts.slots)
        )
        work = Workspace.allocate(weights, np.arange(X.shape[1]), self._seed())
        trees = Trees.allocate(self.n_estimators, limits, X.shape, n_classes)
        state = Reweighting(
            X=X,
            rate=float(self.learning_rate),
            weights=weights / weights.sum(),
            says=np.zeros(self.n_estimators),
        )
        n_trees, n_nodes = boost_adaptively(cuts, classes, limits, work, trees, state)
        if n_trees == 0:  # No better than chance, which scikit-learn refuses.
            return None
        return AdaBoosted(trees.first(n_trees, n_nodes), state.says)
