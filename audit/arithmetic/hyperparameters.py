"""Printed tables of hyperparameters: values that were never valid, and rows that can't differ."""

import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sklearn.utils._param_validation import HasMethods, Hidden, StrOptions, make_constraint

from audit.arithmetic.solver.windows import rounded_or_truncated
from audit.errors import InputError, suggestion
from audit.learners.registry import step_class
from audit.model.claim import Claim, Hyperparameters
from audit.model.result import Finding
from audit.stats.metrics import METRICS, metric
from audit.stats.printed import Printed

_RETIRED_VALUES: dict[str, tuple[Any, ...]] = {
    "algorithm": ("SAMME.R", "auto", "full"),
    "class_weight": ("auto", "subsample"),
    "criterion": ("mse", "mae", "friedman_mse"),
    "gamma": ("auto_deprecated",),
    "loss": ("deviance", "log", "ls", "lad", "squared_loss", "l1", "l2"),
    "max_features": ("auto",),
    "metric": ("wminkowski", "kulsinski", "matching", "sokalmichener"),
    "min_samples_split": (1,),
    "solver": ("l-bfgs", "dense_cholesky"),
}
"""Values that earlier versions of scikit-learn accepted."""
_RETIRED_SETTINGS = (
    "algorithm", "base_estimator", "min_impurity_split", "multi_class", "normalize", "penalty",
    "presort",
)  # fmt: skip
_DEFAULT = ("", "default", "none", "null", "na", "n/a")
_IN_WORDS = {
    "radial": "rbf",
    "gaussian": "rbf",
    "informationgain": "entropy",
    "infogain": "entropy",
    "squareroot": "sqrt",
    "all": None,
    "sigmoid": "logistic",
    "inverse": "distance",
    "equal": "uniform",
    "lasso": "l1",
    "ridge": "l2",
}
"""How papers spell some options out."""

_SPEED_ONLY = ("leaf_size", "n_jobs", "verbose", "cache_size")
_IGNORED_BY_KERNEL = {
    "linear": ("gamma", "degree", "coef0"),
    "rbf": ("degree", "coef0"),
    "sigmoid": ("degree",),
}


@dataclass(frozen=True)
class _Row:
    number: int
    settings: Mapping[str, Any]
    scores: Mapping[str, Printed]


def invalid_parameters(claim: Claim) -> list[Finding]:
    if not (table := claim.hyperparameters):
        return []
    messages = [*_invalid_values(table), *ineffective_rows(table)]
    return [Finding(code="invalid_parameter", message=m, claim=claim.id) for m in messages]


def ineffective_rows(table: Hyperparameters) -> list[str]:
    """A sentence for each pair of rows that describe one model and score differently."""
    messages = []
    for a, b in combinations(_rows(table), 2):
        differing = [s for s in a.settings if _bare(a.settings[s]) != _bare(b.settings[s])]
        ignored = _SPEED_ONLY + _IGNORED_BY_KERNEL.get(_bare(a.settings.get("kernel")), ())
        apart = [m for m in a.scores if m in b.scores and _apart(a.scores[m], b.scores[m])]
        if differing and apart and all(setting in ignored for setting in differing):
            name = apart[0]
            messages.append(
                f"Rows {a.number} and {b.number} differ only in {' and '.join(differing)}, which "
                f"does not change this model, yet have {METRICS[name].label} "
                f"{a.scores[name].text} and {b.scores[name].text}. That is consistent with "
                "scoring them on different splits."
            )
    return messages


def _apart(a: Printed, b: Printed) -> bool:
    if a.unit == b.unit and not (a.bound or b.bound):
        return a.exact != b.exact
    return (rounded_or_truncated(a) & rounded_or_truncated(b)).empty


def _rows(table: Hyperparameters) -> list[_Row]:
    names = (*inspect.signature(step_class(table.step)).parameters, *_RETIRED_SETTINGS)
    by_bare_name = {_bare(name): name for name in names}
    settings, metrics = {}, {}
    for i, column in enumerate(table.columns):
        if name := by_bare_name.get(_bare(column)):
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
        _Row(
            number,
            {name: row[i] for name, i in settings.items()},
            {
                name: Printed.parse(str(row[i]))
                for name, i in metrics.items()
                if _bare(row[i]) not in _DEFAULT
            },
        )
        for number, row in enumerate(table.rows, start=1)
    ]


def _invalid_values(table: Hyperparameters) -> Iterator[str]:
    rules = getattr(step_class(table.step), "_parameter_constraints", {})
    places: dict[tuple[str, str], list[str]] = {}
    for row in _rows(table):
        for setting, value in row.settings.items():
            if isinstance(rules.get(setting), list) and _never_valid(
                setting, value, rules[setting]
            ):
                places.setdefault((setting, str(value)), []).append(str(row.number))
    for (setting, value), numbers in places.items():
        shown = (make_constraint(rule) for rule in rules[setting] if not isinstance(rule, Hidden))
        takes = (
            f"one of {', '.join(sorted(c.options))}" if isinstance(c, StrOptions) else str(c)
            for c in shown
        )
        yield (
            f"{table.step} does not accept '{value}' as {setting} (row{'s' * (len(numbers) > 1)} "
            f"{', '.join(numbers)}), and no earlier version is known to have. It takes "
            f"{' or '.join(takes)}."
        )


def _never_valid(setting: str, value: Any, rules: list[Any]) -> bool:
    """Only a number or an option's name can be judged; a 0 plausibly stands for the default."""
    constraints = [make_constraint(rule) for rule in rules]
    retired = _RETIRED_VALUES.get(setting, ())
    if isinstance(value, int | float):
        forms = (value, float(value), int(value) if float(value).is_integer() else value)
        accepted = any(c.is_satisfied_by(form) for c in constraints for form in forms)
        # Flags are often printed as 1 and 0.
        as_flag = value == 1 and "boolean" in rules
        return not (accepted or as_flag or value == 0 or value in retired)
    options = [option for c in constraints if isinstance(c, StrOptions) for option in c.options]
    takes_a_model = any(isinstance(c, HasMethods) for c in constraints)
    if not isinstance(value, str) or not options or takes_a_model or _bare(value) in _DEFAULT:
        return False
    text = _bare(value)
    meanings = [text, *(_bare(option) for words, option in _IN_WORDS.items() if words in text)]
    if None in rules:
        options.append("none")
    is_named = any(_bare(o) in meaning for o in (*options, *retired) for meaning in meanings)
    # Text with digits may be a range or a formula, such as 2^-5.
    return not (is_named or re.search(r"\d", text))


def _bare(value: Any) -> str:
    """Text without case, spaces and joining marks; a number keeps its sign."""
    if isinstance(value, int | float):
        return str(float(value))
    return re.sub(r"[\s_–-]", "", str(value).casefold())
