"""Intervals and paired tests for the authors' own predictions."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from audit.data.answers import Answers, read_answers
from audit.model.compare import AurocDifference, Cochran, Compared, ModelScores, Pair
from audit.model.result import Estimate, McNemar
from audit.stats.intervals import Z, clip, clopper_pearson, count_interval, wilson
from audit.stats.metrics import METRICS, Metric
from audit.stats.paired import cochran_q, delong, holm, mcnemar_of
from audit.stats.predictions import Predictions

_BINARY = ("sensitivity", "specificity", "precision", "npv", "f1")
_MULTICLASS = ("sensitivity_macro", "precision_macro", "f1_macro")
_EITHER = ("balanced_accuracy", "kappa", "mcc")


def compare_file(
    path: Path,
    truth: str,
    positive: Sequence[str] = (),
    exclude: Sequence[str] = (),
    threshold: float | None = None,
    groups: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
) -> Compared:
    if (groups, sheet, header) != (None, None, None):
        raise NotImplementedError("groups, sheet and header")
    table = read_answers(path, truth, positive, exclude, threshold)
    pairs = [_pair(a, b) for a, b in combinations(table.models, 2)]
    adjusted = iter(holm([pair.mcnemar.p for pair in pairs if pair.mcnemar]))
    right = [model.predictions.right for model in table.models if model.has_labels]
    q = cochran_q(np.column_stack(right)) if len(right) > 2 else None
    models = tuple(_scores(model, table.positive is not None) for model in table.models)
    return Compared(
        rows=len(table.models[0].predictions.truth),
        positive=table.positive,
        models=models,
        pairs=tuple(p.model_copy(update={"holm_p": p.mcnemar and next(adjusted)}) for p in pairs),
        cochran=Cochran(q=q.q, p=q.p) if q else None,
        notes=(*table.notes, *_backwards(models)),
    )


def _backwards(models: Sequence[ModelScores]) -> list[str]:
    return [
        f"'{model.name}' ranks the positive class lower: its AUROC's interval lies below 0.5. "
        "Is it a score for the other class? It is reported as it stands."
        for model in models
        for score in model.scores
        if score.metric == "auroc" and score.interval and score.interval[1] < 0.5
    ]


def _scores(model: Answers, binary: bool) -> ModelScores:
    p = model.predictions
    right = int(p.right.sum())
    names = ["accuracy", *(_BINARY if binary else _MULTICLASS), *_EITHER] * model.has_labels
    names += ["auroc", "average_precision"] * model.has_scores
    names += ["brier"] * (p.probability is not None)
    return ModelScores(
        name=model.name,
        scores=tuple(_estimate(METRICS[name], p) for name in names),
        exact_accuracy=clopper_pearson(right, len(p.truth)) if model.has_labels else None,
    )


def _estimate(metric: Metric, p: Predictions) -> Estimate:
    value = metric.of(p)
    if np.isnan(value):
        return Estimate(metric=metric.name, note=f"Undefined: {metric.undefined_when}.")
    out_of = {
        "accuracy": len(p.truth),
        "sensitivity": np.sum(p.truth == 1),
        "specificity": np.sum(p.truth == 0),
        "precision": np.sum(p.label == 1),
        "npv": np.sum(p.label == 0),
    }.get(metric.name)
    interval = wilson(value * out_of, out_of) if out_of else count_interval(metric, value, [p])
    return Estimate(metric=metric.name, estimate=value, interval=interval)


def _pair(a: Answers, b: Answers) -> Pair:
    first, second = a.predictions, b.predictions
    mcnemar = areas = None
    if a.has_labels and b.has_labels:
        mcnemar = McNemar.model_validate(
            mcnemar_of(first.right, second.right), from_attributes=True
        )
    if a.has_scores and b.has_scores and np.bincount(first.truth, minlength=2).min() > 1:
        test = delong(first.truth == 1, first.score[:, 1], second.score[:, 1])
        half = Z * test.variance**0.5
        interval = clip((test.value - half, test.value + half), (-1, 1))
        areas = AurocDifference(difference=test.value, interval=interval, p=test.p)
    return Pair(a=a.name, b=b.name, mcnemar=mcnemar, delong=areas)
