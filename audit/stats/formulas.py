"""The metrics' formulas, vectorised so that thousands of resamples cost one call.

Matrix formulas take (..., k, k) counts indexed [truth, predicted]. Row formulas take
(draws, rows) weights. An undefined value is NaN here; callers turn it into a reason.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audit.stats.arrays import Bools, Floats
from audit.stats.predictions import Predictions

Average = Literal["macro", "weighted"]


def ratio(top: Floats, bottom: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(bottom > 0, top / bottom, np.nan)


@dataclass(frozen=True)
class Cells:
    """Each class against the rest; the last axis is the class."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    @classmethod
    def of(cls, matrix: Floats) -> "Cells":
        tp = np.diagonal(matrix, axis1=-2, axis2=-1)
        fp, fn = matrix.sum(-2) - tp, matrix.sum(-1) - tp
        return cls(tp, fp, fn, matrix.sum((-2, -1))[..., None] - tp - fp - fn)

    def weights(self, average: Average) -> Floats:
        """A class that is neither in the truth nor predicted counts for nothing."""
        support = self.tp + self.fn
        return support if average == "weighted" else 1.0 * (support + self.fp > 0)


def sensitivity(c: Cells) -> Floats:
    return ratio(c.tp, c.tp + c.fn)


def specificity(c: Cells) -> Floats:
    return ratio(c.tn, c.tn + c.fp)


def precision(c: Cells) -> Floats:
    return ratio(c.tp, c.tp + c.fp)


def npv(c: Cells) -> Floats:
    return ratio(c.tn, c.tn + c.fn)


def f1(c: Cells) -> Floats:
    return ratio(2 * c.tp, 2 * c.tp + c.fp + c.fn)


def g_mean(c: Cells) -> Floats:
    return np.sqrt(sensitivity(c) * specificity(c))


def over_classes(
    formula: Callable[[Cells], Floats], average: Average | None, matrix: Floats
) -> Floats:
    """The positive class's value, or an average with scikit-learn's conventions."""
    cells = Cells.of(matrix)
    values = formula(cells)
    if average is None:
        return values[..., 1]
    weights = cells.weights(average)
    return ratio((np.nan_to_num(values) * weights).sum(-1), weights.sum(-1))


def accuracy(matrix: Floats) -> Floats:
    return ratio(np.trace(matrix, axis1=-2, axis2=-1), matrix.sum((-2, -1)))


def error_rate(matrix: Floats) -> Floats:
    return 1 - accuracy(matrix)


def balanced_accuracy(matrix: Floats) -> Floats:
    recalls = sensitivity(Cells.of(matrix))
    return ratio(np.nansum(recalls, axis=-1), np.isfinite(recalls).sum(-1))


def kappa(matrix: Floats) -> Floats:
    n, by_chance = matrix.sum((-2, -1)), (matrix.sum(-1) * matrix.sum(-2)).sum(-1)
    return ratio(n * np.trace(matrix, axis1=-2, axis2=-1) - by_chance, n * n - by_chance)


def mcc(matrix: Floats) -> Floats:
    """Gorodkin's (2004) form, which is Matthews's for two classes."""
    n, actual, predicted = matrix.sum((-2, -1)), matrix.sum(-1), matrix.sum(-2)
    covariance = n * np.trace(matrix, axis1=-2, axis2=-1) - (actual * predicted).sum(-1)
    spread = (n * n - (actual**2).sum(-1)) * (n * n - (predicted**2).sum(-1))
    # A constant prediction has no correlation with a truth that varies, which is the limit too.
    varies = actual.max(-1) < n
    return np.where(varies, np.nan_to_num(ratio(covariance, np.sqrt(np.abs(spread)))), np.nan)


def by_threshold(positive: Bools, score: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of positives and of negatives at each distinct score, highest first."""
    order = np.argsort(-score, kind="stable")
    starts = np.flatnonzero(np.r_[True, score[order][1:] != score[order][:-1]])
    ordered, hit = weights[:, order], positive[order]
    return np.add.reduceat(ordered * hit, starts, 1), np.add.reduceat(ordered * ~hit, starts, 1)


def auroc(positive: Bools, score: Floats, weights: Floats) -> Floats:
    hits, misses = by_threshold(positive, score, weights)
    outranked = (misses * (hits.cumsum(1) - hits / 2)).sum(1)
    return ratio(outranked, hits.sum(1) * misses.sum(1))


def average_precision(positive: Bools, score: Floats, weights: Floats) -> Floats:
    hits, misses = by_threshold(positive, score, weights)
    precisions = np.nan_to_num(ratio(hits.cumsum(1), (hits + misses).cumsum(1)))
    return ratio((hits * precisions).sum(1), hits.sum(1))


def over_rankings(
    formula: Callable[[Bools, Floats, Floats], Floats],
    average: Average | None,
    p: Predictions,
    weights: Floats,
) -> Floats:
    """The positive class's value, or the average of each class against the rest."""
    if average is None:
        return formula(p.truth == 1, p.score[:, 1], weights)
    classes = range(p.n_classes)
    values = np.stack([formula(p.truth == c, p.score[:, c], weights) for c in classes], axis=1)
    support = weights @ np.eye(p.n_classes)[p.truth]
    shares = np.isfinite(values) * (support if average == "weighted" else 1.0)
    return ratio((np.nan_to_num(values) * shares).sum(1), shares.sum(1))


def mean_error(p: Predictions, weights: Floats, power: int) -> Floats:
    """Averaged over the classes, as Weka does: for two classes it is |y − p| to that power."""
    if p.probability is None:
        return np.full(len(weights), np.nan)
    errors = np.abs(np.eye(p.n_classes)[p.truth] - p.probability) ** power
    return ratio(weights @ errors.mean(1), weights.sum(1))


def brier(p: Predictions, weights: Floats) -> Floats:
    """Summed over the classes, and halved for two, as scikit-learn does."""
    return mean_error(p, weights, 2) * (1 if p.n_classes == 2 else p.n_classes)


def mae(p: Predictions, weights: Floats) -> Floats:
    return mean_error(p, weights, 1)


def rmse(p: Predictions, weights: Floats) -> Floats:
    return np.sqrt(mean_error(p, weights, 2))


def rae(p: Predictions, weights: Floats) -> Floats:
    """MAE over that of always answering with the class shares."""
    shares = ratio(weights @ np.eye(p.n_classes)[p.truth], weights.sum(1, keepdims=True))
    return ratio(mae(p, weights), (2 * shares * (1 - shares)).mean(1))
