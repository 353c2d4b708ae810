"""The log transform."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from audit.stats.arrays import Floats


class LogTransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """log(x + `offset`), so log(1 + x) by default. Missing values pass through.

    A column for which that is undefined in a training row is shifted to start at log(1). A new
    value that has no logarithm is taken for the least in training.
    """

    _parameter_constraints: ClassVar = {"offset": [Interval(Real, 0, None, closed="left")]}

    def __init__(self, offset: float = 1) -> None:
        self.offset = offset

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        self.least_ = np.nan_to_num(np.fmin.reduce(rows))
        self.shift_ = np.where(self.least_ + self.offset > 0, self.offset, 1 - self.least_)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return np.asarray(
            np.log(np.where(rows + self.shift_ <= 0, self.least_, rows) + self.shift_)
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
