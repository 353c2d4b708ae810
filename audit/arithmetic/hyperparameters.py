"""Printed tables of hyperparameters: their rows, and rows that should not score differently."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from audit.arithmetic.solver.windows import rounded_or_truncated
from audit.errors import InputError, suggestion
from audit.learners.registry import step_class
from audit.learners.retired import RETIRED_SETTINGS
from audit.model.claim import Hyperparameters
from audit.stats.metrics import METRICS, metric
from audit.stats.printed import Printed
from audit.text import listing

UNSET = ("", "default", "none", "null", "na", "n/a")
_SPEED_ONLY = ("n_jobs", "verbose", "cache_size")
_IGNORED_BY_KERNEL = {
    "linear": ("gamma", "degree", "coef0"),
    "rbf": ("degree", "coef0"),
    "sigmoid": ("degree",),
}
_MOVED_BY_TIES = 0.05
"""`leaf_size` decides which of equally near neighbours count, and that can be worth points."""


@dataclass(frozen=True)
class Row:
    number: int
    settings: Mapping[str, Any]
    scores: Mapping[str, Printed]


def ineffective_rows(table: Hyperparameters) -> list[str]:
    """A sentence for each pair of rows that describe one model and score differently."""
    messages = []
    for a, b in combinations(rows_of(table), 2):
        differing = [s for s in a.settings if bare(a.settings[s]) != bare(b.settings[s])]
        ignored = _SPEED_ONLY + _IGNORED_BY_KERNEL.get(bare(a.settings.get("kernel")), ())
        if not differing or not set(differing) <= {*ignored, "leaf_size"}:
            continue
        apart = [m for m in a.scores if m in b.scores and _apart(a.scores[m], b.scores[m])]
        effect = "does not change this model"
        if "leaf_size" in differing:
            effect = "changes only how ties are broken"
            apart = [m for m in apart if _far_apart(a.scores[m], b.scores[m])]
        if apart:
            name = apart[0]
            messages.append(
                f"Rows {a.number} and {b.number} differ only in {listing(differing)}, which "
                f"{effect}, yet have {METRICS[name].label} {a.scores[name].text} and "
                f"{b.scores[name].text}. That is consistent with different splits or seeds."
            )
    return messages


def _far_apart(a: Printed, b: Printed) -> bool:
    # A table may give 82 for 82%.
    scale = 100 if max(a.exact, b.exact) > 1 else 1
    return abs(a.exact - b.exact) / scale > _MOVED_BY_TIES


def _apart(a: Printed, b: Printed) -> bool:
    if a.unit == b.unit and not (a.bound or b.bound):
        return a.exact != b.exact
    return (rounded_or_truncated(a) & rounded_or_truncated(b)).empty


def rows_of(table: Hyperparameters) -> list[Row]:
    names = (*inspect.signature(step_class(table.step)).parameters, *RETIRED_SETTINGS)
    by_bare_name = {bare(name): name for name in names}
    settings, metrics = {}, {}
    for i, column in enumerate(table.columns):
        if name := by_bare_name.get(bare(column)):
            settings[name] = i
            continue
        try:
            metrics[metric(column).name] = i
        except InputError:
            # Boosting libraries take most of their settings as keyword arguments.
            if "kwargs" not in names:
                raise InputError(
                    f"The column '{column}' is neither a setting of {table.step} nor a metric. "
                    f"{suggestion(column, (*names, *METRICS))}"
                ) from None
            settings[column] = i
    return [
        Row(
            number,
            {name: row[i] for name, i in settings.items()},
            {
                name: Printed.parse(str(row[i]))
                for name, i in metrics.items()
                if bare(row[i]) not in UNSET
            },
        )
        for number, row in enumerate(table.rows, start=1)
    ]


def bare(value: Any) -> str:
    """Text without case, spaces and joining marks; a number keeps its sign."""
    if isinstance(value, int | float):
        return str(float(value))
    return re.sub(r"[\s_–-]", "", str(value).casefold())
