"""Kernels that find a node's best split."""

import math

import numpy as np

from audit.methods.trees.arrays import (
    Indices,
    Settings,
    Training,
    Workspace,
)
from audit.methods.trees.compiler import choose, kernel, u64
from audit.methods.trees.draws import random_below, unpack
from audit.methods.trees.histogram import fill_histogram


@kernel
def _allowed_cuts(
    ranks: Indices, work: Workspace, rows: Indices, count: int, min_leaf: int
) -> tuple[int, int]:
    """The range of cuts with `min_leaf` rows on each side. Cut i follows the i-th occupied rank."""
    if min_leaf == 1:
        return 0, count - 1
    for row in rows:
        work.sizes[ranks[row]] += 1
    start = stop = size = 0
    for rank in work.occupied[:count]:
        size += work.sizes[rank]
        work.sizes[rank] = 0
        start += size < min_leaf
        stop += len(rows) - size >= min_leaf
    return start, stop


@kernel
def _term(weight: float, entropy: bool) -> float:
    if entropy:
        return weight * math.log(weight) if weight > 0 else 0.0
    return weight * weight


@kernel
def _purity(terms: float, weight: float, entropy: bool) -> float:
    """Minus weight × impurity, given the sum of the classes' terms: zero for a pure node."""
    return terms - _term(weight, True) if entropy else terms / weight - weight


@kernel
def describe(work: Workspace, entropy: bool) -> tuple[float, float, int]:
    """The current node's weight, purity and number of classes."""
    weight, terms, n_present = 0.0, 0.0, 0
    for label, scale in enumerate(work.scale):
        weight += scale * work.totals[label]
        terms += _term(scale * work.totals[label], entropy)
        n_present += work.totals[label] > 0
    return weight, _purity(terms, weight, entropy), n_present


@kernel
def _best_cut(
    work: Workspace, count: int, start: int, stop: int, entropy: bool
) -> tuple[float, int]:
    """The purity and place of the best allowed cut. Empties the histogram."""
    best, best_cut = -np.inf, 0
    work.below[:] = 0
    for cut in range(count):
        allowed = start <= cut < stop
        left = right = left_terms = right_terms = 0.0
        for label, scale in enumerate(work.scale):
            cell = u64(work.occupied[cut] * len(work.scale) + label)
            work.below[label] += work.histogram[cell]
            work.histogram[cell] = 0
            if allowed:
                below = scale * work.below[label]
                above = scale * (work.totals[label] - work.below[label])
                left, left_terms = left + below, left_terms + _term(below, entropy)
                right, right_terms = right + above, right_terms + _term(above, entropy)
        if allowed:
            purity = _purity(left_terms, left, entropy) + _purity(right_terms, right, entropy)
            if purity > best:
                best, best_cut = purity, cut
    return best, best_cut


@kernel
def _best_binary_gini_cut(work: Workspace, count: int, start: int, stop: int) -> tuple[float, int]:
    """`_best_cut` for the commonest case, with sums in registers and one division for a cut."""
    least, best_cut = np.inf, 0
    scale_a, scale_b = work.scale[0], work.scale[1]
    total_a, total_b = scale_a * work.totals[0], scale_b * work.totals[1]
    below = u64(0)
    work.pairs[work.occupied[u64(count - 1)]] = 0
    for cut in range(count - 1):
        rank = work.occupied[cut]
        below += work.pairs[rank]
        work.pairs[rank] = 0
        below_a, below_b = unpack(below)
        a, b = scale_a * below_a, scale_b * below_b
        c, d = total_a - a, total_b - b
        # Half the weighted impurity, ab / (a + b) + cd / (c + d), as one fraction.
        top, bottom = a * b * (c + d) + c * d * (a + b), (a + b) * (c + d)
        impurity = top / bottom if start <= cut < stop else np.inf
        least, best_cut = min(least, impurity), choose(impurity < least, cut, best_cut)
    return -2 * least, best_cut


@kernel
def _search_column(
    data: Training, settings: Settings, work: Workspace, rows: Indices, column: int
) -> tuple[float, int, int]:
    """The purity and place of a column's best cut, and its number of distinct values."""
    if data.n_classes == 2 and not settings.entropy:
        count = fill_histogram(data, work, rows, column, True)
        start, stop = _allowed_cuts(data.ranks[column], work, rows, count, settings.min_leaf)
        purity, cut = _best_binary_gini_cut(work, count, start, stop)
    else:
        count = fill_histogram(data, work, rows, column, False)
        start, stop = _allowed_cuts(data.ranks[column], work, rows, count, settings.min_leaf)
        purity, cut = _best_cut(work, count, start, stop, settings.entropy)
    return purity, cut, count


@kernel
def best_split(
    data: Training, settings: Settings, work: Workspace, rows: Indices
) -> tuple[float, int, int, int]:
    """The best split's purity, its column, and the ranks on either side of it.

    As in scikit-learn, a constant column counts towards `max_features`, but drawing goes on until
    one column varies. The purity is minus infinity when there is no allowed split.
    """
    best, best_column, low, high = -np.inf, 0, 0, 0
    columns, varied = work.columns, False
    for drawn in range(len(columns)):
        pick = u64(drawn) + random_below(work, len(columns) - drawn)
        column = columns[pick]
        columns[pick], columns[drawn] = columns[drawn], column
        purity, cut, count = _search_column(data, settings, work, rows, column)
        better = purity > best
        best, best_column = max(best, purity), choose(better, column, best_column)
        low = choose(better, work.occupied[u64(cut)], low)
        high = choose(better, work.occupied[u64(cut + 1)], high)
        varied |= count > 1
        if best == 0 or (varied and drawn + 1 >= settings.max_features):
            break
    return best, best_column, low, high
