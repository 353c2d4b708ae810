"""The scores of matrices with any number of classes, in rational arithmetic."""

import math
from collections.abc import Sequence
from fractions import Fraction

from audit.arithmetic.solver.matrix import COMPLEMENTS, RATES, Cells, Counts
from audit.arithmetic.solver.windows import Windows
from audit.stats.metrics import METRICS

Square = Sequence[Sequence[int]]
"""Counts indexed [truth, predicted]. Of two classes, the second is the positive one."""
_ROOT_SCALE = 10**30
_ROOT_ERROR = Fraction(1, _ROOT_SCALE)


def means_fit(matrices: Sequence[Square], windows: Windows) -> bool:
    """Whether each score's mean lies in its window, by more than a root's rounding."""
    classes = list(map(_against_the_rest, matrices))
    for name, window in windows.items():
        total = sum((_score(name, each) for each in classes), Fraction(0))
        if total / len(classes) not in window.widened(-_ROOT_ERROR):
            return False
    return True


def _against_the_rest(matrix: Square) -> list[Counts]:
    rows, found = sum(map(sum, matrix)), []
    for c, line in enumerate(matrix):
        tp, actual, predicted = line[c], sum(line), sum(other[c] for other in matrix)
        found.append(Cells(tp, predicted - tp, actual - tp, rows - actual - predicted + tp))
    return found


def _score(name: str, classes: Sequence[Counts]) -> Fraction:
    """By its usual definition. An undefined rate is 0, as in scikit-learn."""
    if name in COMPLEMENTS:
        return 1 - _score(COMPLEMENTS[name], classes)
    actual, predicted = [c.tp + c.fn for c in classes], [c.tp + c.fp for c in classes]
    rows, right = sum(actual), sum(c.tp for c in classes)
    chance = sum(a * p for a, p in zip(actual, predicted, strict=True))
    if name == "accuracy":
        return Fraction(right, rows)
    if name == "kappa":
        return _ratio(rows * right - chance, rows**2 - chance)
    if name == "mcc":  # Gorodkin (2004).
        spread = math.prod(rows**2 - sum(n**2 for n in side) for side in (actual, predicted))
        above = rows * right - chance
        size = _root(_ratio(above**2, spread))
        return size if above >= 0 else -size
    if name == "balanced_accuracy":
        return _average("sensitivity", classes, [min(n, 1) for n in actual])
    average = METRICS[name].average
    base = name.removesuffix(f"_{average}")
    if average == "micro":
        fp = rows - right
        return _rate(base, Cells(right, fp, fp, sum(c.tn for c in classes)))
    if average == "macro":
        return _average(base, classes, [min(c.tp + c.fn + c.fp, 1) for c in classes])
    return _average(base, classes, actual) if average else _rate(base, classes[1])


def _average(name: str, classes: Sequence[Counts], weights: Sequence[int]) -> Fraction:
    rates = (weight * _rate(name, c) for weight, c in zip(weights, classes, strict=True))
    return sum(rates, Fraction(0)) / sum(weights)


def _rate(name: str, c: Counts) -> Fraction:
    if name == "g_mean":
        return _root(_rate("sensitivity", c) * _rate("specificity", c))
    right, wrong = RATES[name](c)
    return _ratio(right, right + wrong)


def _ratio(top: int, bottom: int) -> Fraction:
    return Fraction(top, bottom) if bottom else Fraction(0)


def _root(square: Fraction) -> Fraction:
    return Fraction(math.isqrt(int(square * _ROOT_SCALE**2)), _ROOT_SCALE)
