"""The estimators whose trees grow apart from each other. A single tree is a forest of one.

The kernels are imported where they are used, since importing Numba takes half a second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import ensemble, tree
from sklearn.base import clone
from sklearn.utils.class_weight import compute_class_weight

from audit.methods.stand_in import Sample, StandIn, StandInClassifier, StandInRegressor, record
from audit.methods.trees.arrays import Floats, Rows, Trees, Workspace, as_shares
from audit.methods.trees.limits import LACKING, limits_of

if TYPE_CHECKING:
    from audit.methods.trees.criterion import Criterion
    from audit.methods.trees.cuts import Cuts

Columns = NDArray[np.intp]


@dataclass(frozen=True)
class Forest:
    trees: Trees
    classifies: bool

    def predict_proba(self, X: Rows) -> Floats:
        from audit.methods.trees.vote import votes

        return np.asarray(votes(self.trees, X)[0] / len(self.trees.roots))

    def predict(self, X: Rows) -> NDArray[Any]:
        means = self.predict_proba(X)
        return np.asarray(means.argmax(axis=1) if self.classifies else means[:, 0])

    @property
    def feature_importances_(self) -> Floats:
        return as_shares(self.trees.importances().sum(axis=0))


class _Grower(StandIn):
    fixed = LACKING | {"oob_score", "max_samples"}

    def _fit_compiled(self, sample: Sample) -> Forest:
        return self._grower(sample)(np.arange(self.n_features_in_))

    def _grower(self, sample: Sample) -> Callable[[Columns], Forest]:
        """A function that grows the trees on some of the columns."""
        from audit.methods.trees.grow import grow_forest

        cuts = self._cuts(sample.X)
        weights = self._weights(sample)
        if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError("Weights must be finite and not negative, and not all zero.")
        # A bootstrap spends the weights on the odds of a draw.
        cumulative = np.empty(0) if weights.min() == weights.max() else weights.cumsum()
        criterion = self._criterion(sample, None if self._resamples else weights, len(cuts.slots))
        classifies = isinstance(self, StandInClassifier)
        n_trees, outputs = getattr(self, "n_estimators", 1), len(self.classes_) if classifies else 1

        def grow(columns: Columns) -> Forest:
            limits = limits_of(self, len(weights), len(columns))
            trees = Trees.allocate(n_trees, limits, sample.X.shape, outputs)
            work = Workspace.allocate(weights, columns, self._seed())
            n_nodes = grow_forest(cuts, criterion, limits, work, trees, self._resamples, cumulative)
            return Forest(trees.first(n_trees, n_nodes), classifies)

        return grow

    @property
    def _resamples(self) -> bool:
        return bool(getattr(self, "bootstrap", False))

    def _cuts(self, X: Rows) -> "Cuts":
        from audit.methods.trees.cuts import BestCuts, RandomCuts

        return RandomCuts.of(X) if self.splitter == "random" else BestCuts.of(X)

    def _weights(self, sample: Sample) -> Floats:
        return sample.weights_or_ones()

    def _criterion(self, sample: Sample, weights: Floats | None, slots: int) -> "Criterion":
        raise NotImplementedError


class _Classifier(_Grower, StandInClassifier):
    def subset_predictor(
        self, X: ArrayLike, y: ArrayLike, X_test: ArrayLike
    ) -> Callable[[Columns], NDArray[Any]] | None:
        """A function that fits on the given columns of `X` and predicts `X_test`.

        The data is checked and encoded once for all calls, which is most of the saving in a search
        over subsets. None when the fit would fall to scikit-learn.
        """
        model = clone(self)
        sample = model._sample(X, y, None)
        if sample is None:
            return None
        record("compiled")
        grow, rows = model._grower(sample), model._rows(X_test)
        # Indexing `every` refuses a column that doesn't exist: the kernels check no bounds.
        every = np.arange(model.n_features_in_)
        return lambda columns: np.asarray(model.classes_[grow(every[columns]).predict(rows)])

    def _weights(self, sample: Sample) -> Floats:
        return np.asarray(sample.weights_or_ones() * self._class_weights(sample)[sample.y])

    def _class_weights(self, sample: Sample) -> Floats:
        if self.class_weight is None or self._balances_each_tree:
            return np.ones(len(self.classes_))
        rule = "balanced" if isinstance(self.class_weight, str) else self.class_weight
        # A forest balances the classes' weights, and a single tree their numbers of rows.
        weights = sample.weights if hasattr(self, "n_estimators") else None
        y = self.classes_[sample.y]
        return np.array(
            compute_class_weight(rule, classes=self.classes_, y=y, sample_weight=weights), float
        )

    @property
    def _balances_each_tree(self) -> bool:
        return self._resamples and self.class_weight == "balanced_subsample"

    def _steps_back(self) -> bool:
        by_target = isinstance(self.class_weight, list)
        return by_target or not isinstance(self.criterion, str) or super()._steps_back()

    def _criterion(self, sample: Sample, weights: Floats | None, slots: int) -> "Criterion":
        from audit.methods.trees.classes import Classes, TwoClasses, as_units

        labels, scale = sample.y.astype(np.uint32), np.ones(len(self.classes_))
        balanced, entropy = self._balances_each_tree, self.criterion != "gini"
        if weights is not None and sample.weights is not None:
            return Classes.allocate(labels, as_units(weights), scale, balanced, entropy, slots)
        if weights is not None:
            scale = self._class_weights(sample)
        if len(scale) == 2 and not entropy:
            return TwoClasses.allocate(labels, scale, balanced, slots)
        units = np.ones(len(labels), np.int64)
        return Classes.allocate(labels, units, scale, balanced, entropy, slots)


class _Regressor(_Grower, StandInRegressor):
    fixed = _Grower.fixed | {"criterion"}

    def _changed(self) -> dict[str, Any]:
        changed = super()._changed()
        if self.criterion == "friedman_mse":  # an older name of the default
            del changed["criterion"]
        return changed

    def _criterion(self, sample: Sample, weights: Floats | None, slots: int) -> "Criterion":
        from audit.methods.trees.squares import Squares

        weights = np.ones(len(sample.y)) if weights is None else weights
        return Squares.allocate(sample.y, weights, slots)


class CompiledTree(_Classifier):
    original = tree.DecisionTreeClassifier


class CompiledForest(_Classifier):
    original = ensemble.RandomForestClassifier
    splitter = "best"


class CompiledExtraTrees(_Classifier):
    original = ensemble.ExtraTreesClassifier
    splitter = "random"


class CompiledTreeRegressor(_Regressor):
    original = tree.DecisionTreeRegressor


class CompiledForestRegressor(_Regressor):
    original = ensemble.RandomForestRegressor
    splitter = "best"


class CompiledExtraTreesRegressor(_Regressor):
    original = ensemble.ExtraTreesRegressor
    splitter = "random"
