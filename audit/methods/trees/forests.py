"""The estimators whose trees grow apart from each other."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from audit.methods.stand_in import Sample, StandInClassifier, record
from audit.methods.trees.arrays import Floats, Settings, Training, Trees, Workspace


@dataclass(frozen=True)
class Voters:
    trees: Trees

    def predict_proba(self, X: NDArray[np.float32]) -> Floats:
        from audit.methods.trees.vote import vote

        return vote(self.trees, X)

    def predict(self, X: NDArray[np.float32]) -> NDArray[np.intp]:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    @property
    def feature_importances_(self) -> Floats:
        return self.trees.importances()


class CompiledForest(StandInClassifier):
    original = RandomForestClassifier
    fixed = frozenset(
        {
            "min_weight_fraction_leaf",
            "max_leaf_nodes",
            "min_impurity_decrease",
            "oob_score",
            "warm_start",
            "ccp_alpha",
            "max_samples",
            "monotonic_cst",
        }
    )

    def subset_predictor(
        self, X: ArrayLike, y: ArrayLike, X_test: ArrayLike
    ) -> Callable[[NDArray[np.intp]], NDArray[Any]] | None:
        """A function that fits on the given columns of `X` and predicts `X_test`.

        The data is checked and encoded once for all calls, which is most of the saving in a search
        over subsets. None when the fit would fall to scikit-learn's forest.
        """
        forest = clone(self)
        sample = forest._sample(X, y, None)
        if sample is None:
            return None
        record("compiled")
        data = Training.encode(sample.X, sample.y, forest._weights(sample))
        rows, every = forest._rows(X_test), np.arange(forest.n_features_in_)

        def predict(columns: NDArray[np.intp]) -> NDArray[Any]:
            # Indexing `every` refuses a column that doesn't exist: the kernels check no bounds.
            return np.asarray(forest.classes_[forest._grow(data, every[columns]).predict(rows)])

        return predict

    def _fit_compiled(self, sample: Sample) -> Voters | None:
        if sample.weights is not None and not self.bootstrap:
            return None
        data = Training.encode(sample.X, sample.y, self._weights(sample))
        return self._grow(data, np.arange(self.n_features_in_))

    def _weights(self, sample: Sample) -> Floats:
        weights = np.ones(len(sample.y))
        if sample.weights is not None:
            weights *= sample.weights
        y = self.classes_[sample.y]
        if isinstance(self.class_weight, dict | list):
            weights *= compute_sample_weight(self.class_weight, y)
        elif self.class_weight is not None and not self._balances_each_tree():
            weights *= compute_class_weight(
                "balanced", classes=self.classes_, y=y, sample_weight=weights
            )[sample.y]
        if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError("Weights must be finite and not negative, and not all zero.")
        return weights

    def _balances_each_tree(self) -> bool:
        return bool(self.bootstrap) and self.class_weight == "balanced_subsample"

    def _resolved(self, n_rows: int, n_columns: int) -> Settings:
        min_leaf = _count(self.min_samples_leaf, n_rows, math.ceil)
        if isinstance(self.max_features, str):
            max_features = int({"sqrt": math.sqrt, "log2": math.log2}[self.max_features](n_columns))
        else:
            max_features = _count(self.max_features or n_columns, n_columns, math.floor)
        return Settings(
            n_trees=int(self.n_estimators),
            entropy=self.criterion != "gini",
            max_depth=int(self.max_depth or n_rows),
            min_split=max(_count(self.min_samples_split, n_rows, math.ceil), 2 * min_leaf),
            min_leaf=min_leaf,
            max_features=max(1, max_features),
            bootstrap=bool(self.bootstrap),
            balance_each_tree=self._balances_each_tree(),
        )

    def _grow(self, data: Training, columns: NDArray[np.intp]) -> Voters:
        from audit.methods.trees.grow import grow_trees

        settings = self._resolved(len(data.labels), len(columns))
        trees, work = (
            Trees.allocate(data, settings),
            Workspace.allocate(data, columns, self._seed()),
        )
        trees.trim(grow_trees(data, settings, work, trees))
        return Voters(trees)


def _count(setting: float, whole: int, rounded: Callable[[float], int]) -> int:
    """scikit-learn reads an integer as a count and a float as a share."""
    return int(setting) if isinstance(setting, Integral) else rounded(setting * whole)
