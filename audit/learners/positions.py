"""Whether a user's model may count on where its columns stand."""

import inspect
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from audit.learners.parts import is_estimator, values_in

_LIBRARIES = {"sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "numpy", "scipy", "audit"}
_ABOUT_COLUMNS = (
    "categorical_features", "categorical_feature", "cat_features", "text_features",
    "embedding_features", "ignored_features",
    "discrete_features", "monotonic_cst", "monotone_constraints", "interaction_cst",
    "interaction_constraints",
)  # fmt: skip


def may_pick_by_position(estimator: Any) -> bool:
    """Whether taking a column away could silently hand it other ones."""
    return any(map(_may_pick, values_in(estimator)))


def _may_pick(value: Any) -> bool:
    if isinstance(value, partial):
        return _may_pick(value.func) or _names_places(value.keywords)
    if inspect.isfunction(value):
        return _is_foreign(value)
    if not is_estimator(value):
        return False
    picked = [entry[2] for entry in getattr(value, "transformers", ())]
    return (
        any(map(_holds_places, picked))
        or _names_places(value.get_params(deep=False))
        or (hasattr(value, "transform") and _is_foreign(type(value)))
    )


def _is_foreign(code: Any) -> bool:
    """No setting shows what a user's own code does with the columns."""
    return str(code.__module__).split(".")[0] not in _LIBRARIES


def _names_places(settings: dict[str, Any]) -> bool:
    return any(_holds_places(settings.get(name)) for name in _ABOUT_COLUMNS)


def _holds_places(columns: Any) -> bool:
    if isinstance(columns, Iterable) and not isinstance(columns, str):
        return any(map(_holds_places, columns))
    return isinstance(columns, int | np.integer | np.bool_ | slice)
