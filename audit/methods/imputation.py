"""Fill gaps by interpolation, without looking at neighbouring rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]

_KNOTS = 10
_NO_CORRELATION = 1e-12


@dataclass(frozen=True)
class Curve:
    """A column's mean, `heights`, where its `guide` column is near each of the `knots`."""

    guide: int
    knots: Floats
    heights: Floats


class InterpolationImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Interpolate each column linearly along the column most correlated with it.

    Interpolating down a table would fill a patient's gap from whoever is listed next, test
    patients included. Here the curve joins the training rows' means in each tenth of the guide
    column, and is flat beyond its ends. Where the guide is missing too, the training mean is
    used; a column with no training value is filled with 0.
    """

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        by_mean = SimpleImputer(keep_empty_features=True).fit(rows)
        # Filling with means weakens a correlation that rests on few rows, as it should.
        standard = np.asarray(StandardScaler().fit_transform(by_mean.transform(rows)))
        strength = np.abs(standard.T @ standard) / len(rows)
        np.fill_diagonal(strength, 0)
        self.means_ = by_mean.statistics_
        self.curves_ = {
            column: _curve(rows, column, int(guide))
            for column, guide in enumerate(strength.argmax(axis=1))
            if strength[column, guide] > _NO_CORRELATION
        }
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        missing = np.isnan(rows)
        filled: Floats = np.where(missing, self.means_, rows)
        for column, curve in self.curves_.items():
            gaps = missing[:, column] & ~missing[:, curve.guide]
            filled[gaps, column] = np.interp(rows[gaps, curve.guide], curve.knots, curve.heights)
        return filled

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _curve(rows: Floats, column: int, guide: int) -> Curve:
    pairs = rows[:, [guide, column]]
    along, values = pairs[~np.isnan(pairs).any(axis=1)].T
    edges = np.unique(along)
    if len(edges) > _KNOTS:
        edges = np.quantile(along, np.arange(1, _KNOTS) / _KNOTS)
    _, bins, sizes = np.unique(edges.searchsorted(along), return_inverse=True, return_counts=True)
    return Curve(guide, np.bincount(bins, along) / sizes, np.bincount(bins, values) / sizes)
