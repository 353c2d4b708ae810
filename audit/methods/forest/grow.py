"""Kernels that grow exact CART trees (Breiman et al. 1984) on rank-encoded rows.

They share one file because Numba's cache does not notice a change in another.
"""

import math

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from audit.methods.forest.arrays import (
    Counts,
    Floats,
    Indices,
    Settings,
    Training,
    Trees,
    Workspace,
)

# Without Numba's runtime, handing arrays to a small function costs no reference counting.
kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False, forceinline=True)
u64 = np.uint64
ONE, WORD = u64(1), u64(64)


@kernel
def _random_bits(work: Workspace) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    work.state[0] += u64(0x9E3779B97F4A7C15)
    bits: np.uint64 = work.state[0]
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@kernel
def _random_below(work: Workspace, limit: int) -> np.uint64:
    return u64((_random_bits(work) >> u64(32)) * u64(limit) >> u64(32))


@kernel
def _tally(data: Training, work: Workspace, rows: Indices, totals: Counts) -> None:
    """Count the draws of each class among the rows."""
    if data.n_classes == 2:
        both = second = 0
        for row in rows:
            both += work.draws[row]
            second += work.draws[row] * data.labels[row]
        totals[0], totals[1] = both - second, second
    else:
        totals[:] = 0
        for row in rows:
            totals[data.labels[row]] += work.draws[row]


@kernel
def _bootstrap(work: Workspace) -> None:
    """Count how often each row is drawn. As in scikit-learn, weights set the odds of a draw."""
    n_rows = len(work.draws)
    work.draws[:] = 0
    if len(work.cumulative) == 0:
        for _ in range(n_rows):
            work.draws[_random_below(work, n_rows)] += 1
    else:
        for _ in range(n_rows):
            point = (_random_bits(work) >> u64(11)) * 2.0**-53 * work.cumulative[-1]
            work.draws[np.searchsorted(work.cumulative[:-1], point, side="right")] += 1


@kernel
def _draw_rows(data: Training, settings: Settings, work: Workspace) -> int:
    """Draw and list a new tree's rows, weigh its classes, and return the number of rows."""
    if settings.bootstrap:
        _bootstrap(work)
    else:
        for row, label in enumerate(data.labels):
            work.draws[row], work.scale[label] = data.weights[row] > 0, data.weights[row]
    n_drawn = 0
    for row in range(len(work.draws)):
        work.rows[u64(n_drawn)] = row
        n_drawn += work.draws[row] > 0
    if settings.balance_each_tree:
        _tally(data, work, work.rows[:n_drawn], work.totals)
        for label in range(data.n_classes):
            work.scale[label] = 1 / max(1, work.totals[label])
    return n_drawn


@kernel
def _list_bits(word: np.uint64, offset: np.uint64, into: Indices, count: int) -> int:
    while word:
        into[u64(count)] = offset + trailing_zeros(word)
        count += 1
        word &= word - ONE
    return count


@kernel
def _fill_two_by_two(data: Training, work: Workspace, rows: Indices, ranks: Indices) -> int:
    """Two ranks and two classes: two sums in registers settle all four cells."""
    high = high_b = 0
    for row in rows:
        high += work.draws[row] * ranks[row]
        high_b += work.draws[row] * ranks[row] * data.labels[row]
    low_a, low_b = work.totals[0] - (high - high_b), work.totals[1] - high_b
    work.histogram[0], work.histogram[1] = low_a, low_b
    work.histogram[2], work.histogram[3] = high - high_b, high_b
    work.occupied[0], work.occupied[1] = low_a + low_b == 0, 1
    return int(low_a + low_b > 0) + int(high > 0)


@kernel
def _list_filled(work: Workspace, n_ranks: int, n_classes: int) -> int:
    count = 0
    for rank in range(n_ranks):
        filled = 0
        for label in range(n_classes):
            filled |= work.histogram[u64(rank * n_classes + label)]
        work.occupied[u64(count)] = rank
        count += filled > 0
    return count


@kernel
def _list_marked(work: Workspace) -> int:
    count = 0
    for block in range(len(work.marked_words)):
        words, work.marked_words[block] = work.marked_words[block], 0
        while words:
            place = u64(block) * WORD + trailing_zeros(words)
            count = _list_bits(work.marks[place], place * WORD, work.occupied, count)
            work.marks[place] = 0
            words &= words - ONE
    return count


@kernel
def _fill_histogram(
    data: Training, work: Workspace, rows: Indices, column: int, n_classes: int
) -> int:
    """Count the rows' draws by rank and class, list the occupied ranks, and return their number.

    Reading the ranks off a bit set puts them in order without a sort, and without a walk over
    the many ranks that a small node leaves empty.
    """
    ranks, n_ranks, stride = data.ranks[column], data.n_ranks[column], u64(n_classes)
    if n_ranks == 2 and n_classes == 2:
        return int(_fill_two_by_two(data, work, rows, ranks))
    if n_ranks <= WORD:
        word = u64(0)
        for row in rows:
            rank = ranks[row]
            work.histogram[rank * stride + data.labels[row]] += work.draws[row]
            word |= ONE << rank
        return int(_list_bits(word, u64(0), work.occupied, 0))
    if n_ranks <= 2 * len(rows):
        for row in rows:
            work.histogram[ranks[row] * stride + data.labels[row]] += work.draws[row]
        return int(_list_filled(work, n_ranks, n_classes))
    for row in rows:
        rank = ranks[row]
        work.histogram[rank * stride + data.labels[row]] += work.draws[row]
        work.marks[rank // WORD] |= ONE << (rank % WORD)
        work.marked_words[rank // WORD // WORD] |= ONE << (rank // WORD % WORD)
    return int(_list_marked(work))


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
    """`_best_cut` for the commonest case, with sums in registers and no division in the loop."""
    best_top, best_bottom, best_cut = 1.0, 0.0, 0
    scale_a, scale_b = work.scale[0], work.scale[1]
    total_a, total_b = scale_a * work.totals[0], scale_b * work.totals[1]
    below_a = below_b = 0
    for cut in range(count):
        cell = u64(2) * work.occupied[cut]
        below_a += work.histogram[cell]
        below_b += work.histogram[cell + ONE]
        work.histogram[cell] = work.histogram[cell + ONE] = 0
        a, b = scale_a * below_a, scale_b * below_b
        c, d = total_a - a, total_b - b
        # Half the weighted impurity, ab / (a + b) + cd / (c + d), as one fraction.
        top, bottom = a * b * (c + d) + c * d * (a + b), (a + b) * (c + d)
        if top * best_bottom < best_top * bottom and start <= cut < stop:
            best_top, best_bottom, best_cut = top, bottom, cut
    return -2 * best_top / best_bottom, best_cut


@kernel
def _search_column(
    data: Training, settings: Settings, work: Workspace, rows: Indices, column: int
) -> tuple[float, int, int]:
    """The purity and place of a column's best cut, and its number of distinct values."""
    if data.n_classes == 2 and not settings.entropy:
        count = _fill_histogram(data, work, rows, column, 2)
        start, stop = _allowed_cuts(data.ranks[column], work, rows, count, settings.min_leaf)
        purity, cut = _best_binary_gini_cut(work, count, start, stop)
    else:
        count = _fill_histogram(data, work, rows, column, data.n_classes)
        start, stop = _allowed_cuts(data.ranks[column], work, rows, count, settings.min_leaf)
        purity, cut = _best_cut(work, count, start, stop, settings.entropy)
    return purity, cut, count


@kernel
def _best_split(
    data: Training, settings: Settings, work: Workspace, rows: Indices
) -> tuple[float, int, int, int]:
    """The best split's purity, its column, and the ranks on either side of it.

    As in scikit-learn, a constant column counts towards `max_features`, but drawing goes on until
    one column varies. The purity is minus infinity when there is no allowed split.
    """
    best, best_column, low, high = -np.inf, 0, 0, 0
    columns, varied = work.columns, False
    for drawn in range(len(columns)):
        pick = u64(drawn) + _random_below(work, len(columns) - drawn)
        column = columns[pick]
        columns[pick], columns[drawn] = columns[drawn], column
        purity, cut, count = _search_column(data, settings, work, rows, column)
        if purity > best:
            best, best_column = purity, column
            low, high = work.occupied[u64(cut)], work.occupied[u64(cut + 1)]
        varied |= count > 1
        if best == 0 or (varied and drawn + 1 >= settings.max_features):
            break
    return best, best_column, low, high


@kernel
def _partition(ranks: Indices, rows: Indices, low: int) -> int:
    """Move the rows ranked `low` or less to the front, without a branch; return their number."""
    n_left = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[u64(n_left)] = rows[u64(n_left)], row
        n_left += ranks[row] <= low
    return n_left


@kernel
def _describe(work: Workspace, entropy: bool) -> tuple[float, float, int]:
    """The current node's weight, purity and number of classes."""
    weight, terms, n_present = 0.0, 0.0, 0
    for label, scale in enumerate(work.scale):
        weight += scale * work.totals[label]
        terms += _term(scale * work.totals[label], entropy)
        n_present += work.totals[label] > 0
    return weight, _purity(terms, weight, entropy), n_present


@kernel
def _push(work: Workspace, height: int, node: int, start: int, stop: int, depth: int) -> int:
    entry = work.pending[u64(height)]
    entry[0], entry[1], entry[2], entry[3] = node, start, stop, depth
    return height + 1


@kernel
def _grow_tree(
    data: Training, settings: Settings, work: Workspace, trees: Trees, gains: Floats, root: int
) -> int:
    """Grow one tree depth first from node `root`, and return the next free node."""
    free = root + 1
    n_drawn = _draw_rows(data, settings, work)
    _tally(data, work, work.rows[:n_drawn], work.pending_totals[0])
    height = _push(work, 0, root, 0, n_drawn, 0)
    while height:
        height -= 1
        entry = work.pending[u64(height)]
        node, start, stop, depth = u64(entry[0]), entry[1], entry[2], entry[3]
        rows = work.rows[start:stop]
        totals = work.pending_totals[u64(height)]
        for label in range(data.n_classes):
            work.totals[label] = totals[label]
        weight, before, n_present = _describe(work, settings.entropy)
        after = -np.inf
        if n_present > 1 and depth < settings.max_depth and len(rows) >= settings.min_split:
            after, column, low, high = _best_split(data, settings, work, rows)
        if after == -np.inf:
            trees.column[node], trees.threshold[node] = 0, np.inf
            trees.left[node], trees.missing_right[node] = node, False
            for label in range(data.n_classes):
                trees.shares[node, label] = work.scale[label] * work.totals[label] / weight
            continue
        n_left = _partition(data.ranks[column], rows, low)
        # The right child takes its parent's place on the stack, and what the left one leaves.
        left_totals = work.pending_totals[u64(height + 1)]
        _tally(data, work, rows[:n_left], left_totals)
        for label in range(data.n_classes):
            totals[label] -= left_totals[label]
        values = data.values[column]
        trees.column[node] = column
        trees.threshold[node] = (np.float64(values[low]) + np.float64(values[high])) / 2
        trees.left[node], trees.missing_right[node] = free, 2 * n_left <= len(rows)
        gains[column] += max(0.0, after - before)
        height = _push(work, height, free + 1, start + n_left, stop, depth + 1)
        height = _push(work, height, free, start, start + n_left, depth + 1)
        free += 2
    return free


@kernel
def grow_trees(data: Training, settings: Settings, work: Workspace, trees: Trees) -> int:
    """Fill `trees`, and return the number of nodes used."""
    free = 0
    for tree in range(settings.n_trees):
        trees.roots[tree] = free
        free = _grow_tree(data, settings, work, trees, trees.gains[tree], free)
    return free
