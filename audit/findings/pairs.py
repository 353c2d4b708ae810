"""Two columns that give the class together, such as a start and an end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from audit.data.column import Codes, Column, renumber
from audit.findings.strength import Labels, binned

_MOST_IN_GRIDS = 40
_MOST_IN_LINES = 300
_SCREENED_ROWS = 2000
_SCREENED_BINS = 5
_MOST_LEVELS = 30
_MOST_CLASSES = 10
_FINALISTS = 3


@dataclass(frozen=True)
class Pair:
    names: tuple[str, str]
    auroc: float


def best_pair(columns: Sequence[Column], labels: Labels) -> Pair | None:
    """All pairs are screened cheaply, and the best few are scored. Give the strongest first."""
    numbers = [c for c in columns if not c.levels and len(c.distinct) > 2][:_MOST_IN_LINES]
    coarse = [c for c in columns if len(c.levels) <= _MOST_LEVELS][:_MOST_IN_GRIDS]
    pairs = [*_by_line(numbers, labels), *_by_grid(coarse, labels)]
    return max(pairs, key=lambda pair: pair.auroc, default=None)


def _by_line(columns: Sequence[Column], labels: Labels) -> Iterator[Pair]:
    """Fisher's discriminant sees a small difference of two large values, which no grid can."""
    if len(columns) < 2:
        return
    x = np.column_stack([c.values / np.nanmax(np.abs(c.values)) for c in columns])
    x = np.nan_to_num((x - np.nanmean(x, axis=0)) / np.nanstd(x, axis=0))
    classes = sorted(labels.classes, key=lambda c: -labels.sizes[c])[:_MOST_CLASSES]
    gaps = np.array([x[labels.y == c].mean(axis=0) * np.sqrt(labels.sizes[c]) for c in classes])
    between, total = gaps.T @ gaps, x.T @ x / len(x) + 1e-9 * np.eye(len(columns))
    a, b = np.triu_indices(len(columns), 1)
    # Pillai's trace of each pair, written out for two columns.
    trace = between[a, a] * total[b, b] + between[b, b] * total[a, a]
    trace -= 2 * between[a, b] * total[a, b]
    trace /= total[a, a] * total[b, b] - total[a, b] ** 2
    for best in np.argsort(-trace)[:_FINALISTS]:
        both = [a[best], b[best]]
        block = np.ix_(both, both)
        values, vectors = np.linalg.eig(np.linalg.solve(total[block], between[block]))
        line = x[:, both] @ vectors[:, np.argmax(values.real)].real
        names = (columns[both[0]].name, columns[both[1]].name)
        yield Pair(names, labels.strength(Column("", line)))


def _by_grid(columns: Sequence[Column], labels: Labels) -> Iterator[Pair]:
    rows = np.random.default_rng(0).permutation(len(labels.y))[:_SCREENED_ROWS]
    y = renumber(labels.y[rows])
    cells = [binned(column.take(rows), _SCREENED_BINS) for column in columns]
    pairs = list(combinations(range(len(columns)), 2))
    pairs.sort(key=lambda pair: -_agreement(_crossed(cells[pair[0]], cells[pair[1]]), y))
    bins = int(np.clip(np.sqrt(len(labels.y) / 8), 2, 16))
    for a, b in pairs[:_FINALISTS]:
        grid = _crossed(binned(columns[a], bins), binned(columns[b], bins))
        yield Pair((columns[a].name, columns[b].name), labels.lookup_auroc(grid))


def _crossed(a: Codes, b: Codes) -> Codes:
    return np.asarray(a * (b.max() + 1) + b)


def _agreement(cells: Codes, y: Codes) -> float:
    """The expected number of rows that share their class with another row drawn from their cell."""
    classes = y.max() + 1
    counts = np.bincount(cells * classes + y, minlength=(cells.max() + 1) * classes)
    counts = counts.reshape(-1, classes)
    return float(np.sum(np.sum(counts * (counts - 1), 1) / np.maximum(counts.sum(1) - 1, 1)))
