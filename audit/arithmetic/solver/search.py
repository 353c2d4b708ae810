"""Find the confusion matrices that give some scores, by branch and bound over boxes."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from audit.arithmetic.solver import boxes as box
from audit.arithmetic.solver.layouts import Margins, Span
from audit.arithmetic.solver.matrix import Counts, gives_all
from audit.arithmetic.solver.windows import Windows, accuracy_window
from audit.arithmetic.solver.work import Work
from audit.stats.arrays import Floats

_STEP_COST, _EXACT_COST = 1000, 200
_FEWEST_BOXES, _MOST_BOXES = 16, 2048

_GRID = 2**20
_ON_GRID = ((box.ALL, Span(_GRID - 3, _GRID)),)
"""A matrix of any size, scaled to `_GRID` rows and with its cells rounded down."""


def matrices(windows: Windows, margins: Margins, work: Work) -> Iterator[Counts]:
    """Every matrix that fits, those near the expected prevalence tending to come first."""
    rows, accuracy = margins.rows, accuracy_window(windows)
    right = Span(math.ceil(accuracy.low * rows.low), math.floor(accuracy.high * rows.high))
    wrong = Span(
        math.ceil((1 - accuracy.high) * rows.low), math.floor((1 - accuracy.low) * rows.high)
    )
    if accuracy.empty or not right.each or not wrong.each:
        return
    sums = (
        (box.POSITIVE, margins.positives),
        (box.NEGATIVE, margins.negatives),
        (box.RIGHT, right),
        (box.WRONG, wrong),
        (box.ALL, rows),
    )
    for counts in _points(windows, sums, rows.high, margins.prevalence, 0, work):
        work.spend(_EXACT_COST)
        allowed = margins.allow(counts.tp + counts.fn, counts.tn + counts.fp)
        if allowed and gives_all(counts, windows):
            yield counts


def possible_at_some_size(windows: Windows, work: Work) -> bool:
    """False proves that no matrix of any size gives the scores."""
    # With both classes present these are one number, which the bounds lose as a class dwindles.
    twins = [
        windows[name] for name in ("sensitivity_macro", "specificity_macro") if name in windows
    ]
    if len(twins) == 2 and (twins[0] & twins[1]).empty:
        return False
    return any(_points(windows, _ON_GRID, _GRID, 0.5, 1, work))


def implied(
    windows: Windows, bounds: Callable[[Floats, Floats], tuple[Floats, Floats]]
) -> tuple[float, float] | None:
    """Limits on a quantity in any matrix with these scores; None if there is no such matrix."""
    boxes = box.whole(_GRID)
    while boxes.shape[2] <= _MOST_BOXES and (boxes[0] < boxes[1]).any():
        boxes = box.tighten(box.split(boxes), _ON_GRID)
        boxes = boxes[..., box.screen(boxes[0], boxes[1] + 1, windows)[0]]
    if not boxes.size:
        return None
    low, high = bounds(boxes[0], boxes[1] + 1)
    return float(low.min()), float(high.max())


def _points(
    windows: Windows, sums: box.Sums, rows: int, prevalence: float, spread: int, work: Work
) -> Iterator[Counts]:
    """The points that no bound rules out; each stands for cells up to `spread` above its own.

    Depth first and most promising first, so that a fit is soon found. The batches grow as the
    search drags on, since a proof has to visit every box anyway.
    """
    stack: list[Floats] = [box.tighten(box.whole(rows), sums)]
    taken = 0
    while stack:
        batch = min(_FEWEST_BOXES + taken // 16, _MOST_BOXES)
        boxes = stack.pop()
        if boxes.shape[2] > batch:
            stack.append(boxes[..., batch:])
            boxes = boxes[..., :batch]
        taken += boxes.shape[2]
        boxes = box.split(boxes)
        work.spend(_STEP_COST + boxes.shape[2])
        boxes = box.tighten(boxes, sums)
        possible, distance = box.screen(boxes[0], boxes[1] + spread, windows)
        if not possible.any():
            continue
        middles = boxes.sum(0)
        oddness = np.abs(middles[box.POSITIVE].sum(0) / np.maximum(middles.sum(0), 1) - prevalence)
        kept = np.flatnonzero(possible)
        boxes = boxes[..., kept[np.lexsort((oddness[kept], distance[kept]))]]
        settled = (boxes[0] == boxes[1]).all(0)
        for cells in boxes[0].T[settled]:
            yield Counts(*map(int, cells))
        if not settled.all():
            stack.append(boxes[..., ~settled])
