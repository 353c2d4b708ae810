"""Wrapper feature selection by squirrel search."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils._param_validation import HasMethods, Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from audit.methods.squirrel import MIN_POPULATION, Floats, Improvements, minimise
from audit.methods.trees import CompiledForest

Indices = NDArray[np.intp]


class SubsetAccuracy:
    """A classifier's cross-validated accuracy on subsets of columns, each computed once."""

    def __init__(self, classifier: Any, X: Floats, y: NDArray[Any], cv: Any) -> None:
        folds = list(check_cv(cv, y, classifier=True).split(X, y))
        self._truth = np.concatenate([y[test] for _, test in folds])
        self._predictors = [
            _predictor(classifier, X[train], y[train], X[test]) for train, test in folds
        ]
        self.scores: dict[tuple[int, ...], float] = {}

    def __call__(self, subset: tuple[int, ...]) -> float:
        if subset not in self.scores:
            columns = np.array(subset)
            predicted = np.concatenate([predict(columns) for predict in self._predictors])
            self.scores[subset] = float(np.mean(predicted == self._truth))
        return self.scores[subset]


def _predictor(
    classifier: Any, X: Floats, y: NDArray[Any], X_test: Floats
) -> Callable[[Indices], NDArray[Any]]:
    if isinstance(classifier, CompiledForest) and (
        compiled := classifier.subset_predictor(X, y, X_test)
    ):
        return compiled
    return lambda columns: clone(classifier).fit(X[:, columns], y).predict(X_test[:, columns])


class SquirrelSelector(SelectorMixin, BaseEstimator):
    """Keep the features on which `estimator` (by default a forest) cross-validates best.

    A squirrel is a point in the unit cube and selects the features whose coordinate is above one
    half. Of two equally accurate subsets the smaller wins. All subsets meet the same folds and
    the same seed. See `Improvements` for the four switches.

    After `fit`, `scores_` maps each subset tried to its accuracy, and `best_score_` is the
    winner's: the best of many, and so no estimate of accuracy on new rows.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimator": [HasMethods(["fit", "predict"]), None],
        "population": [Interval(Integral, MIN_POPULATION, None, closed="left")],
        "iterations": [Interval(Integral, 1, None, closed="left")],
        "cv": ["cv_object"],
        "adaptive_predator": ["boolean"],
        "cloud_positions": ["boolean"],
        "greedy_selection": ["boolean"],
        "dimension_search": ["boolean"],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        estimator: Any = None,
        *,
        population: int = 180,
        iterations: int = 20,
        cv: Any = 3,
        adaptive_predator: bool = True,
        cloud_positions: bool = True,
        greedy_selection: bool = True,
        dimension_search: bool = True,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.estimator = estimator
        self.population = population
        self.iterations = iterations
        self.cv = cv
        self.adaptive_predator = adaptive_predator
        self.cloud_positions = cloud_positions
        self.greedy_selection = greedy_selection
        self.dimension_search = dimension_search
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        rows, labels = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        accuracy = SubsetAccuracy(self._classifier(seed), rows, labels, self.cv)

        def cost(position: Floats) -> float:
            subset = _subset(position)
            # The size term is far below one row's worth of accuracy, so it only breaks ties.
            return 1e-10 * len(subset) / len(position) - accuracy(subset)

        best = minimise(
            cost,
            np.zeros(self.n_features_in_),
            np.ones(self.n_features_in_),
            population=self.population,
            iterations=self.iterations,
            rng=np.random.default_rng(seed),
            improvements=Improvements(
                adaptive_predator=self.adaptive_predator,
                cloud_positions=self.cloud_positions,
                greedy_selection=self.greedy_selection,
                dimension_search=self.dimension_search,
            ),
        )
        subset = _subset(best.position)
        self.support_ = np.isin(np.arange(self.n_features_in_), subset)
        self.scores_, self.best_score_ = accuracy.scores, accuracy(subset)
        return self

    def reduced(self) -> dict[str, Any]:
        """The parameters of a search about a tenth as large."""
        return {
            "population": max(MIN_POPULATION, self.population // 12),
            "iterations": max(1, self.iterations // 4),
        }

    def planned_fits(self) -> int:
        """Roughly how many classifiers `fit` trains, on a dozen or so features.

        The squirrels gather within a few iterations, so each finds fewer than two new subsets.
        """
        return 5 * self.population // 3 * int(check_cv(self.cv).get_n_splits())

    def _classifier(self, seed: int) -> Any:
        classifier = CompiledForest() if self.estimator is None else clone(self.estimator)
        unseeded = [
            name
            for name, value in classifier.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        return classifier.set_params(**dict.fromkeys(unseeded, seed))

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = (
            self.estimator is None or get_tags(self.estimator).input_tags.allow_nan
        )
        return tags


def _subset(position: Floats) -> tuple[int, ...]:
    """The features above one half; failing any, the highest, since a classifier needs one."""
    return tuple(np.flatnonzero(position > 0.5).tolist()) or (int(position.argmax()),)
