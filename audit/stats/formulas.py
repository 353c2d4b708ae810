"""The metrics' formulas, vectorised so that thousands of resamples cost one call.

Formulas on labels take `Cells`, so their cost is linear in the classes. Row formulas take
(draws, rows) weights. An undefined value is NaN here; callers turn it into a reason.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from audit.stats.arrays import Bools, Floats, Ints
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
        """From (..., k, k) counts indexed [truth, predicted]."""
        tp = np.diagonal(matrix, axis1=-2, axis2=-1)
        return cls._of_totals(tp, matrix.sum(-1), matrix.sum(-2))

    @classmethod
    def of_answers(cls, p: Predictions) -> "Cells":
        counted = (p.truth[p.right], p.truth, p.label)
        return cls._of_totals(
            *(np.bincount(c, minlength=p.n_classes).astype(float) for c in counted)
        )

    @classmethod
    def of_rows(cls, truth: Ints, label: Ints, n_classes: int, weights: Floats) -> "Cells":
        """For each row of (draws, rows) weights."""

        def totals(classes: Ints, counted: Bools) -> Floats:
            member = (counted.astype(float), classes, np.arange(len(classes) + 1))
            return np.asarray(weights @ csr_array(member, shape=(len(classes), n_classes)))

        every = np.ones(len(truth), dtype=bool)
        tp = totals(truth, truth == label)
        return cls._of_totals(tp, totals(truth, every), totals(label, every))

    @classmethod
    def _of_totals(cls, tp: Floats, actual: Floats, predicted: Floats) -> "Cells":
        fp, fn = predicted - tp, actual - tp
        return cls(tp, fp, fn, np.maximum(actual.sum(-1, keepdims=True) - actual - fp, 0))

    @property
    def n_classes(self) -> int:
        return int(self.tp.shape[-1])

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


def f_beta(beta: float, c: Cells) -> Floats:
    right = (1 + beta**2) * c.tp
    return ratio(right, right + beta**2 * c.fn + c.fp)


def one_minus(rate: Callable[[Cells], Floats], c: Cells) -> Floats:
    return 1 - rate(c)


def youden(c: Cells) -> Floats:
    return sensitivity(c) + specificity(c) - 1


def _without_zeros(c: Cells, divisor: Floats) -> Cells:
    """Half a row where a ratio would divide by none. Else the best runs would have no value."""
    empty = (divisor == 0) & (c.tp + c.fn > 0) & (c.tn + c.fp > 0)
    tp, fp, fn, tn = (np.where(empty & (n == 0), 0.5, n) for n in (c.tp, c.fp, c.fn, c.tn))
    return Cells(tp, fp, fn, tn)


def positive_likelihood_ratio(cells: Cells) -> Floats:
    c = _without_zeros(cells, cells.fp)
    return ratio(sensitivity(c), ratio(c.fp, c.fp + c.tn))


def negative_likelihood_ratio(cells: Cells) -> Floats:
    c = _without_zeros(cells, cells.tn)
    return ratio(1 - sensitivity(c), specificity(c))


def diagnostic_odds_ratio(cells: Cells) -> Floats:
    c = _without_zeros(cells, cells.fp * cells.fn)
    return ratio(c.tp * c.tn, c.fp * c.fn)


def g_mean(c: Cells) -> Floats:
    return np.sqrt(sensitivity(c) * specificity(c))


def over_classes(
    formula: Callable[[Cells], Floats], average: Average | None, cells: Cells
) -> Floats:
    """The positive class's value, or an average with scikit-learn's conventions."""
    values = formula(cells)
    if average is None:
        return values[..., 1]
    weights = cells.weights(average)
    return ratio((np.nan_to_num(values) * weights).sum(-1), weights.sum(-1))


def of_summed_cells(formula: Callable[[Cells], Floats], c: Cells) -> Floats:
    """The micro average."""
    return formula(Cells(*(cell.sum(-1) for cell in (c.tp, c.fp, c.fn, c.tn))))


def accuracy(c: Cells) -> Floats:
    return ratio(c.tp.sum(-1), (c.tp + c.fn).sum(-1))


def error_rate(c: Cells) -> Floats:
    return 1 - accuracy(c)


def balanced_accuracy(c: Cells) -> Floats:
    recalls = sensitivity(c)
    return ratio(np.nansum(recalls, axis=-1), np.isfinite(recalls).sum(-1))


def kappa(c: Cells) -> Floats:
    actual, predicted = c.tp + c.fn, c.tp + c.fp
    n, by_chance = actual.sum(-1), (actual * predicted).sum(-1)
    return ratio(n * c.tp.sum(-1) - by_chance, n * n - by_chance)


def mcc(c: Cells) -> Floats:
    """Gorodkin's (2004) form, which is Matthews's for two classes."""
    actual, predicted = c.tp + c.fn, c.tp + c.fp
    n = actual.sum(-1)
    covariance = n * c.tp.sum(-1) - (actual * predicted).sum(-1)
    spread = (n * n - (actual**2).sum(-1)) * (predicted.sum(-1) ** 2 - (predicted**2).sum(-1))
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


def of_one_ranking(
    formula: Callable[[Bools, Floats, Floats], Floats], p: Predictions, weights: Floats
) -> Floats:
    """The micro average: every pair of a row and a class is ranked together."""
    members = p.truth[:, None] == np.arange(p.n_classes)
    return formula(members.ravel(), p.score.ravel(), np.repeat(weights, p.n_classes, axis=1))


def log_loss(p: Predictions, weights: Floats, least: float = float(np.finfo(float).eps)) -> Floats:
    """A probability counts as `least` at the least, by default as in scikit-learn."""
    if p.probability is None:
        return np.full(len(weights), np.nan)
    of_the_truth = p.probability[np.arange(len(p.truth)), p.truth]
    return ratio(weights @ -np.log(np.maximum(of_the_truth, least)), weights.sum(1))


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
