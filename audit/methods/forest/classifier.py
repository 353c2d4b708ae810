"""The scikit-learn estimator around the kernels."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import Tags, check_random_state
from sklearn.utils._param_validation import validate_parameter_constraints
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    _check_sample_weight,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from audit.methods.forest.arrays import Floats, Settings, Training, Trees, Workspace
from audit.methods.forest.mode import record, reference_forced

# The kernels have these settings at their default values only.
_FIXED = frozenset(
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
_ACCEPTED = {"dtype": np.float32, "accept_sparse": "csr", "ensure_all_finite": "allow-nan"}


class CompiledForest(ClassifierMixin, BaseEstimator):
    """`RandomForestClassifier`'s algorithm and parameters on compiled kernels.

    Its random numbers differ from scikit-learn's, so the two agree in distribution and not tree
    for tree. It runs on one thread and prints nothing, whatever `n_jobs` and `verbose` say.

    scikit-learn's own forest is fitted instead, and kept as `forest_`, when `reference` is set,
    when the training data is sparse or has missing values or several targets, for sample weights
    without the bootstrap, and when any of these leaves its default: `min_weight_fraction_leaf`,
    `max_leaf_nodes`, `min_impurity_decrease`, `oob_score`, `warm_start`, `ccp_alpha`,
    `max_samples`, `monotonic_cst`.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **RandomForestClassifier._parameter_constraints,
        "reference": ["boolean"],
    }
    forest_: Trees | RandomForestClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: str | float | None = "sqrt",
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float = 0.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        verbose: int = 0,
        warm_start: bool = False,
        class_weight: str | dict[Any, float] | list[dict[Any, float]] | None = None,
        ccp_alpha: float = 0.0,
        max_samples: float | None = None,
        monotonic_cst: ArrayLike | None = None,
        reference: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.max_leaf_nodes = max_leaf_nodes
        self.min_impurity_decrease = min_impurity_decrease
        self.bootstrap = bootstrap
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose
        self.warm_start = warm_start
        self.class_weight = class_weight
        self.ccp_alpha = ccp_alpha
        self.max_samples = max_samples
        self.monotonic_cst = monotonic_cst
        self.reference = reference

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        # Trees must not outlive a failed refit, which may have changed the number of columns.
        earlier = self.__dict__.pop("forest_", None)
        data = self._prepare(X, y, sample_weight)
        if data is None:
            self._fit_reference(X, y, sample_weight, earlier)
        else:
            self.forest_ = self._grow(data, np.arange(self.n_features_in_))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        shares: Floats
        if isinstance(self.forest_, Trees):
            from audit.methods.forest.vote import vote

            shares = vote(self.forest_, self._rows(X))
        else:
            shares = self.forest_.predict_proba(X)
        return shares

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        if isinstance(self.forest_, Trees):
            return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])
        return np.asarray(self.forest_.predict(X))

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the fall in impurity."""
        check_is_fitted(self)
        if isinstance(self.forest_, Trees):
            return self.forest_.importances()
        return np.asarray(self.forest_.feature_importances_)

    def subset_predictor(
        self, X: ArrayLike, y: ArrayLike, X_test: ArrayLike
    ) -> Callable[[NDArray[np.intp]], NDArray[Any]] | None:
        """A function that fits on the given columns of `X` and predicts `X_test`.

        The data is checked and encoded once for all calls, which is most of the saving in a search
        over subsets. None when the fit would fall to scikit-learn's forest.
        """
        forest = clone(self)
        data = forest._prepare(X, y, None)
        if data is None:
            return None
        from audit.methods.forest.vote import vote

        rows, every = forest._rows(X_test), np.arange(forest.n_features_in_)

        def predict(columns: NDArray[np.intp]) -> NDArray[Any]:
            # Indexing `every` refuses a column that doesn't exist: the kernels check no bounds.
            trees = forest._grow(data, every[columns])
            return np.asarray(forest.classes_[vote(trees, rows).argmax(axis=1)])

        return predict

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "forest_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        return tags

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> Training | None:
        """Check the parameters and the data; encode the data if the kernels can take both."""
        # Checking all twenty parameters would take a twentieth of a small fit.
        changed = {
            name: value
            for name, default in _DEFAULTS.items()
            if type(value := getattr(self, name)) is not type(default) or value != default
        }
        validate_parameter_constraints(self._parameter_constraints, changed, type(self).__name__)
        if _is_plain(X) and _are_plain_labels(y, len(X)):
            X, self.n_features_in_ = X.astype(np.float32), X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
        else:
            X, y = validate_data(self, X, y, multi_output=True, **_ACCEPTED)
            check_classification_targets(y)
        if (
            self.reference
            or reference_forced()
            or any(np.any(changed[name] != _DEFAULTS[name]) for name in _FIXED & changed.keys())
            or (sample_weight is not None and not self.bootstrap)
            or issparse(X)
            or y.shape[1:] not in ((), (1,))
            or np.isnan(X).any()
        ):
            return None
        record("compiled")
        y = column_or_1d(y, warn=True) if y.ndim > 1 else y
        self.classes_, labels = np.unique(y, return_inverse=True)
        return Training.encode(X, labels, self._weights(X, y, labels, sample_weight))

    def _weights(self, X: Any, y: Any, labels: NDArray[np.intp], sample_weight: Any) -> Floats:
        weights = np.ones(len(y))
        if sample_weight is not None:
            weights *= _check_sample_weight(sample_weight, X, ensure_non_negative=True)
        if isinstance(self.class_weight, dict | list):
            weights *= compute_sample_weight(self.class_weight, y)
        elif self.class_weight is not None and not self._balances_each_tree():
            weights *= compute_class_weight(
                "balanced", classes=self.classes_, y=y, sample_weight=weights
            )[labels]
        if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError("Weights must be finite and not negative, and not all zero.")
        return weights

    def _balances_each_tree(self) -> bool:
        return bool(self.bootstrap) and self.class_weight == "balanced_subsample"

    def _settings(self, n_rows: int, n_columns: int) -> Settings:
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

    def _grow(self, data: Training, columns: NDArray[np.intp]) -> Trees:
        from audit.methods.forest.grow import grow_trees

        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**32, dtype=np.uint32)
        settings = self._settings(len(data.labels), len(columns))
        trees, work = Trees.allocate(data, settings), Workspace.allocate(data, columns, int(seed))
        trees.trim(grow_trees(data, settings, work, trees))
        return trees

    def _fit_reference(self, X: Any, y: Any, sample_weight: Any, earlier: Any) -> None:
        record("scikit-learn")
        parameters = self.get_params()
        del parameters["reference"]
        warm = self.warm_start and isinstance(earlier, RandomForestClassifier)
        forest = earlier if warm else RandomForestClassifier()
        self.forest_ = forest.set_params(**parameters).fit(X, y, sample_weight)
        self.classes_ = forest.classes_

    def _rows(self, X: Any) -> NDArray[np.float32]:
        named = hasattr(self, "feature_names_in_")
        if named or not _is_plain(X) or X.shape[1] != self.n_features_in_:
            X = validate_data(self, X, reset=False, **_ACCEPTED)
        return np.array(X.toarray() if issparse(X) else X, np.float32, order="C")


_DEFAULTS = CompiledForest().get_params()


def _is_plain(X: Any) -> bool:
    """Whether `X` is sure to pass scikit-learn's checks, which take as long as a small fit."""
    return (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size > 0
        and X.dtype.kind == "f"
        and bool(np.abs(X).max() <= np.finfo(np.float32).max)
    )


def _are_plain_labels(y: Any, n_rows: int) -> bool:
    return type(y) is np.ndarray and y.shape == (n_rows,) and y.dtype.kind in "biu"


def _count(setting: float, whole: int, rounded: Callable[[float], int]) -> int:
    """scikit-learn reads an integer as a count and a float as a share."""
    return int(setting) if isinstance(setting, Integral) else rounded(setting * whole)
