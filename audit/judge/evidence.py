"""Estimates, baselines, paired comparisons and curves, from out-of-fold predictions."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from audit.engine.designs import Design, Run, answers
from audit.model.result import Baseline, Comparison, Curves, Estimate, McNemar
from audit.stats.folds import pooled_for
from audit.stats.intervals import ALPHA, clip
from audit.stats.metrics import METRICS, Metric
from audit.stats.paired import delong, holm, mcnemar_of
from audit.stats.predictions import Predictions, pool

_ROC_POINTS = 41


def refusals(outer: Sequence[Run]) -> list[str]:
    """A note on the candidates that the searches passed over, if there were any."""
    searches = [fold.search for run in outer for fold in run]
    refused = [why for search in searches for why in search.refused]
    total = len(refused) + sum(len(search.trials) for search in searches)
    start = f"{len(refused)} of {total} candidates could not be fitted, and were passed over."
    return [f"{start} The first: {why}" for why in refused[:1]]


def kindest_form(metric: Metric, design: Design, outer: Sequence[Run]) -> Metric:
    """An error from probabilities or from hard labels, whichever is lower."""
    if not metric.also_from_labels:
        return metric
    hard = metric.after(Predictions.hardened)
    return metric if design.estimate(metric, outer) <= design.estimate(hard, outer) else hard


def estimate(metric: Metric, design: Design, outer: Sequence[Run]) -> Estimate:
    value = design.estimate(metric, outer)
    if np.isnan(value):
        return Estimate(metric=metric.name, note=f"Undefined: {metric.undefined_when}.")
    hardened = metric.also_from_labels and not metric.definition and metric != METRICS[metric.name]
    repeats = np.array([design.estimate(metric, [run]) for run in outer])
    repeats = repeats[np.isfinite(repeats)]
    return Estimate(
        metric=metric.name,
        estimate=value,
        interval=design.interval(metric, outer),
        noise=float(repeats.std(ddof=1) / np.sqrt(len(repeats))) if len(repeats) > 1 else None,
        note="From hard labels, which gives the lower error." if hardened else None,
    )


def definitions(metrics: Sequence[Metric]) -> tuple[str, ...]:
    return tuple(f"the {m.label} computed {m.definition}" for m in metrics if m.definition)


def baseline(
    name: str, metrics: Sequence[Metric], design: Design, outer: Sequence[Run]
) -> Baseline:
    return Baseline(method=name, scores=tuple(estimate(m, design, outer) for m in metrics))


def comparisons(
    metric: Metric, design: Design, name: str, runs: Sequence[Run], rivals: Mapping[str, list[Run]]
) -> tuple[Comparison, ...]:
    found = {rival: design.difference(metric, runs, theirs) for rival, theirs in rivals.items()}
    tests = {rival: test for rival, test in found.items() if test}
    span = metric.limits[1] - metric.limits[0]
    compared = []
    for (rival, test), p in zip(tests.items(), holm([t.p for t in tests.values()]), strict=True):
        pairs = list(zip(answers(runs), answers(rivals[rival]), strict=False))
        mcnemars = [_mcnemar(pool(ours), pool(theirs)) for ours, theirs in pairs]
        compared.append(
            Comparison(
                a=name,
                b=rival,
                metric=metric.name,
                difference=test.mean,
                interval=clip(test.interval, (-span, span)),
                p=p,
                raw_p=test.p,
                mcnemar=tuple(mcnemars),
                median_mcnemar=sorted(mcnemars, key=lambda m: m.p)[len(mcnemars) // 2],
                significant_repeats=sum(m.p < ALPHA for m in mcnemars),
                delong_p=_median_delong(pairs),
            )
        )
    return tuple(compared)


def _one_row_each(p: Predictions) -> Predictions:
    """McNemar and DeLong take rows to be independent, which a patient's rows are not."""
    return p.take(np.unique(p.patient, return_index=True)[1])


def _mcnemar(a: Predictions, b: Predictions) -> McNemar:
    test = mcnemar_of(_one_row_each(a).right, _one_row_each(b).right)
    return McNemar.model_validate(test, from_attributes=True)


def _median_delong(pairs: Sequence[tuple[list[Predictions], list[Predictions]]]) -> float | None:
    if pairs[0][0][0].n_classes > 2:
        return None
    p_values = []
    for pair in pairs:
        a, b = (_one_row_each(pooled_for(METRICS["auroc"], folds)) for folds in pair)
        if np.bincount(a.truth, minlength=2).min() < 2:
            return None
        p_values.append(delong(a.truth == 1, a.score[:, 1], b.score[:, 1]).p)
    return float(np.median(p_values))


def curves(outer: Sequence[Run]) -> Curves | None:
    """Over all repeats. Scores are ranked within folds, so the ROC area matches the estimate."""
    folds = [fold for run in answers(outer) for fold in run]
    usable = [p for p in folds if p.n_classes == 2 and 0 < p.truth.mean() < 1]
    if not usable:
        return None
    everything, grid = pool(folds), np.linspace(0, 1, _ROC_POINTS)
    aligned = pooled_for(METRICS["auroc"], usable)
    false, true, _ = roc_curve(aligned.truth, aligned.score[:, 1])
    roc = [(0.0, 0.0), *zip(grid.round(3), np.interp(grid, false, true).round(3), strict=True)]
    if everything.probability is None:
        return Curves(roc=tuple(roc))
    observed, predicted = calibration_curve(
        everything.truth, everything.probability[:, 1].clip(0, 1), n_bins=10, strategy="quantile"
    )
    return Curves(
        roc=tuple(roc), calibration=tuple(zip(predicted.round(3), observed.round(3), strict=True))
    )
