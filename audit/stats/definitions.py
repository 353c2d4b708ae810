"""What other libraries compute under our metrics' names. docs/metrics.md says whose each is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from audit.stats import formulas as f
from audit.stats.arrays import Bools, Floats
from audit.stats.formulas import Average, Cells, ratio
from audit.stats.predictions import Predictions


def _mean_of_defined(values: Floats, weights: Floats) -> Floats:
    kept = weights * np.isfinite(values)
    return ratio((np.nan_to_num(values) * kept).sum(-1), kept.sum(-1))


def undefined_left_out(
    formula: Callable[[Cells], Floats], average: Average, cells: Cells
) -> Floats:
    return _mean_of_defined(formula(cells), cells.weights(average))


def undefined_as_one(formula: Callable[[Cells], Floats], average: Average, cells: Cells) -> Floats:
    return f.over_classes(lambda c: np.nan_to_num(formula(c), nan=1), average, cells)


def f1_of_averages(average: Average, cells: Cells) -> Floats:
    precision = f.over_classes(f.precision, average, cells)
    recall = f.over_classes(f.sensitivity, average, cells)
    return np.nan_to_num(ratio(2 * precision * recall, precision + recall))


def f1_of_classes_found(cells: Cells) -> Floats:
    """caret has no F1 for a class with no right answer, and no table by class for two classes."""
    if cells.n_classes == 2:
        return f.over_classes(f.f1, "macro", cells)
    return undefined_left_out(lambda c: np.where(c.tp > 0, f.f1(c), np.nan), "macro", cells)


def g_mean_of_averages(average: Average, cells: Cells) -> Floats:
    sensitivity = f.over_classes(f.sensitivity, average, cells)
    return np.sqrt(sensitivity * f.over_classes(f.specificity, average, cells))


def g_mean_of_recalls(cells: Cells) -> Floats:
    seen = cells.weights("macro")
    recalls = np.nan_to_num(f.sensitivity(cells))
    return np.asarray((recalls ** ratio(seen, seen.sum(-1, keepdims=True))).prod(-1))


def balanced_against_the_rest(cells: Cells) -> Floats:
    if cells.n_classes == 2:
        return f.balanced_accuracy(cells)
    return undefined_left_out(lambda c: (f.sensitivity(c) + f.specificity(c)) / 2, "macro", cells)


def mcc_against_the_rest(cells: Cells) -> Floats:
    def mcc(c: Cells) -> Floats:
        spread = (c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn)
        return ratio(c.tp * c.tn - c.fp * c.fn, np.sqrt(np.abs(spread)))

    return f.over_classes(mcc, "weighted", cells)


def trapezoid_precision(positive: Bools, score: Floats, weights: Floats) -> Floats:
    """The curve starts at a precision of 1, as scikit-learn draws it."""
    hits, misses = f.by_threshold(positive, score, weights)
    after = np.nan_to_num(ratio(hits.cumsum(1), (hits + misses).cumsum(1)), nan=1)
    before = np.column_stack([np.ones(len(after)), after[:, :-1]])
    return ratio((hits * (before + after) / 2).sum(1), hits.sum(1))


def auroc_of_pairs(average: Average, p: Predictions, weights: Floats) -> Floats:
    """Hand and Till (2001). A pair's weight, if it has one, is its number of rows."""
    areas, sizes = [], []
    for pair in combinations(np.unique(p.truth), 2):
        rows = np.isin(p.truth, pair)
        both = [f.auroc(p.truth[rows] == c, p.score[rows, c], weights[:, rows]) for c in pair]
        areas.append(np.mean(both, axis=0))
        sizes.append(weights[:, rows].sum(1))
    if not areas:
        return np.full(len(weights), np.nan)
    shares = np.column_stack(sizes) if average == "weighted" else np.ones(len(areas))
    return _mean_of_defined(np.column_stack(areas), shares)


def brier_averaged(p: Predictions, weights: Floats) -> Floats:
    return f.mean_error(p, weights, 2)


def brier_summed(p: Predictions, weights: Floats) -> Floats:
    return brier_averaged(p, weights) * p.n_classes


def brier_halved(p: Predictions, weights: Floats) -> Floats:
    return brier_summed(p, weights) / 2


@dataclass(frozen=True)
class Definition:
    metric: str
    words: str
    """Completes 'computed ...'."""
    formula: Callable[..., Floats]


_TRAPEZOID = "as the trapezoid area under the precision-recall curve"


def _of_averages(average: Average) -> Iterator[Definition]:
    rates = {"precision": f.precision, "npv": f.npv, "specificity": f.specificity}
    if average == "macro":  # A class with no sensitivity has no rows, and so no weight.
        rates["sensitivity"] = f.sensitivity
    for name, rate in rates.items():
        yield Definition(
            f"{name}_{average}",
            "without the classes for which it is undefined",
            partial(undefined_left_out, rate, average),
        )
        yield Definition(
            f"{name}_{average}",
            "with 1 for each class for which it is undefined",
            partial(undefined_as_one, rate, average),
        )
    yield Definition(
        f"f1_{average}",
        f"as the harmonic mean of {average} precision and {average} sensitivity",
        partial(f1_of_averages, average),
    )
    yield Definition(
        f"g_mean_{average}",
        f"as the geometric mean of {average} sensitivity and {average} specificity",
        partial(g_mean_of_averages, average),
    )
    yield Definition(
        f"auroc_{average}",
        "over pairs of classes, one against one",
        partial(auroc_of_pairs, average),
    )
    yield Definition(
        f"average_precision_{average}",
        _TRAPEZOID,
        partial(f.over_rankings, trapezoid_precision, average),
    )


DEFINITIONS = (
    *_of_averages("macro"),
    *_of_averages("weighted"),
    Definition(
        "average_precision", _TRAPEZOID, partial(f.over_rankings, trapezoid_precision, None)
    ),
    Definition("f1_macro", "without the classes that have no right answer", f1_of_classes_found),
    Definition(
        "g_mean_macro", "as the geometric mean of the classes' sensitivities", g_mean_of_recalls
    ),
    Definition(
        "balanced_accuracy",
        "for each class against the rest, and then averaged",
        balanced_against_the_rest,
    ),
    Definition(
        "mcc", "for each class against the rest, and weighted by class size", mcc_against_the_rest
    ),
    Definition(
        "log_loss", "with no probability under 1e-7, as in Keras", partial(f.log_loss, least=1e-7)
    ),
    Definition("brier", "as a sum over the classes", brier_summed),
    Definition("brier", "as half the sum over the classes", brier_halved),
    Definition("brier", "as a mean over the classes", brier_averaged),
)
