"""The signs by which a single column gives the class away. Each returns its sentence, or None."""

from itertools import pairwise

import numpy as np

from audit.data.column import Codes, Column, Floats, renumber
from audit.findings.strength import Labels

LEAST_PATIENTS = 15
"""In each of two classes. With fewer, one of many columns could part them by chance."""
LEAST_ACCURACY = 0.99
LEAST_ACCURACY_OF_GAPS = 0.9
LEAST_PURITY = 0.95
_LEAST_FILLED = 4
_OFF_AVERAGE = 0.1
"""In standard deviations. Rounding, or rows that were dropped later, move a fill a little."""
_LEAST_DISTINCT = 15
_TIMES_NEIGHBOURS = 3
_AROUND = 5
_CHANCE_OF_FILLS = 1e-5


def determines_class(column: Column, labels: Labels) -> str | None:
    score = labels.lookup_accuracy(renumber(column.values))
    if not column.levels:
        score = max(score, _by_thresholds(column.values, labels))
    if score < LEAST_ACCURACY:
        return None
    return f"'{column.name}' alone gives the class, with a balanced accuracy of {score:.1%}."


def empty_by_class(column: Column, labels: Labels) -> str | None:
    sizes, rows = labels.sizes, len(labels.y)
    empty = np.bincount(labels.y, ~column.present)
    inside, outside = empty / np.maximum(sizes, 1), (empty.sum() - empty) / (rows - sizes)
    gaps = np.where(np.minimum(sizes, rows - sizes) >= LEAST_PATIENTS, abs(inside - outside), 0)
    label = np.argmax(gaps)
    if (1 + gaps[label]) / 2 < LEAST_ACCURACY_OF_GAPS:
        return None
    return (
        f"'{column.name}' is empty in {inside[label]:.0%} of the rows of one class, and in "
        f"{outside[label]:.0%} of the others."
    )


def filled_by_class(column: Column, labels: Labels) -> str | None:
    """Two values that are far commoner than those around them, each in a class of its own."""
    values, y = column.values[column.present], labels.y[column.present]
    distinct, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    if column.levels or len(distinct) < _LEAST_DISTINCT:
        return None
    common = np.argsort(-counts, kind="stable")[: 2 * len(labels.sizes) + 2]
    fills: dict[int, int] = {}
    for code in common[counts[common] >= _LEAST_FILLED]:
        around = np.delete(counts, code)[max(code - _AROUND, 0) : code + _AROUND]
        members = np.bincount(y[codes == code])
        label = int(np.argmax(members))
        if (
            members[label] >= LEAST_PURITY * counts[code]
            and counts[code] >= _TIMES_NEIGHBOURS * np.median(around)
            and _is_average(distinct[code], values[y == label])
        ):
            fills.setdefault(label, int(code))
    if len(fills) < 2 or _chance_of_purity(fills, codes, y) > _CHANCE_OF_FILLS:
        return None
    first, second = (
        f"{distinct[code]:.6g} in {counts[code]:,} rows" for code in [*fills.values()][:2]
    )
    return (
        f"'{column.name}' is {first} of one class and {second} of another, as if its gaps were "
        "filled class by class."
    )


def _is_average(value: float, values: Floats) -> bool:
    others = values[values != value]
    if len(others) < 2:
        return False
    averages = np.array([others.mean(), np.median(others)])
    return bool(np.abs(averages - value).min() <= _OFF_AVERAGE * others.std())


def _chance_of_purity(fills: dict[int, int], codes: Codes, y: Codes) -> float:
    """If the rows with each value had the classes of the rows nearest in value."""
    ordinary = np.flatnonzero(~np.isin(codes, list(fills.values())))
    chance = 1.0
    for label, code in fills.items():
        around = ordinary[np.argsort(np.abs(codes[ordinary] - code), kind="stable")[:30]]
        share = (np.sum(y[around] == label) + 1) / (len(around) + 1)
        chance *= share ** np.sum(codes == code)
    return chance


def _by_thresholds(values: Floats, labels: Labels) -> float:
    """The balanced accuracy of the best cuts between classes. A missing value is a miss."""
    present = ~np.isnan(values)
    codes, y = renumber(values[present]), labels.y[present]
    classes = np.flatnonzero(labels.sizes >= LEAST_PATIENTS)
    below = [np.cumsum(np.append(0, np.bincount(codes, y == c))) / labels.sizes[c] for c in classes]
    below.sort(key=lambda shares: -shares.sum())
    right = below[-1][-1] + sum((low - high).max() for low, high in pairwise(below))
    return float(right / len(classes))
