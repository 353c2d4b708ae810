"""Kernels that grow exact CART trees (Breiman et al. 1984) on rank-encoded rows."""

import numpy as np

from audit.methods.trees.arrays import Floats, Indices, Settings, Training, Trees, Workspace
from audit.methods.trees.compiler import kernel, u64
from audit.methods.trees.cuts import best_split, describe
from audit.methods.trees.draws import draw_rows, tally


@kernel
def _partition(ranks: Indices, rows: Indices, low: int, into: Indices) -> int:
    """Copy the rows, those ranked `low` or less first, without a branch; return their number.

    Each row is written at both ends, and a later one overwrites the wrong copy.
    """
    n_left = 0
    for place in range(len(rows)):
        row = rows[place]
        into[u64(n_left)] = into[u64(len(rows) - 1 - place + n_left)] = row
        n_left += ranks[row] <= low
    return n_left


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
    n_drawn = draw_rows(data, settings, work)
    tally(data, work, work.rows[0, :n_drawn], work.pending_totals[0])
    height = _push(work, 0, root, 0, n_drawn, 0)
    while height:
        height -= 1
        entry = work.pending[u64(height)]
        node, start, stop, depth = u64(entry[0]), entry[1], entry[2], entry[3]
        rows = work.rows[u64(depth & 1), start:stop]
        totals = work.pending_totals[u64(height)]
        for label in range(data.n_classes):
            work.totals[label] = totals[label]
        weight, before, n_present = describe(work, settings.entropy)
        after = -np.inf
        if n_present > 1 and depth < settings.max_depth and len(rows) >= settings.min_split:
            after, column, low, high = best_split(data, settings, work, rows)
        if after == -np.inf:
            trees.column[node], trees.threshold[node] = 0, np.inf
            trees.left[node], trees.missing_right[node] = node, False
            for label in range(data.n_classes):
                trees.shares[node, label] = work.scale[label] * work.totals[label] / weight
            continue
        parted = work.rows[u64(~depth & 1), start:stop]
        n_left = _partition(data.ranks[column], rows, low, parted)
        # The right child takes its parent's place on the stack, and what the left one leaves.
        left_totals = work.pending_totals[u64(height + 1)]
        tally(data, work, parted[:n_left], left_totals)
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
