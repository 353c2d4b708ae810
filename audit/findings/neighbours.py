"""Ranks, and each row's nearest rows, in time that grows little faster than the table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from audit.data.column import Codes, Floats

_EXACT_ROWS = 2000
_LEAF_ROWS = 800
_TREES = 3


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A row for each point, nearest first."""

    rows: Codes
    distances: Floats


def ranks(values: Floats) -> Floats:
    """Between 0 and 1. Ties share their mean rank, and a missing value takes the middle."""
    present = ~np.isnan(values)
    _, codes, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    ranked = np.full(len(values), 0.5)
    ranked[present] = (np.cumsum(counts) - counts / 2)[codes] / max(len(codes), 1)
    return ranked


def nearest(points: Floats, k: int) -> Neighbours:
    """Exact in a small table. A large one is searched in the leaves of random projection trees."""
    points = points - points.mean(axis=0)
    if len(points) <= _EXACT_ROWS:
        return _exact(points, k)
    rng = np.random.default_rng(0)
    rows, distances = np.full((len(points), k), -1), np.full((len(points), k), np.inf)
    for _ in range(_TREES):
        for leaf in _leaves(points, np.arange(len(points)), rng):
            found = _exact(points[leaf], k)
            best = _merged(
                np.hstack([rows[leaf], leaf[found.rows]]),
                np.hstack([distances[leaf], found.distances]),
                k,
            )
            rows[leaf], distances[leaf] = best.rows, best.distances
    return Neighbours(rows, distances)


def _exact(points: Floats, k: int) -> Neighbours:
    lengths = np.sum(points**2, axis=1)
    squares = points @ (-2 * points.T)
    squares += lengths
    np.fill_diagonal(squares, np.inf)
    rows = np.argpartition(squares, k - 1, axis=1)[:, :k]
    found = np.take_along_axis(squares, rows, axis=1) + lengths[:, None]
    return _nearest_first(rows, np.sqrt(np.maximum(found, 0)), k)


def _leaves(points: Floats, rows: Codes, rng: np.random.Generator) -> Iterator[Codes]:
    if len(rows) <= _LEAF_ROWS:
        yield rows
        return
    a, b = points[rng.choice(rows, 2, replace=False)]
    for half in np.array_split(rows[np.argsort(points[rows] @ (a - b), kind="stable")], 2):
        yield from _leaves(points, half, rng)


def _merged(rows: Codes, distances: Floats, k: int) -> Neighbours:
    """Several trees may have found the same neighbour."""
    order = np.argsort(rows, axis=1)
    rows = np.take_along_axis(rows, order, axis=1)
    distances = np.take_along_axis(distances, order, axis=1)
    distances[:, 1:][rows[:, 1:] == rows[:, :-1]] = np.inf
    return _nearest_first(rows, distances, k)


def _nearest_first(rows: Codes, distances: Floats, k: int) -> Neighbours:
    order = np.argsort(distances, axis=1)[:, :k]
    return Neighbours(np.take_along_axis(rows, order, 1), np.take_along_axis(distances, order, 1))
