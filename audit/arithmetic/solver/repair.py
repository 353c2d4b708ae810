"""For scores that are impossible: which of them conflict, and what would fit instead."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import combinations

from audit.arithmetic.solver.decide import (
    Fits,
    Impossible,
    Scores,
    decide,
    decide_within,
    windows_for,
)
from audit.arithmetic.solver.layouts import Layout, Single
from audit.arithmetic.solver.matrix import DETERMINED, gives, value_near
from audit.arithmetic.solver.windows import ACCURACY_NAMES
from audit.arithmetic.solver.work import Work

_WORK = 3_000_000


def smallest_conflict(scores: Scores, layouts: Sequence[Layout]) -> tuple[str, ...]:
    """The fewest scores that are proved impossible under every layout."""
    work = Work(_WORK)
    for size in range(1, len(scores)):
        for names in combinations(scores, size):
            subset = {name: scores[name] for name in names}
            if all(isinstance(decide(subset, d, True, work), Impossible) for d in layouts):
                return names
            if work.left < 0:
                return tuple(scores)
    return tuple(scores)


def nearest(scores: Scores, conflict: Sequence[str], layouts: Sequence[Single]) -> dict[str, float]:
    """New values under which all the scores fit: one score's if that is enough, else several.

    Distance is counted in each score's last printed digit. Empty if none was found.
    """
    testable = DETERMINED if all(layout.binary for layout in layouts) else ACCURACY_NAMES
    scores = {name: printed for name, printed in scores.items() if name in testable}
    work = Work(_WORK)
    for choices in ([(name,) for name in conflict if name in scores], [tuple(scores)]):
        found = [moved for free in choices if (moved := _least_move(scores, free, layouts, work))]
        if found:
            return min(found, key=lambda moved: _digits_moved(scores, moved))
    return {}


def _digits_moved(scores: Scores, moved: dict[str, float]) -> float:
    return max(abs(value - scores[name].value) / scores[name].unit for name, value in moved.items())


def _least_move(
    scores: Scores, free: Collection[str], layouts: Sequence[Single], work: Work
) -> dict[str, float]:
    """Bisect on how many digits the free scores may move."""
    too_few, enough = (
        Fraction(0),
        2 / min((scores[name].unit for name in free), default=Fraction(1)),
    )
    best = _moved(scores, free, enough, layouts, work)
    if best:
        enough = Fraction(_digits_moved(scores, best))
    while best and enough - too_few > Fraction(1, 4):
        digits = min((too_few + enough) / 2, 4 * too_few + 1)
        if moved := _moved(scores, free, digits, layouts, work):
            best, enough = moved, digits
        else:
            too_few = digits
    return best


def _moved(
    scores: Scores, free: Collection[str], digits: Fraction, layouts: Sequence[Single], work: Work
) -> dict[str, float]:
    for layout in layouts:
        windows = windows_for(scores, layout, truncation=True)
        # Centred on the printed value, so that neither direction is favoured.
        around = windows_for({name: scores[name] for name in free}, layout, truncation=False)
        wider = {name: around[name].widened(digits * scores[name].unit) for name in free}
        fit = decide_within({**windows, **wider}, layout, work)
        if isinstance(fit, Fits) and fit.matrix:
            return {
                name: value_near(fit.matrix, name, scores[name].value)
                for name in free
                if not gives(fit.matrix, name, windows[name])
            }
        if isinstance(fit, Fits) and fit.right_of:
            accuracy = Fraction(*fit.right_of)
            values = {name: 1 - accuracy if name == "error_rate" else accuracy for name in free}
            return {name: float(v) for name, v in values.items() if v not in windows[name]}
    return {}
