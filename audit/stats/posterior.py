"""Intervals for scores of one confusion matrix, at a cost that is linear in its classes."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import hmean

from audit.stats.formulas import Cells
from audit.stats.intervals import Interval, central, union
from audit.stats.metrics import Metric
from audit.stats.predictions import Predictions

_DRAWS, _AT_ONCE = 2000, 100


def matrix_intervals(metrics: Sequence[Metric], p: Predictions, worth: float) -> list[Interval]:
    """From the Dirichlet posterior of the matrix, where a row is `worth` of an observation.

    The prior is Jeffreys's half a row in each cell of a 2×2 matrix, and the same total for more
    classes. Each class keeps its share for errors in one cell, so most empty cells need no draw.
    """
    if not metrics:
        return []
    k = p.n_classes
    classes = np.arange(2) if k == 2 else np.unique(p.truth)
    m = len(classes)
    cells = np.r_[p.truth * k + p.label, classes * k + classes, classes * k + np.roll(classes, -1)]
    mass = np.repeat([worth, 2 / m**2, 2 * (m - 1) / m**2], [len(p.truth), m, m])
    occupied, place = np.unique(cells, return_inverse=True)
    shape, rng, values = np.bincount(place, mass), np.random.default_rng(0), []
    for _ in range(_DRAWS // _AT_ONCE):
        weights = rng.gamma(shape, size=(_AT_ONCE, len(shape)))
        drawn = Cells.of_rows(occupied // k, occupied % k, k, weights)
        values.append([metric.formula(drawn) for metric in metrics])
    intervals = []
    for metric, draws in zip(metrics, np.concatenate(values, axis=1), strict=True):
        interval = central(draws)
        if k > 2 and (metric.average or metric.name == "balanced_accuracy"):
            spread = (draws - np.nanmean(draws)) * _small_class_factor(p, worth)
            interval = union(interval, central(metric.of(p) + spread))
        intervals.append(interval)
    return intervals


def _small_class_factor(p: Predictions, worth: float) -> float:
    """In a class of n rows the posterior has (n − 1) / (n + 1) of a rate's sampling variance.

    Over many small classes that does not average out, and neither does its bias.
    """
    n = max(float(hmean(np.unique(p.truth, return_counts=True)[1])) * worth, 2)
    return float(np.sqrt((n + 1) / (n - 1)))
