"""Kernels that grow exact CART trees (Breiman et al. 1984), for any criterion and way to cut."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from audit.methods.trees.arrays import Floats, Indices, Limits, Trees, Workspace
from audit.methods.trees.compiler import choose, entry, kernel, u64
from audit.methods.trees.criterion import Criterion
from audit.methods.trees.cuts import Cuts
from audit.methods.trees.draws import bootstrap, random_below


@kernel
def _best_split(
    cuts: Cuts, criterion: Criterion, limits: Limits, work: Workspace, rows: Indices
) -> tuple[float, int, Any, Any]:
    """The best split's purity, its column, and the keys on either side of it.

    As in scikit-learn, a constant column counts towards `max_features`, but drawing goes on until
    one column varies. The purity is minus infinity when there is no allowed split.
    """
    columns, varied = work.columns, False
    best, best_column, low, high = -np.inf, columns[0], cuts.keys[0, 0], cuts.keys[0, 0]
    for drawn in range(len(columns)):
        pick = u64(drawn) + random_below(work.state, len(columns) - drawn)
        column = columns[pick]
        columns[pick], columns[drawn] = columns[drawn], column
        cut = cuts.cut(criterion, rows, column, limits.min_leaf, work.state)
        better = cut.purity > best  # never for NaN, which sums that overflowed can give
        best, best_column = cut.purity if better else best, choose(better, column, best_column)
        low, high = choose(better, cut.low, low), choose(better, cut.high, high)
        varied |= cut.varies
        if best == 0 or (varied and drawn + 1 >= limits.max_features):
            break
    return best, best_column, low, high


@kernel
def _partition(keys: NDArray[Any], rows: Indices, low: Any, into: Indices) -> int:
    """Copy the rows, those keyed `low` or less first, without a branch; return their number.

    Each row is written at both ends, and a later one overwrites the wrong copy.
    """
    n_left = 0
    for place in range(len(rows)):
        row = rows[place]
        into[u64(n_left)] = into[u64(len(rows) - 1 - place + n_left)] = row
        n_left += keys[row] <= low
    return n_left


@kernel
def _list_drawn(draws: Indices, into: Indices) -> int:
    count = 0
    for row in range(len(draws)):
        into[u64(count)] = row
        count += draws[row] > 0
    return count


@kernel
def _push(entry: Indices, node: int, start: int, stop: int, depth: int) -> None:
    entry[0], entry[1], entry[2], entry[3] = node, start, stop, depth


@kernel
def grow_tree(
    cuts: Cuts, criterion: Criterion, limits: Limits, work: Workspace, trees: Trees, tree: int
) -> int:
    """Grow a tree depth first from its root on the drawn rows, and return the next free node."""
    criterion.weigh(work.draws)
    root = np.int64(trees.roots[tree])
    _push(work.pending[0], root, 0, _list_drawn(work.draws, work.rows[0]), 0)
    free, height = root + 1, 1
    while height:
        height -= 1
        top = work.pending[u64(height)]
        node, start, stop, depth = u64(top[0]), top[1], top[2], top[3]
        rows = work.rows[u64(depth & 1)][start:stop]
        purity = -np.inf
        if criterion.tally(rows) and depth < limits.max_depth and len(rows) >= limits.min_split:
            purity, column, low, high = _best_split(cuts, criterion, limits, work, rows)
        if purity == -np.inf:
            trees.column[node], trees.threshold[node] = 0, np.inf
            trees.left[node], trees.missing_right[node] = node, False
            criterion.answer(rows, trees.answers[node])
            continue
        n_left = _partition(cuts.keys[column], rows, low, work.rows[u64(~depth & 1)][start:stop])
        trees.column[node] = column
        trees.threshold[node] = (cuts.value(column, low) + cuts.value(column, high)) / 2
        trees.left[node], trees.missing_right[node] = free, 2 * n_left <= len(rows)
        trees.gains[tree, column] += max(0.0, purity - criterion.purity())
        _push(top, free + 1, start + n_left, stop, depth + 1)
        _push(work.pending[u64(height + 1)], free, start, start + n_left, depth + 1)
        free, height = free + 2, height + 2
    return int(free)


@entry
def grow_forest(
    cuts: Cuts,
    criterion: Criterion,
    limits: Limits,
    work: Workspace,
    trees: Trees,
    resample: bool,
    cumulative: Floats,
) -> int:
    """Fill `trees`, each on a bootstrap if `resample`, and return the number of nodes used."""
    free = 0
    for tree in range(len(trees.roots)):
        if resample:
            bootstrap(work.state, cumulative, work.draws)
        trees.roots[tree] = free
        free = grow_tree(cuts, criterion, limits, work, trees, tree)
    return free
