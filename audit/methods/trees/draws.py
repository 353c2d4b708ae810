"""Kernels that draw a tree's rows, and count the draws."""

import numpy as np

from audit.methods.trees.arrays import Counts, Indices, Settings, Training, Workspace
from audit.methods.trees.compiler import HALF, kernel, u64


@kernel
def _random_bits(work: Workspace) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    work.state[0] += u64(0x9E3779B97F4A7C15)
    bits: np.uint64 = work.state[0]
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@kernel
def random_below(work: Workspace, limit: int) -> np.uint64:
    return u64((_random_bits(work) >> u64(32)) * u64(limit) >> u64(32))


@kernel
def unpack(pair: np.uint64) -> tuple[np.int64, np.int64]:
    return np.int64(np.uint32(pair)), np.int64(pair >> HALF)


@kernel
def tally(data: Training, work: Workspace, rows: Indices, totals: Counts) -> None:
    """Count the draws of each class among the rows."""
    if data.n_classes == 2:
        pair = u64(0)
        for row in rows:
            pair += work.paired_draws[row]
        totals[0], totals[1] = unpack(pair)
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
            work.draws[random_below(work, n_rows)] += 1
    else:
        for _ in range(n_rows):
            point = (_random_bits(work) >> u64(11)) * 2.0**-53 * work.cumulative[-1]
            work.draws[np.searchsorted(work.cumulative[:-1], point, side="right")] += 1


@kernel
def draw_rows(data: Training, settings: Settings, work: Workspace) -> int:
    """Draw and list a new tree's rows, weigh its classes, and return the number of rows."""
    if settings.bootstrap:
        _bootstrap(work)
    else:
        for row, label in enumerate(data.labels):
            work.draws[row], work.scale[label] = data.weights[row] > 0, data.weights[row]
    n_drawn = 0
    for row in range(len(work.draws)):
        work.rows[0, u64(n_drawn)] = row
        n_drawn += work.draws[row] > 0
    if data.n_classes == 2:
        for row in range(len(work.draws)):
            work.paired_draws[row] = u64(work.draws[row]) << (HALF * data.labels[row])
    if settings.balance_each_tree:
        tally(data, work, work.rows[0, :n_drawn], work.totals)
        for label in range(data.n_classes):
            work.scale[label] = 1 / max(1, work.totals[label])
    return n_drawn
