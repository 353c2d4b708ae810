"""Decide whether a layout can give some printed scores."""

from collections.abc import Mapping
from dataclasses import dataclass

from audit.arithmetic.solver import identities, search
from audit.arithmetic.solver.layouts import Layout, Mean, Single, Span, Unsized
from audit.arithmetic.solver.matrix import DETERMINED, Counts
from audit.arithmetic.solver.windows import ACCURACY_NAMES, Windows, accuracy_window, windows_of
from audit.arithmetic.solver.work import OutOfWork, Work
from audit.stats.printed import Printed

Scores = Mapping[str, Printed]
"""By metric name."""


@dataclass(frozen=True)
class Fits:
    """The scores that can be tested do fit."""

    untested: tuple[str, ...] = ()
    """Scores of the predicted labels for which the layout has no exact test."""
    matrix: Counts | None = None
    right_of: tuple[int, int] | None = None
    """Right answers and rows, where there are too many classes for a matrix."""


@dataclass(frozen=True)
class Impossible:
    """A proof."""


@dataclass(frozen=True)
class Undecided:
    out_of_work: bool


Decision = Fits | Impossible | Undecided


def windows_for(scores: Scores, layout: Layout, truncation: bool) -> Windows:
    mean = isinstance(layout, Mean) or (isinstance(layout, Unsized) and layout.perhaps_mean)
    return windows_of(scores, truncation, layout.most_rows, mean)


def determined(windows: Windows) -> Windows:
    return {name: window for name, window in windows.items() if name in DETERMINED}


def decide(scores: Scores, layout: Layout, truncation: bool, work: Work) -> Decision:
    return decide_within(windows_for(scores, layout, truncation), layout, work)


def decide_within(windows: Windows, layout: Layout, work: Work) -> Decision:
    if identities.broken(windows, layout.binary):
        return Impossible()
    windows = determined(windows)
    try:
        if not windows:
            return Undecided(out_of_work=False)
        if isinstance(layout, Single):
            return _single(windows, layout, work)
        if isinstance(layout, Mean):
            return _mean(windows, layout, work)
        one_matrix = layout.binary and not layout.perhaps_mean
        if one_matrix and not search.possible_at_some_size(windows, work):
            return Impossible()
        return Undecided(out_of_work=False)
    except OutOfWork:
        return Undecided(out_of_work=True)


def _single(windows: Windows, layout: Single, work: Work) -> Decision:
    if layout.binary:
        matrix = next(search.matrices(windows, layout.margins, work), None)
        return Fits(matrix=matrix) if matrix else Impossible()
    if ACCURACY_NAMES.isdisjoint(windows):
        return Undecided(out_of_work=False)
    untested = tuple(name for name in windows if name not in ACCURACY_NAMES)
    right_of = _whole_count(windows, layout.margins.rows, work)
    return Fits(untested, right_of=right_of) if right_of else Impossible()


def _whole_count(windows: Windows, sizes: Span, work: Work) -> tuple[int, int] | None:
    accuracy = accuracy_window(windows)
    for rows in reversed(sizes.each):
        work.spend(20)
        if counts := accuracy.counts(rows):
            return counts[len(counts) // 2], rows
    return None


def _mean(windows: Windows, layout: Mean, work: Work) -> Decision:
    # Importing scipy's solver takes longer than most checks, and only means need it.
    from audit.arithmetic.solver.means import LINEAR, can_be_means

    testable = LINEAR if layout.binary else ACCURACY_NAMES
    linear = {name: window for name, window in windows.items() if name in testable}
    if not linear:
        return Undecided(out_of_work=False)
    possible = can_be_means(linear, layout, work)
    if possible is None:
        return Undecided(out_of_work=True)
    return Fits(tuple(name for name in windows if name not in linear)) if possible else Impossible()
