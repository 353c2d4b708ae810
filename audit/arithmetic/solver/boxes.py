"""Boxes of confusion matrices, and bounds on the scores of every matrix inside them.

Boxes are one array, indexed [least or most, cell, box], with the cells in the order of `Cells`.
Floats only ever rule a box out, with room for their error; they never accept a matrix.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from audit.arithmetic.solver.layouts import Span
from audit.arithmetic.solver.matrix import (
    COMPLEMENTS,
    OF_TWO_AVERAGES,
    RATES,
    Cells,
    parts,
    undefined,
)
from audit.arithmetic.solver.windows import Windows
from audit.stats.arrays import Bools, Floats

ALL, POSITIVE, NEGATIVE = slice(None), slice(0, 3, 2), slice(1, 4, 2)
RIGHT, WRONG = slice(0, 4, 3), slice(1, 3)
Sums = Sequence[tuple[slice, Span]]
"""Groups of cells, each with the totals that it may have."""

_ROOM = 1e-14
_UPPER_HALF = np.array(list(product((False, True), repeat=4))).T[:, None, :]


def whole(rows: int) -> Floats:
    return np.array([[[0.0]] * 4, [[float(rows)]] * 4])


def split(boxes: Floats) -> Floats:
    """Halve every cell's range."""
    least, most = boxes[..., None]
    middle = (least + most) // 2
    halves = np.where(_UPPER_HALF, middle + 1, least), np.where(_UPPER_HALF, most, middle)
    return _occupied(np.array(halves).reshape(2, 4, -1))


def tighten(boxes: Floats, sums: Sums) -> Floats:
    """Shrink each cell's range to what the others leave for it."""
    for cells, total in sums:
        least, most = boxes[:, cells]
        floor, ceiling = most + (total.low - most.sum(0)), least + (total.high - least.sum(0))
        np.maximum(least, floor, out=least)
        np.minimum(most, ceiling, out=most)
    return _occupied(boxes)


def _occupied(boxes: Floats) -> Floats:
    return boxes.compress((boxes[0] <= boxes[1]).all(0), axis=2)


def screen(least: Floats, most: Floats, windows: Windows) -> tuple[Bools, Floats]:
    """Which boxes may hold a matrix with these scores, and how far off their middles are."""
    possible, distance = np.ones(least.shape[1], dtype=bool), np.zeros(least.shape[1])
    for name, window in windows.items():
        start, end = float(window.low), float(window.high)
        low, high = np.array(_bounds_by_definition(name, least, most)).swapaxes(0, 1)
        overlaps = ((low <= end + _ROOM) & (high >= start - _ROOM)).any(0)
        if 0 in window or 1 in window:
            overlaps |= undefined(name, Cells(*least))
        possible &= overlaps
        middle = (low + high) / 2
        distance += np.maximum(np.maximum(start - middle, middle - end), 0).min(0)
    return possible, distance


def prevalences(least: Floats, most: Floats) -> tuple[Floats, Floats]:
    return (
        _share(least[POSITIVE].sum(0), most[NEGATIVE].sum(0), 0),
        _share(most[POSITIVE].sum(0), least[NEGATIVE].sum(0), 1),
    )


def _bounds_by_definition(name: str, least: Floats, most: Floats) -> list[tuple[Floats, Floats]]:
    usual = _bounds(name, least, most)
    if name not in OF_TWO_AVERAGES:
        return [usual]
    a, b = (np.array(_bounds(rate, least, most)) for rate in OF_TWO_AVERAGES[name])
    geometric = parts(name)[0] == "g_mean"
    low, high = np.sqrt(a * b) if geometric else 2 * a * b / np.maximum(a + b, 1e-100)
    return [usual, (low, high)]


def kappas(least: Floats, most: Floats) -> tuple[Floats, Floats]:
    return _bounds("kappa", least, most)


def _bounds(name: str, least: Floats, most: Floats) -> tuple[Floats, Floats]:
    """Rates rise with the right cells and fall with the wrong ones, so two corners bound them."""
    worst = Cells(least[0], most[1], most[2], least[3])
    best = Cells(most[0], least[1], least[2], most[3])
    base, average = parts(name)
    if name in COMPLEMENTS:
        low, high = _bounds(COMPLEMENTS[name], least, most)
        return 1 - high, 1 - low
    if base == "kappa":
        scales = _kappa_scale(Cells(*least)), _kappa_scale(Cells(*most))
        low, high = (2 * (c.tp * c.tn - c.fp * c.fn) / np.array(scales) for c in (worst, best))
        return np.maximum(low.min(0), -1), np.minimum(high.max(0), 1)
    low, high = _score(base, worst, 0), _score(base, best, 1)
    if average is None:
        return low, high
    other_low, other_high = _score(base, worst.mirrored, 0), _score(base, best.mirrored, 1)
    weights = np.array(prevalences(least, most) if average == "weighted" else [[0.5]])
    return (
        (weights * low + (1 - weights) * other_low).min(0),
        (weights * high + (1 - weights) * other_high).max(0),
    )


def _score(base: str, corner: Cells[Any], if_undefined: int) -> Floats:
    if base in RATES:
        right, wrong = RATES[base](corner)
        return _share(right, wrong, if_undefined)
    if base == "g_mean":
        return np.sqrt(
            _score("sensitivity", corner, if_undefined)
            * _score("specificity", corner, if_undefined)
        )
    # MCC = √(TPR·TNR·PPV·NPV) − √(FNR·FPR·FDR·FOR), which rises with each of the four rates.
    pairs = [RATES[rate](corner) for rate in ("sensitivity", "specificity", "precision", "npv")]
    right, wrong = np.array(pairs).swapaxes(0, 1)
    hits, misses = _share(right, wrong, if_undefined), _share(wrong, right, 1 - if_undefined)
    mcc: Floats = np.sqrt(hits.prod(0)) - np.sqrt(misses.prod(0))
    return mcc


def _kappa_scale(c: Cells[Any]) -> Floats:
    """Kappa's denominator, which rises with every cell; kept clear of zero."""
    scale: Floats = (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn)
    return np.maximum(scale, 1e-100)


def _share(part: Floats, rest: Floats, if_empty: int) -> Floats:
    total = part + rest
    return (part + (total == 0) if if_empty else part) / np.maximum(total, 1)
