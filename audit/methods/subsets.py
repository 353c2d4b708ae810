"""What every search for the best subset of features shares."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, check_random_state, get_tags
from sklearn.utils._param_validation import HasMethods
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from audit.methods.squirrel import Floats
from audit.methods.trees import CompiledForest

Cost = Callable[[Floats], float]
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


class SubsetSearch(SelectorMixin, BaseEstimator):
    """Searches the unit cube, where a point selects the features that are above one half.

    Of two equally accurate subsets the smaller wins. All subsets meet the same folds and the same
    seed. After `fit`, `scores_` maps each subset tried to its accuracy, and `best_score_` is the
    winner's: the best of many, and so no estimate of accuracy on new rows.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimator": [HasMethods(["fit", "predict"]), None],
        "cv": ["cv_object"],
        "random_state": ["random_state"],
    }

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

        subset = _subset(self._search(cost, np.random.default_rng(seed)))
        self.support_ = np.isin(np.arange(self.n_features_in_), subset)
        self.scores_, self.best_score_ = accuracy.scores, accuracy(subset)
        return self

    def _search(self, cost: Cost, rng: np.random.Generator) -> Floats:
        """The point of the least cost that it finds."""
        raise NotImplementedError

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
