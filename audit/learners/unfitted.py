"""A copy of a user's model in which no part has seen any rows."""

import dis
import inspect
from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import Any

from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit

from audit.errors import InputError
from audit.learners.parts import is_estimator, library_of, parts_of, values_in


def unfitted(estimator: Any) -> Any:
    try:
        estimator = clone(_clonable(estimator))
    except (TypeError, RuntimeError, AttributeError) as error:
        raise InputError(
            f"The model can't be cloned, so it can't be fitted afresh in each fold. Its __init__ "
            f"must store each argument unchanged, under its own name. {error}"
        ) from None
    _refuse_what_has_seen_data(estimator)
    return estimator


def _clonable(value: Any) -> Any:
    """CatBoost copies a list such as `cat_features`, which `clone` forbids. A tuple is let be."""
    if not any(library_of(part) == "catboost" for part in parts_of(value)):
        return value
    if isinstance(value, list | tuple):
        return type(value)(map(_clonable, value))
    if isinstance(value, dict):
        return {key: _clonable(item) for key, item in value.items()}
    settings = value.get_params(deep=False)
    if library_of(value) == "catboost":
        return type(value)(**{k: tuple(v) if type(v) is list else v for k, v in settings.items()})
    holder = copy(value)
    vars(holder).update(_clonable(settings))
    return holder


def _refuse_what_has_seen_data(estimator: Any) -> None:
    """Cloning has reset every ordinary part, so one that is still fitted would stay so."""
    for value in values_in(estimator):
        held = (part for each in _held_by(value) if is_estimator(each) for part in parts_of(each))
        for part in filter(is_estimator, (value, *held)):
            settings = part.get_params(deep=False)
            cv = settings.get("cv")
            frozen = type(part).__name__ == "FrozenEstimator" or settings.get("prefit") is True
            if frozen or _is_fitted(part) or (isinstance(cv, str) and cv == "prefit"):
                raise InputError(
                    f"{type(part).__name__} is already fitted, and may have seen the test rows. "
                    "Pass it unfitted, as a step, so that each fold fits its own."
                )
            if isinstance(cv, list | tuple | PredefinedSplit):
                raise InputError(
                    f"The cv of {type(part).__name__} lists rows of the whole table, and each fold "
                    "has only some of them. Give a number of folds, or a splitter."
                )


def _held_by(function: Any) -> Iterator[Any]:
    """The objects that a function brings along, as `lambda X: scaler.transform(X)` does."""
    if inspect.ismethod(function):
        yield function.__self__
    elif isinstance(function, partial):
        yield from (*_held_by(function.func), *function.args, *function.keywords.values())
    elif inspect.isfunction(function):
        held = inspect.getclosurevars(function)
        yield from (*held.nonlocals.values(), *(function.__defaults__ or ()))
        # `held.globals` also has any global that is named like an attribute, as in `X.model`.
        used = {op.argval for op in dis.get_instructions(function) if op.opname == "LOAD_GLOBAL"}
        yield from (value for name, value in held.globals.items() if name in used)


def _is_fitted(part: Any) -> bool:
    learned = vars(part).keys() & {"classes_", "vocabulary_", "best_params_"}
    return bool(learned or getattr(part, "n_features_in_", 0))
