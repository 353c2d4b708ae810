"""The settings that every estimator of trees has, read as scikit-learn reads them."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

from audit.methods.trees.arrays import Limits

LACKING = frozenset(
    {
        "ccp_alpha",
        "max_leaf_nodes",
        "min_impurity_decrease",
        "min_weight_fraction_leaf",
        "monotonic_cst",
        "warm_start",
    }
)


def limits_of(estimator: Any, n_rows: int, n_columns: int) -> Limits:
    min_leaf = _count(estimator.min_samples_leaf, n_rows, math.ceil)
    if isinstance(estimator.max_features, str):
        max_features = {"sqrt": math.sqrt, "log2": math.log2}[estimator.max_features](n_columns)
    else:
        max_features = _count(estimator.max_features or n_columns, n_columns, math.floor)
    return Limits(
        max_depth=int(estimator.max_depth or n_rows),
        min_split=max(_count(estimator.min_samples_split, n_rows, math.ceil), 2 * min_leaf),
        min_leaf=min_leaf,
        max_features=max(1, int(max_features)),
    )


def _count(setting: float, whole: int, rounded: Callable[[float], int]) -> int:
    """scikit-learn reads an integer as a count and a float as a share."""
    return int(setting) if isinstance(setting, Integral) else rounded(setting * whole)
