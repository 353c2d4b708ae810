"""Steps that act on columns by name. Arrays carry no names, so each is told its positions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags

from audit.data.column import name_key
from audit.learners.chain import dense, fit_transform
from audit.learners.parts import parts_of
from audit.stats.arrays import Floats


class _ByName(TransformerMixin, BaseEstimator):
    columns: Sequence[str]
    positions: Sequence[int]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _chosen(self, X: Any) -> Floats:
        return dense(X)[:, list(self.positions)]


class KeepColumns(_ByName):
    def __init__(self, columns: Sequence[str] = (), positions: Sequence[int] = ()) -> None:
        self.columns = columns
        self.positions = positions

    def fit(self, X: Any, y: Any = None) -> Self:
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: Any) -> Floats:
        return self._chosen(X)

    def get_feature_names_out(self, input_features: Sequence[str]) -> list[str]:
        return [input_features[j] for j in self.positions]


class OnColumns(_ByName):
    """The other columns pass unchanged. Output of another width goes after them."""

    def __init__(
        self, estimator: Any = None, columns: Sequence[str] = (), positions: Sequence[int] = ()
    ) -> None:
        self.estimator = estimator
        self.columns = columns
        self.positions = positions

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        self.estimator_ = clone(self.estimator)
        return self._joined(dense(X), dense(fit_transform(self.estimator_, self._chosen(X), y)))

    def transform(self, X: Any) -> Floats:
        return self._joined(dense(X), dense(self.estimator_.transform(self._chosen(X))))

    def get_feature_names_out(self, input_features: Sequence[str]) -> list[str]:
        given = np.array([input_features], dtype=object)
        made = self.estimator_.get_feature_names_out(given[0, list(self.positions)])
        return list(self._joined(given, np.array([made], dtype=object))[0])

    def _joined(self, whole: NDArray[Any], part: NDArray[Any]) -> NDArray[Any]:
        if part.shape[1] != len(self.positions):
            return np.hstack([np.delete(whole, list(self.positions), axis=1), part])
        whole[:, list(self.positions)] = part
        return whole


def locate_columns(estimator: Any, names: Sequence[str] | None) -> None:
    """`names` are those of the columns that the estimator is about to be given."""
    for part in parts_of(estimator):
        if isinstance(part, _ByName):
            keys = [name_key(name) for name in names or ()]
            if lost := [name for name in part.columns if name_key(name) not in keys]:
                raise ValueError(
                    f"An earlier step removed the column '{lost[0]}', or mixed it with others. "
                    "Put the step that names it first."
                )
            wanted = set(map(name_key, part.columns))
            part.positions = [j for j, key in enumerate(keys) if key in wanted]
