"""Values in a printed table of hyperparameters that the library never accepted."""

import re
from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from sklearn.utils._param_validation import HasMethods, Hidden, StrOptions, make_constraint

from audit.arithmetic.context import Context, place_of
from audit.arithmetic.hyperparameters import UNSET, bare, rows_of
from audit.findings.kind import FindingKind
from audit.learners.registry import step_class
from audit.learners.retired import RETIRED_VALUES
from audit.model.claim import Claim
from audit.model.result import Finding
from audit.text import plural

_SYNONYMS = {
    "rbf": ("radial", "gaussian"),
    "poly": ("quadratic", "cubic"),
    "entropy": ("information", "infogain", "deviance"),
    "sqrt": ("squareroot",),
    "none": ("all", "unlimited", "no"),
    "relu": ("rectifier", "rectified"),
    "logistic": ("sigmoid", "logsig"),
    "tanh": ("tansig", "hyperbolic"),
    "identity": ("linear", "purelin"),
    "sgd": ("backpropagation",),
    "constant": ("fixed",),
    "distance": ("inverse", "weighted"),
    "uniform": ("equal", "unweighted"),
    "log_loss": ("logistic", "crossentropy", "bernoulli"),
    "l1": ("lasso",),
    "l2": ("ridge",),
}
"""Other single words for an option."""


def invalid_parameters(claim: Claim) -> list[Finding]:
    """One finding for each setting."""
    if not (table := claim.hyperparameters):
        return []
    rules = getattr(step_class(table.step), "_parameter_constraints", {})
    refused: dict[str, dict[Any, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in rows_of(table):
        for setting, value in row.settings.items():
            if isinstance(rules.get(setting), list) and _never_valid(
                setting, value, rules[setting]
            ):
                refused[setting][value].append(row.number)
    findings = []
    for setting, places in refused.items():
        message = " ".join(_refusal(table.step, setting, *place) for place in places.items())
        question = Context(place_of(claim)).ask(f"{message} {INVALID_PARAMETER.question}")
        findings.append(
            replace(INVALID_PARAMETER, question=question).finding(
                f"{message} It takes {_takes(rules[setting])}.",
                subject=f"{table.step}.{setting}",
                claim=claim.id,
            )
        )
    return findings


def _refusal(step: str, setting: str, value: Any, rows: list[int]) -> str:
    places = f"{plural('row', len(rows))} {', '.join(map(str, rows))}"
    text = f"{step} does not accept '{value}' as {setting} ({places})"
    if value == 0:
        return f"{text}, so the 0 was read as standing for the default."
    return f"{text}, and no earlier version is known to have."


def _takes(rules: list[Any]) -> str:
    shown = (make_constraint(rule) for rule in rules if not isinstance(rule, Hidden))
    return " or ".join(
        f"one of {', '.join(sorted(c.options))}" if isinstance(c, StrOptions) else str(c)
        for c in shown
    )


def _never_valid(setting: str, value: Any, rules: list[Any]) -> bool:
    """Only a number or an option's name can be judged."""
    constraints = [make_constraint(rule) for rule in rules]
    retired = RETIRED_VALUES.get(setting, {})
    if isinstance(value, int | float):
        # Flags are often printed as 1 and 0, and searches print whole settings before rounding.
        forms = [value, float(value), round(value)] if abs(value) < 1e15 else [value]
        if value in (0, 1):
            forms.append(bool(value))
        accepted = any(c.is_satisfied_by(form) for c in constraints for form in forms)
        return not (accepted or value in retired)
    options = [option for c in constraints if isinstance(c, StrOptions) for option in c.options]
    takes_a_model = any(isinstance(c, HasMethods) for c in constraints)
    if not isinstance(value, str) or not options or takes_a_model or bare(value) in UNSET:
        return False
    if None in rules:
        options.append("none")
    return not _may_name(value, [*options, *(old for old in retired if isinstance(old, str))])


def _may_name(text: str, options: list[str]) -> bool:
    # Several words describe an option in the authors' own way, and 2^-5 is a formula.
    if not re.fullmatch(r"[A-Za-z_]+", text.strip()):
        return True
    word = bare(text)
    names = [bare(name) for option in options for name in (option, *_SYNONYMS.get(option, ()))]
    # A name of two letters would be found inside too many words.
    within = any(name.startswith(word) or (len(name) > 2 and name in word) for name in names)
    return within or bool(get_close_matches(word, names, cutoff=0.8))


INVALID_PARAMETER = FindingKind(
    code="invalid_parameter",
    title="A setting that the library would refuse",
    question="Could you share the settings as they were passed to the library?",
    detector=invalid_parameters,
)
