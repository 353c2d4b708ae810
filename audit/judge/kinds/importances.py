"""A table of importances, ranks or VIFs, by its rank agreement with the recomputed one."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from audit.data.table import Table
from audit.engine.designs import Design
from audit.engine.measures import Measure
from audit.engine.nested import nested
from audit.engine.plan import Plan, outcomes_of
from audit.engine.study import Case
from audit.judge.judgement import Judgement
from audit.judge.kinds.kind import Kind
from audit.judge.rule import by_p
from audit.learners.base import Learners
from audit.model.claim import Claim
from audit.model.result import Detail
from audit.model.verdicts import Verdict
from audit.splits import Split, derive_seed
from audit.splits.folds import k_fold
from audit.stats.arrays import Floats, Ints
from audit.stats.chance import Predicted
from audit.stats.metrics import METRICS, Metric
from audit.stats.printed import Printed
from audit.text import p_equals

_TABLES = {"information_gain": "information gains", "vif": "VIFs", "rank": "ranks"}
_MARGIN = 0.02
"""Of a rank correlation, unless the claim states another."""
_REPEATS = 7
_CORRELATION = METRICS["mcc"]
"""A metric with a correlation's direction and limits, for the chance range."""


@dataclass(frozen=True, eq=False)
class _Agreement:
    way: str
    printed: float
    """Spearman's correlation of the printed table with the recomputed one."""
    chance: Predicted
    """The same for each single recomputation against the others."""

    def p(self, margin: float) -> float:
        """How often a recomputation agrees as badly as the printed table."""
        return 1 - float(self.chance.reaches(np.array([self.printed + margin]))[0])


def _statement(claim: Claim) -> str:
    table = claim.importances
    assert table
    return f"{_TABLES.get(table.of, 'importances')} of {len(table.values)} features"


def _check_columns(claim: Claim, table: Table) -> None:
    assert claim.importances
    for name in claim.importances.values:
        table.column(name)


def _metrics(claim: Claim, design: Design) -> list[Metric]:
    return [METRICS["auroc_macro"]]


def _judge(case: Case, design: Design) -> Plan[Judgement]:
    claimed, table = case.claim.importances, design.table
    assert claimed
    # A paper's table is from all rows or from its training rows. Subsets show how it varies.
    patient, everything = table.patient, np.arange(len(table.y))
    seeds = [derive_seed(design.seed, "table", repeat) for repeat in range(_REPEATS)]
    whole = [Split(rows, everything[:1], design.seed) for rows in _stated_rows(design)]
    splits = whole + [split for seed in seeds for split in k_fold(table.strata, patient, 3, seed)]
    steps: Learners = ()
    if claimed.of in ("rank", "importance"):
        (recipe,) = case.recipes
        (fold,) = yield from nested(design, recipe, design.outer(0)[:1])
        steps = recipe.settled(fold.search.settings)
    own = not case.source.absent
    names = tuple(table.columns[table.column(n)] for n in claimed.values) if own else table.columns
    jobs = [Measure(design.rows, split, steps, claimed.of, names) for split in splits]
    tables = [outcome.facts.tables for outcome in (yield from outcomes_of(jobs))]

    # A feature that an earlier step dropped comes last.
    absent = len(table.columns) if claimed.of == "rank" else 0.0
    ways = {
        way: np.array([[found[way].get(name, absent) for name in names] for found in tables])
        for way in tables[0]
        if all(way in found for found in tables)
    }
    words = f"all rows, and {len(splits) - len(whole)} subsets of two thirds"
    shown = {"Printed": list(claimed.values.values())} if own else {}
    shown |= {f"Recomputed ({way})": [f"{v:.3g}" for v in t[0]] for way, t in ways.items()}
    rows = tuple(zip(names, *shown.values(), strict=True))
    detail = Detail(title="The table, recomputed", columns=("Feature", *shown), rows=rows)
    if not own:
        return Judgement("untestable", "", details=(detail,), design=words)
    printed = [Printed.parse(text) for text in claimed.values.values()]
    stated = case.claim.stated_margin
    margin = _MARGIN if stated is None else stated
    agreements = [_agreement(way, values, len(whole), printed) for way, values in ways.items()]
    verdict, reason = _decide(max(agreements, key=lambda a: (a.p(margin), a.printed)), margin)
    return Judgement(verdict, reason, details=(detail,), design=words)


def _spearman(a: Floats, b: Floats) -> float:
    """Two constant tables agree; a constant table and another do not."""
    a, b = rankdata(a), rankdata(b)
    if a.std() == 0 or b.std() == 0:
        return float(a.std() == b.std())
    return float(np.corrcoef(a, b)[0, 1])


def _stated_rows(design: Design) -> list[Ints]:
    external = design.table.external
    return [np.arange(len(external)), *([np.flatnonzero(~external)] if external.any() else [])]


def _agreement(way: str, tables: Floats, whole: int, printed: list[Printed]) -> _Agreement:
    """The first `whole` tables are from rows that the paper may have used, the rest subsets."""
    values, unit = np.array([p.value for p in printed]), float(min(p.unit for p in printed))

    def agree(a: Floats, b: Floats) -> float:
        # Rounding makes ties, so a recomputed table is rounded like the printed one.
        return _spearman(np.round(a / unit), np.round(b / unit))

    subsets = tables[whole:]
    others = (subsets.sum(0) - subsets) / (len(subsets) - 1)
    own = np.array([agree(one, rest) for one, rest in zip(subsets, others, strict=True)])
    # Swapping two neighbours lowers Spearman's correlation by 12 / (n³ − n).
    floor = 12 / (len(values) ** 3 - len(values))
    best = max(agree(values, table) for table in (*tables[:whole], subsets.mean(0)))
    return _Agreement(way, best, Predicted(_CORRELATION, own, floor=floor, arcsine=True))


def _decide(found: _Agreement, margin: float) -> tuple[Verdict, str]:
    low, high = found.chance.range
    facts = (
        f"The printed order agrees with the recomputed one ({found.way}) at a rank correlation of "
        f"{found.printed:.2f}; recomputations agree with each other at {low:.2f} to {high:.2f}"
    )
    two_sided = 2 * found.p(margin)
    if found.printed < found.chance.mean - margin and (verdict := by_p(two_sided)):
        return verdict, f"{facts} ({p_equals(two_sided)})."
    if low <= 0:
        return "inconclusive", f"{facts}, which is too unstable to confirm any order."
    return "reproduced", f"{facts}."


KIND = Kind(statement=_statement, judge=_judge, check_columns=_check_columns, metrics=_metrics)
