"""The hybrid random forest with a linear model (Mohan, Thirumalai and Srivastava 2019)."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import check_cv
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from audit.methods.small_logistic import SmallLogistic
from audit.methods.trees import CompiledForest

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A tie goes to the earlier model: the steadier its features on few rows, the earlier it stands.
MODELS = ("linear", "forest", "tree")


@dataclass(frozen=True)
class Part:
    """One leaf of the partition and the hybrid that predicts the rows in it."""

    leaf: int
    best: str
    features: Indices
    forest: CompiledForest
    linear: SmallLogistic

    def predict_proba(self, X: Floats) -> Floats:
        X = X[:, self.features]
        return np.asarray((self.forest.predict_proba(X) + self.linear.predict_proba(X)) / 2)


class HRFLMClassifier(ClassifierMixin, BaseEstimator):
    """A forest and a linear model, on features chosen for each part of the data.

    1. An entropy tree cuts the rows into at most `n_parts` parts.
    2. Within each part, cross-validation compares a tree, a forest and a logistic regression.
    3. The part's features are those that its best model ranks at or above its mean importance,
       and those that the partition tested on the way to it.
    4. The part's rows are predicted by the mean probability of a forest and a logistic regression
       on these features. Both learn from all training rows, since a part may hold only a handful,
       or a single class.

    `validation_scores_` maps "tree", "forest" and "linear" to step 2's accuracy in each of
    `parts_` (NaN where `cv` tests none of a part's rows). The partition has seen those rows'
    labels, so these compare the models but overstate their accuracy on new rows.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_parts": [Interval(Integral, 2, None, closed="left")],
        "n_estimators": [Interval(Integral, 1, None, closed="left")],
        "cv": ["cv_object"],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        n_parts: int = 8,
        *,
        n_estimators: int = 100,
        cv: Any = 3,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_parts = n_parts
        self.n_estimators = n_estimators
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self._validate_params()
        rows, target = validate_data(self, X, y)
        check_classification_targets(target)
        folds = list(check_cv(self.cv, target, classifier=True).split(rows, target))
        self.classes_, labels = np.unique(target, return_inverse=True)
        self._seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        self.partition_ = self._model("tree").set_params(max_leaf_nodes=self.n_parts)
        leaves = self.partition_.fit(rows, labels).apply(rows)

        self.parts_: list[Part] = []
        scores = []
        for leaf in np.unique(leaves):
            inside = leaves == leaf
            scores.append([self._accuracy(name, rows, labels, inside, folds) for name in MODELS])
            best = MODELS[np.argmax(scores[-1])]
            features = self._features(best, rows[inside], labels[inside])
            forest, linear = (
                self._model(name).fit(rows[:, features], labels) for name in ("forest", "linear")
            )
            self.parts_.append(Part(int(leaf), best, features, forest, linear))
        self.validation_scores_ = dict(zip(MODELS, np.transpose(scores), strict=True))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False)
        leaves = self.partition_.apply(rows)
        shares = np.empty((len(rows), len(self.classes_)))
        for part in self.parts_:
            if (inside := leaves == part.leaf).any():
                shares[inside] = part.predict_proba(rows[inside])
        return shares

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _model(self, name: str) -> Any:
        if name == "tree":
            return DecisionTreeClassifier(criterion="entropy", random_state=self._seed)
        if name == "forest":
            return CompiledForest(self.n_estimators, random_state=self._seed)
        return SmallLogistic()

    def _accuracy(
        self, name: str, X: Floats, y: Indices, inside: Mask, folds: list[tuple[Indices, Indices]]
    ) -> float:
        """A model's accuracy within one part, pooled over the folds."""
        right: list[bool] = []
        for train, test in folds:
            own, tested = train[inside[train]], test[inside[test]]
            if len(tested) == 0:
                continue
            if len(np.unique(y[own])) > 1:
                predicted = self._model(name).fit(X[own], y[own]).predict(X[tested])
            else:
                predicted = np.bincount(y[own if len(own) else train]).argmax()
            right.extend(predicted == y[tested])
        return float(np.mean(right)) if right else np.nan

    def _features(self, best: str, X: Floats, y: Indices) -> Indices:
        """The features for the part that holds these rows."""
        branches = self.partition_.decision_path(X[:1]).indices[:-1]
        chosen = np.isin(np.arange(X.shape[1]), self.partition_.tree_.feature[branches])
        if len(np.unique(y)) > 1:
            model = self._model(best).fit(X, y)
            importance = (
                np.abs(model.coef_).sum(axis=0) if best == "linear" else model.feature_importances_
            )
            chosen |= importance >= importance.mean()
        return np.flatnonzero(chosen) if chosen.any() else np.arange(X.shape[1])
