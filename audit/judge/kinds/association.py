"""An association in the data, by its rule measures and an exact test."""

import numpy as np

from audit.data.table import Table
from audit.engine.designs import Design
from audit.engine.plan import Plan, outcomes_of
from audit.engine.study import Case
from audit.errors import InputError
from audit.judge.judgement import Judgement
from audit.judge.kinds.kind import Kind, require_two_classes
from audit.judge.rule import by_p
from audit.model.claim import Claim
from audit.model.result import Detail
from audit.model.verdicts import Verdict
from audit.stats.arrays import Bools
from audit.stats.intervals import ALPHA
from audit.stats.rules import Rule, itemise, measure, mine
from audit.text import p_equals

_DESIGN = "one row for each patient"
_SHOWN = 5
_CLAIMED = "the claimed rule"
_MOST_ITEMS_FOR = {3: 80, 2: 600}
"""Rules get shorter on wide tables, where their number explodes."""


def _condition(claim: Claim) -> str:
    assert claim.association
    return " and ".join(f"{name} = {label}" for name, label in claim.association.when.items())


def _statement(claim: Claim) -> str:
    assert claim.association
    how = claim.association.positive_is.replace("_", " ")
    return f"positives are {how} where {_condition(claim)}"


def _check_columns(claim: Claim, table: Table) -> None:
    assert claim.association
    for name, label in claim.association.when.items():
        if table.matches(name, label).mean() in (0, 1):
            raise InputError(f"'{name}: {label}' holds for no row or for all. Check the value.")


def _judge(case: Case, design: Design) -> Plan[Judgement]:
    yield from outcomes_of([])
    claimed = case.claim.association
    assert claimed
    if case.source.absent:
        return Judgement("untestable", "", design=_DESIGN)
    table = design.table.take(np.unique(design.table.patient, return_index=True)[1])
    table = table.take(~np.isnan(table.X[:, [table.column(c) for c in claimed.when]]).any(axis=1))
    holds = np.all([table.matches(name, label) for name, label in claimed.when.items()], axis=0)
    found = measure(holds, table.y == 1)
    more = claimed.positive_is == "more_common"
    verdict: Verdict = by_p(found.p) or "inconclusive"
    if found.p < ALPHA and (found.confidence > found.rate_without) == more:
        verdict = "reproduced"
    condition = _condition(case.claim)
    low, high = found.odds_interval
    reason = (
        f"{found.confidence:.1%} are positive where {condition}, against {found.rate_without:.1%} "
        f"elsewhere (odds ratio {found.odds_ratio:.2f}, {low:.2f} to {high:.2f}; "
        f"Fisher's exact {p_equals(found.p)})."
    )
    items = itemise(table.X, table.columns)
    detail = _mined(
        items, condition, holds, table.y == int(more), "positive" if more else "negative"
    )
    return Judgement(verdict, reason, details=(detail,), design=_DESIGN)


def _mined(
    items: dict[str, Bools], condition: str, holds: Bools, outcome: Bools, to: str
) -> Detail:
    items = {name: rows for name, rows in items.items() if not np.array_equal(rows, holds)}
    length = max((n for n, most in _MOST_ITEMS_FOR.items() if len(items) <= most), default=1)
    rules = mine({condition: holds, **items}, outcome, max_length=length)
    leaders = {
        "apriori": sorted(rules, key=lambda r: (-r.measures.confidence, -r.measures.support)),
        "predictive apriori": sorted(rules, key=lambda r: -r.predictive_accuracy),
        "Tertius": sorted(rules, key=lambda r: -r.measures.confirmation),
    }
    shown = [(_CLAIMED, rule) for rule in rules if rule.items == (condition,)]
    shown += [(by, rule) for by, ranked in leaders.items() for rule in ranked[:_SHOWN]]
    return Detail(
        title=f"The claimed rule, and the strongest of {len(rules)} rules for a {to} case",
        columns=(
            "By",
            "If",
            "Support",
            "Confidence",
            "Lift",
            "Predictive accuracy",
            "Confirmation",
        ),
        rows=tuple((by, *_cells(rule)) for by, rule in shown),
    )


def _cells(rule: Rule) -> tuple[str, ...]:
    m = rule.measures
    values = (m.support, m.confidence, m.lift, rule.predictive_accuracy, m.confirmation)
    return " and ".join(rule.items), *(f"{value:.2f}" for value in values)


KIND = Kind(
    statement=_statement, judge=_judge, check=require_two_classes, check_columns=_check_columns
)
