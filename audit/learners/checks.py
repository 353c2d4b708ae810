"""Refuse, before any fitting, the named steps that could never be fitted."""

import math
from itertools import pairwise
from typing import Any

from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from audit.errors import InputError
from audit.learners.building import build
from audit.learners.named import Named
from audit.learners.registry import asks_for_frames
from audit.learners.settings import defaults
from audit.learners.steps import Step, Steps, nested_in, walk
from audit.methods.tool_defaults import WithToolDefaults

MAX_MEMBERS = 100_000
MAX_WEIGHTS = 100_000_000
MAX_CELLS = 500_000_000

_WEIGH_ROWS = ("AdaBoostClassifier", "RUSBoostClassifier")
_NARROWING = ("k", "n_components", "n_features_to_select", "max_features")
_LAYERS = ("filters_1", "filters_2", "dense_1", "dense_2")


def check_settings(step: Step) -> None:
    """The values that the estimator would refuse in `fit`."""
    for part in reversed(list(walk([step]))):
        try:
            estimator = build(part, 0)
            if isinstance(estimator, WithToolDefaults):
                estimator = estimator.estimator
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (TypeError, ValueError) as error:
            raise InputError(
                str(error).replace(".__init__()", ""), part.written or part.name
            ) from None
        boosted = estimator.estimator if part.name in _WEIGH_ROWS else None
        if boosted is not None and not has_fit_parameter(boosted, "sample_weight"):
            raise InputError(
                f"{part.name} weighs the rows, and its estimator takes no weights. Give it one "
                "step that does, and put any others before it.",
                part.name,
            )
        for nested in nested_in(part):
            check_order(nested)


def check_order(steps: Steps) -> None:
    for i, step in enumerate(steps[:-1]):
        if Named(step).role == "model":
            raise InputError(f"{step.name} passes no features on, so it must be the last step.", i)


def accepts_missing(steps: Steps) -> bool:
    """False only where a missing value is sure to reach a step that refuses it."""
    for step in steps:
        estimator = build(step, 0)
        unknown = asks_for_frames(step.name) or not hasattr(estimator, "__sklearn_tags__")
        if unknown or Named(step).imputes:
            return True
        if not (nested_in(step) or get_tags(estimator).input_tags.allow_nan):
            return False
    return True


def check_size(steps: Steps, rows: int, columns: int) -> None:
    """A slip of a few zeros would otherwise take days, or all the memory."""
    for step in steps:
        settings = {**defaults(step.name), **step.settings}
        for nested in nested_in(step):
            check_size(nested, rows, columns)
        _within(step, _whole(settings.get("n_estimators")), MAX_MEMBERS, "members")
        _within(step, _weights(settings, columns), MAX_WEIGHTS, "weights")
        columns = _columns_after(step, settings, columns)
        _within(step, rows * columns, MAX_CELLS, f"values, in {columns:,} columns")


def _within(step: Step, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(
            f"{step.name} would hold {size:,} {what}, past the limit of {limit:,}. "
            "Check its settings against the paper."
        )


def _whole(value: Any) -> int:
    return value if isinstance(value, int) else 0


def _weights(settings: dict[str, Any], columns: int) -> int:
    layers = settings.get("hidden_layer_sizes") or settings.get("layers")
    layers = layers or [settings.get(key) for key in _LAYERS]
    sizes = map(_whole, layers if isinstance(layers, list | tuple) else [layers])
    return sum(a * b for a, b in pairwise([columns, *filter(None, sizes)]))


def _columns_after(step: Step, settings: dict[str, Any], columns: int) -> int:
    """At the least, so that no method is refused for columns that it would have dropped."""
    if step.name == "PolynomialFeatures":
        degree = settings["degree"]
        degree = min(_whole(degree[-1] if isinstance(degree, list) else degree), 100)
        if settings["interaction_only"]:
            return sum(math.comb(columns, size) for size in range(degree + 1))
        return math.comb(columns + degree, degree)
    stated = [_whole(settings[key]) for key in _NARROWING if key in settings]
    if stated or Named(step).role in ("selector", "learned_features"):
        return max([1, *stated])
    return columns
