"""The columns of a pandas frame, with the types that it declares."""

from typing import TYPE_CHECKING

import numpy as np

from audit.data.column import Column

if TYPE_CHECKING:
    import pandas as pd

_EXACT_BELOW = 2**53
"""As floats, longer ids would run together."""


def columns_of(frame: "pd.DataFrame") -> tuple[Column, ...]:
    """Numbers stay numbers, and durations are seconds. All else is labels, dates included."""
    return tuple(_column(str(name), values) for name, values in frame.items())


def _column(name: str, values: "pd.Series") -> Column:
    from pandas import PeriodDtype
    from pandas.api.types import infer_dtype

    kind = values.dtype.kind
    if kind == "m":
        return _column(name, values.dt.total_seconds())
    if isinstance(values.dtype, PeriodDtype):
        return _column(name, values.dt.start_time)
    if kind in "biuf" or (values.dtype == object and infer_dtype(values) == "decimal"):
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        if kind not in "iu" or not np.any(np.abs(numbers) >= _EXACT_BELOW):
            return Column(name, numbers, integer=kind in "iu" and not values.hasnans)
    codes, labels = values.astype(object).map(str, na_action="ignore").factorize(sort=True)
    return Column(name, np.where(codes < 0, np.nan, codes), tuple(labels))
