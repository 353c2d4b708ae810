"""Whether several rows of scores can come from one test set."""

from collections.abc import Sequence
from dataclasses import replace

from audit.arithmetic.solver.decide import Impossible, Scores, decide
from audit.arithmetic.solver.layouts import Margins, Single, Span
from audit.arithmetic.solver.work import Work


def cannot_share(table: Sequence[Scores], layout: Single, work: Work) -> bool:
    """True proves that no size and class counts suit every row."""
    if any(_impossible(scores, layout, work) for scores in table):
        return True
    parts = _halves(layout.margins, layout.binary) if work.left > 0 else []
    return bool(parts) and all(
        cannot_share(table, replace(layout, margins=part), work) for part in parts
    )


def positives_needed(scores: Scores, layout: Single, work: Work) -> Span | None:
    """Limits on the positives of a test set with these scores; None if it can't have them."""

    def edge(positives: Span, side: int) -> int:
        while positives.low < positives.high:
            halves = positives.halves()
            outer = replace(layout, margins=replace(layout.margins, positives=halves[side]))
            positives = halves[1 - side if _impossible(scores, outer, work) else side]
        return positives.low

    if _impossible(scores, layout, work):
        return None
    return Span(edge(layout.margins.positives, 0), edge(layout.margins.positives, 1))


def _impossible(scores: Scores, layout: Single, work: Work) -> bool:
    return isinstance(decide(scores, layout, True, work), Impossible)


def _halves(margins: Margins, binary: bool) -> list[Margins]:
    if len(margins.rows.each) > 1:
        return [replace(margins, rows=half) for half in margins.rows.halves()]
    positives = margins.positives_among(margins.rows.low)
    if binary and len(positives.each) > 1:
        return [replace(margins, positives=half) for half in positives.halves()]
    return []
