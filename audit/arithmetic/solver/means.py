"""Whether scores can be means over test sets of unknown make-up, as an integer program.

Accuracy, sensitivity and specificity are linear in a test set's right answers once its class
counts are fixed. Test sets with equal class counts are interchangeable, so the program has three
unknowns for each such kind: how many sets there are, and their true positives and true negatives.
Its size is then independent of the number of folds and repeats.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from audit.arithmetic.solver.layouts import Mean, Runs
from audit.arithmetic.solver.windows import ACCURACY_NAMES, Windows, accuracy_window
from audit.arithmetic.solver.work import Work
from audit.stats.arrays import Ints

_RECALL_WEIGHTS = {
    "sensitivity": (1, 0),
    "specificity": (0, 1),
    "balanced_accuracy": (1, 1),
    "sensitivity_macro": (1, 1),
    "specificity_macro": (1, 1),
}
"""Scores that are the mean of the recalls of these classes: (positive, negative)."""
LINEAR = ACCURACY_NAMES | _RECALL_WEIGHTS.keys()

_MOST_KINDS, _MOST_NODES = 400, 200
_COST_OF_A_KIND = 5000
_SOLVER_ROOM = 1e-4
"""A hundred times the solver's tolerance, so that its 'infeasible' is no rounding error."""
_INFEASIBLE = 2


@dataclass(frozen=True)
class _Kind:
    runs: int
    """Its index among the layout's runs."""
    positives: int
    negatives: int

    def worth(self, name: str) -> tuple[Fraction, Fraction] | None:
        """What a true positive and a true negative add to a set's score; None if undefined."""
        if name == "accuracy":
            return (Fraction(1, self.positives + self.negatives),) * 2
        on_positives, on_negatives = _RECALL_WEIGHTS[name]
        if (on_positives and not self.positives) or (on_negatives and not self.negatives):
            return None
        classes = on_positives + on_negatives
        return (
            Fraction(on_positives, classes * self.positives or 1),
            Fraction(on_negatives, classes * self.negatives or 1),
        )


def can_be_means(windows: Windows, layout: Mean, work: Work) -> bool | None:
    """For scores in `LINEAR`. True is checked in rationals; None is undecided."""
    accuracy = {"accuracy": accuracy_window(windows)}
    by_class = {name: windows[name] for name in windows if name in _RECALL_WEIGHTS}
    sizes = [
        _Kind(i, 0, rows) for i, runs in enumerate(layout.runs) for rows in runs.each.rows.each
    ]
    if by_class and _solve(accuracy | by_class, layout, _typical(windows, layout), work):
        return True
    by_size = _solve(accuracy, layout, sizes, work)
    if by_size is False or not by_class:
        return by_size
    spans = [layout.runs[s.runs].each.positives_among(s.negatives).each for s in sizes]
    if sum(map(len, spans)) > _MOST_KINDS:
        return None
    every = [
        _Kind(size.runs, positives, size.negatives - positives)
        for size, span in zip(sizes, spans, strict=True)
        for positives in span
    ]
    return _solve(accuracy | by_class, layout, every, work)


def _typical(windows: Windows, layout: Mean) -> list[_Kind]:
    """Nearly stratified test sets: a small program that most honest scores satisfy."""
    kinds = []
    for i, runs in enumerate(layout.runs):
        prevalence = _likely_prevalence(windows, runs)
        for rows in runs.each.rows.each:
            possible, middle = runs.each.positives_among(rows), int(prevalence * rows)
            middle = min(max(middle, possible.low), possible.high)
            near = range(max(middle - 2, 1), min(middle + 4, rows))
            kinds += [_Kind(i, p, rows - p) for p in near if p in possible]
    return kinds


def _likely_prevalence(windows: Windows, runs: Runs) -> float:
    """From accuracy = prevalence × sensitivity + (1 − prevalence) × specificity, if it is free."""
    known = runs.together and len(runs.together.positives.each) == 1
    if not known and {"accuracy", "sensitivity", "specificity"} <= windows.keys():
        accuracy, sensitivity, specificity = (
            windows[name].low + windows[name].high
            for name in ("accuracy", "sensitivity", "specificity")
        )
        if min(sensitivity, specificity) < accuracy < max(sensitivity, specificity):
            return float((accuracy - specificity) / (sensitivity - specificity))
    return (runs.together or runs.each).prevalence


def _solve(windows: Windows, layout: Mean, kinds: Sequence[_Kind], work: Work) -> bool | None:
    if not kinds:
        return False
    work.spend(_COST_OF_A_KIND * (len(kinds) + 10))
    by_class = windows.keys() != {"accuracy"}
    with _silenced():
        result = milp(
            np.zeros(3 * len(kinds)),
            integrality=1,
            bounds=Bounds(0, layout.most_rows),
            constraints=[*_make_up(layout, kinds, by_class), *_scores(windows, layout, kinds)],
            options={"node_limit": _MOST_NODES, "presolve": False},
        )
    if result.status == _INFEASIBLE:
        return False
    if result.x is None:
        return None
    return _confirmed(windows, kinds, result.x.round().astype(int).reshape(3, -1)) or None


@contextmanager
def _silenced() -> Iterator[None]:
    """HiGHS prints stray debugging lines from C, whatever its options; they would corrupt JSON."""
    standard_output = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(standard_output, 1)
        os.close(standard_output)


def _make_up(layout: Mean, kinds: Sequence[_Kind], by_class: bool) -> list[LinearConstraint]:
    owner, positives, negatives = np.array([(k.runs, k.positives, k.negatives) for k in kinds]).T
    one, zero = np.eye(len(kinds)), np.zeros((len(kinds),) * 2)
    at_most_all_right = np.block([[-one * positives, one, zero], [-one * negatives, zero, one]])
    constraints = [LinearConstraint(at_most_all_right, ub=0)]

    def total(of_each: Ints, low: int, high: int) -> None:
        constraints.append(LinearConstraint(np.r_[of_each, np.zeros(2 * len(kinds))], low, high))

    for i, runs in enumerate(layout.runs):
        ours = (owner == i).astype(int)
        total(ours, runs.count, runs.count)
        if whole := runs.together:
            total(ours * (positives + negatives), whole.rows.low, whole.rows.high)
            if by_class:
                total(ours * positives, whole.positives.low, whole.positives.high)
                total(ours * negatives, whole.negatives.low, whole.negatives.high)
    return constraints


def _scores(windows: Windows, layout: Mean, kinds: Sequence[_Kind]) -> list[LinearConstraint]:
    """An undefined score counts as anything from 0 to 1, which covers every convention."""
    constraints = []
    rows = layout.most_rows / layout.count  # Scales the coefficients to about 1.
    for name, window in windows.items():
        worths = [kind.worth(name) for kind in kinds]
        blank = np.array([worth is None for worth in worths]) * rows
        answers = np.array([worth or (0, 0) for worth in worths], dtype=float).T.ravel() * rows
        low, high = (float(end) * layout.most_rows for end in (window.low, window.high))
        constraints += [
            LinearConstraint(np.r_[blank, answers], lb=max(low, 0) - _SOLVER_ROOM),
            LinearConstraint(np.r_[0 * blank, answers], ub=high + _SOLVER_ROOM),
        ]
    return constraints


def _confirmed(windows: Windows, kinds: Sequence[_Kind], solution: Ints) -> bool:
    """Whether the solver's answer holds exactly, with undefined scores as 0, as 1 or skipped."""
    for name, window in windows.items():
        total, defined, blank = Fraction(0), 0, 0
        for kind, (sets, tp, tn) in zip(kinds, solution.T.tolist(), strict=True):
            if tp > sets * kind.positives or tn > sets * kind.negatives:
                return False
            if worth := kind.worth(name):
                total, defined = total + tp * worth[0] + tn * worth[1], defined + sets
            else:
                blank += sets
        means = (
            total / (defined + blank),
            (total + blank) / (defined + blank),
            total / max(defined, 1),
        )
        if not any(mean in window for mean in means):
            return False
    return True
