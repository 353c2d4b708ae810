"""Rows of a table that must come from one test set."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from audit.arithmetic.cases import Case
from audit.arithmetic.options import options_of
from audit.arithmetic.solver.decide import Fits, Scores, decide
from audit.arithmetic.solver.designs import Single
from audit.arithmetic.solver.shared import cannot_share, positives_needed
from audit.arithmetic.solver.work import Work
from audit.model.claim import Claim
from audit.model.result import ArithmeticResult
from audit.text import listing


def check_shared_test_set(
    claims: Sequence[Claim], cases: Sequence[Case]
) -> dict[str, ArithmeticResult]:
    """Results, by claim id, for the claims in a smallest set that can't share one test set.

    Claims that are impossible alone are left out. Empty where there is no proof, as with means.
    """
    options = list(dict.fromkeys(option for case in cases for option in options_of(case)))
    designs = [option.design for option in options if isinstance(option.design, Single)]
    if not designs or len(designs) < len(options):
        return {}
    work = Work()
    table = {
        claim.id: claim.printed
        for claim in claims
        if any(isinstance(decide(claim.printed, d, True, work), Fits) for d in designs)
    }
    rows = listing((option.words for option in options), "or")
    results: dict[str, ArithmeticResult] = {}
    for ids in _smallest_conflicts(table, designs, work):
        result = ArithmeticResult(
            arithmetic="inconsistent",
            reason=(
                f"The scores of {listing(map(repr, ids))} are each possible alone, but can't "
                f"come from the same {rows}.{_needs({i: table[i] for i in ids}, designs)}"
            ),
            questions=(_question([claim for claim in claims if claim.id in ids]),),
        )
        results = dict.fromkeys(ids, result) | results
    return results


def _question(claims: Sequence[Claim]) -> str:
    """By method and place, since the authors don't know the claim file's ids."""
    rows = listing(
        f"{claim.method or claim.id} ({claim.where})" if claim.where else claim.method or claim.id
        for claim in claims
    )
    return f"Are the scores of {rows} from the same test rows?"


def _smallest_conflicts(
    table: Mapping[str, Scores], designs: Sequence[Single], work: Work
) -> list[tuple[str, ...]]:
    def conflict(ids: Sequence[str]) -> bool:
        return all(cannot_share([table[i] for i in ids], design, work) for design in designs)

    if len(table) < 2 or not conflict(list(table)):
        return []
    for size in range(2, len(table)):
        found: list[tuple[str, ...]] = []
        for ids in combinations(table, size):
            if work.left < 0:
                return found or [tuple(table)]
            if conflict(ids):
                found.append(ids)
        if found:
            return found
    return [tuple(table)]


def _needs(table: Mapping[str, Scores], designs: Sequence[Single]) -> str:
    """A sentence to append, where the ranges of positives alone show the conflict."""
    work, lows, highs = Work(), {}, {}
    for claim, scores in table.items():
        spans = [s for d in designs if d.binary and (s := positives_needed(scores, d, work))]
        if not spans:
            return ""
        lows[claim], highs[claim] = min(s.low for s in spans), max(s.high for s in spans)
    most, fewest = max(lows, key=lows.__getitem__), min(highs, key=highs.__getitem__)
    if lows[most] <= highs[fewest]:
        return ""
    return (
        f" Those of '{most}' need at least {lows[most]:,} positives, and those of '{fewest}' at "
        f"most {highs[fewest]:,}."
    )
