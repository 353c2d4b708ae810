"""Pull outlying values in, so that no test patient has to be dropped."""

from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

_FEW_VALUES = 10


class OutlierClipper(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Clip each column to Tukey's fences, `whisker` interquartile ranges beyond the quartiles.

    The fences, `lower_` and `upper_`, come from the training rows. A column of ten values or
    fewer is taken for codes and left alone, as is one whose quartiles coincide, which clipping
    would make constant. Missing values pass through.
    """

    _parameter_constraints: ClassVar = {"whisker": [Interval(Real, 0, None, closed="left")]}

    def __init__(self, whisker: float = 1.5) -> None:
        self.whisker = whisker

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self._validate_params()
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        fences = [self._fences(column[~np.isnan(column)]) for column in rows.T]
        self.lower_, self.upper_ = np.transpose(fences)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        rows: NDArray[np.float64] = validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False
        )
        return np.asarray(rows.clip(self.lower_, self.upper_))

    def _fences(self, values: NDArray[np.float64]) -> tuple[float, float]:
        if len(np.unique(values)) > _FEW_VALUES:
            first, third = np.quantile(values, [0.25, 0.75])
            if first < third:
                reach = self.whisker * (third - first)
                return first - reach, third + reach
        return -np.inf, np.inf

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
