"""The columns of a pandas frame, with the types that it declares."""

from typing import TYPE_CHECKING

import numpy as np

from audit.data.column import Column

if TYPE_CHECKING:
    import pandas as pd


def columns_of(frame: "pd.DataFrame") -> tuple[Column, ...]:
    """Numbers stay numbers. Anything else is held as labels, dates included."""
    return tuple(_column(str(name), values) for name, values in frame.items())


def _column(name: str, values: "pd.Series") -> Column:
    from pandas.api.types import infer_dtype

    if values.dtype.kind in "biuf" or (values.dtype == object and infer_dtype(values) == "decimal"):
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        return Column(name, numbers, integer=values.dtype.kind in "iu" and not values.hasnans)
    codes, labels = values.astype(object).map(str, na_action="ignore").factorize(sort=True)
    return Column(name, np.where(codes < 0, np.nan, codes), tuple(labels))
