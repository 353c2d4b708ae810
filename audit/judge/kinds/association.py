"""An association in the data, by its rule measures and an exact test."""

import numpy as np

from audit.engine.designs import Design
from audit.engine.plan import Plan, outcomes_of
from audit.engine.study import Case
from audit.judge import evidence
from audit.model.result import Detail, ReadingResult
from audit.model.verdicts import Verdict
from audit.stats.arrays import Bools
from audit.stats.intervals import ALPHA
from audit.stats.rules import Rule, itemise, measure, mine
from audit.text import p_equals

_SHOWN = 5
_CLAIMED = "the claimed rule"
_MOST_ITEMS_FOR = {3: 80, 2: 600}
"""Rules get shorter on wide tables, where their number explodes."""


def judge(case: Case, design: Design) -> Plan[ReadingResult]:
    yield from outcomes_of([])
    claimed = case.claim.association
    assert claimed
    result = evidence.blank(design).model_copy(update={"design": "one row for each patient"})
    if case.source.absent:
        return result
    table = design.table.take(np.unique(design.table.patient, return_index=True)[1])
    table = table.take(~np.isnan(table.X[:, [table.column(c) for c in claimed.when]]).any(axis=1))
    holds = np.all([table.matches(name, label) for name, label in claimed.when.items()], axis=0)
    found = measure(holds, table.y == 1)
    more = claimed.positive_is == "more_common"
    verdict: Verdict = "inconclusive"
    if found.p < ALPHA:
        verdict = (
            "reproduced" if (found.confidence > found.rate_without) == more else "not_reproduced"
        )
    condition = " and ".join(f"{name} = {label}" for name, label in claimed.when.items())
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
    return result.model_copy(update={"verdict": verdict, "reason": reason, "details": (detail,)})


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
