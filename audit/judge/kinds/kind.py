"""Everything that depends on a claim's kind, as one record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from audit.data.table import Table
from audit.engine.designs import Design
from audit.engine.plan import Plan
from audit.engine.recipe import Recipe
from audit.engine.study import Case
from audit.errors import InputError
from audit.findings import DataChecks
from audit.judge.judgement import Judgement
from audit.model.claim import Claim
from audit.model.result import ArithmeticResult
from audit.stats.metrics import Metric

Judge: TypeAlias = Callable[[Case, Design], Plan[Judgement]]


@dataclass(frozen=True)
class Conclusion:
    """On a claim that needs no re-run."""

    holds: bool | None
    reason: str


def _nothing(*_: object) -> None:
    return None


def _no_checks(*_: object) -> DataChecks:
    return DataChecks()


def _no_metrics(*_: object) -> list[Metric]:
    return []


@dataclass(frozen=True, kw_only=True)
class Kind:
    statement: Callable[[Claim], str]
    """The claim in a few words."""
    judge: Judge | None = None
    conclude: Callable[[ArithmeticResult, DataChecks], Conclusion] | None = None
    """In place of `judge`, for a kind that needs no re-run."""
    check: Callable[[Claim, Sequence[Recipe], Design | None], None] = _nothing
    """Refuses bad input. The keys of its error lead from the claim's own key."""
    check_columns: Callable[[Claim, Table], None] = _nothing
    """The same for the columns that it names, which a file of private data may lack."""
    inspect: Callable[[Claim, Sequence[Case]], DataChecks] = _no_checks
    """Its findings, which need no fit."""
    metrics: Callable[[Claim, Design], list[Metric]] = _no_metrics
    """The scores of its first method that a leak would lift."""
    follows_the_protocol: bool = False
    """Whether the paper's split matters to it, beyond the audit's own folds."""
    compares_methods: bool = False
    """Whether it is about how well methods score, and not about particular columns."""


def require_two_classes(claim: Claim, recipes: Sequence[Recipe], design: Design | None) -> None:
    if design and not design.table.binary:
        raise InputError("This needs a binary task. Give 'positive' under 'data'.")


def metric_at(design: Design, name: str, *at: str) -> Metric:
    try:
        return design.target.metric(name)
    except InputError as error:
        raise InputError(str(error), *at) from None
