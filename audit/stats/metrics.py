"""Every metric, with its aliases and direction. A new metric is added here alone."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from audit.errors import InputError, suggestion
from audit.stats import formulas as f
from audit.stats.arrays import Floats
from audit.stats.definitions import DEFINITIONS
from audit.stats.predictions import Predictions
from audit.stats.printed import Printed


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    needs: Literal["labels", "scores", "probabilities"]
    formula: Callable[..., Floats]
    aliases: tuple[str, ...] = ()
    sign: int = 1
    """+1 where higher is better, −1 where lower is."""
    limits: tuple[float, float] = (0.0, 1.0)
    average: f.Average | None = None
    binary_only: bool = False
    """Speaks of the positive class, so a multiclass task needs one of its averages."""
    undefined_when: str = "the test rows hold one class only"
    also_from_labels: bool = False
    """Papers compute it from probabilities or from hard labels, and seldom say which."""
    definition: str = ""
    """Completes 'computed ...', for a metric among another's `others`."""
    others: tuple["Metric", ...] = ()
    """What other common libraries compute under the same name."""

    def of_matrix(self, matrix: Floats) -> Floats:
        """From (..., k, k) counts indexed [truth, predicted]; for metrics that need labels."""
        return self.formula(f.Cells.of(np.asarray(matrix, dtype=float)))

    def of_draws(self, p: Predictions, weights: Floats) -> Floats:
        """One value for each row of weights."""
        if self.needs == "labels":
            return self.formula(f.Cells.of_rows(p.truth, p.label, p.n_classes, weights))
        return self.formula(p, weights)

    def of(self, p: Predictions) -> float:
        """NaN where the metric is undefined; `undefined_when` gives the reason."""
        if self.needs == "labels":
            return float(self.formula(f.Cells.of_answers(p)))
        return float(self.of_draws(p, np.ones((1, len(p.truth))))[0])

    def after(self, change: Callable[[Predictions], Predictions]) -> "Metric":
        """The same metric on changed answers; for metrics that need more than labels."""
        return replace(self, formula=lambda p, weights: self.formula(change(p), weights))

    def read(self, text: str) -> Printed:
        """Parse a printed value of this metric, and refuse what it can't be."""
        printed = Printed.parse(text)
        low, high = self.limits
        # RAE has no upper limit, but 65 is far likelier to be a percentage than a ratio.
        if "%" not in text and min(high, 5) < printed.value <= 100:
            raise InputError(
                f"{self.name} is {printed.text}. Is that a percentage? "
                f"Then write {printed.text}%; otherwise give it as a fraction of one."
            )
        if not low <= printed.value <= high:
            raise InputError(
                f"{self.name} can't be {printed.text}: it lies in {low:g} to {high:g}."
            )
        return printed


def _with_averages(base: Metric) -> Iterator[Metric]:
    over = f.over_classes if base.needs == "labels" else f.over_rankings
    yield replace(base, formula=partial(over, base.formula, None), binary_only=True)
    for average in ("macro", "weighted"):
        stems = (base.name, *base.aliases)
        yield replace(
            base,
            name=f"{base.name}_{average}",
            label=f"{average} {base.label}",
            formula=partial(over, base.formula, average),
            aliases=(
                *(f"{stem}_{average}" for stem in base.aliases),
                *(f"{average}_{stem}" for stem in stems),
            ),
            average=average,
        )


_NO_POSITIVES = "the test rows hold no positives"
_NO_PROBABILITIES = "the method gives no probabilities"
_PER_CLASS = (
    Metric(
        "sensitivity", "sensitivity", "labels", f.sensitivity,
        ("recall", "tpr", "sens", "true_positive_rate"), undefined_when=_NO_POSITIVES,
    ),
    Metric(
        "specificity", "specificity", "labels", f.specificity,
        ("tnr", "spec", "true_negative_rate"), undefined_when="the test rows hold no negatives",
    ),
    Metric(
        "precision", "precision", "labels", f.precision,
        ("ppv", "positive_predictive_value"), undefined_when="no row is predicted positive",
    ),
    Metric(
        "npv", "NPV", "labels", f.npv,
        ("negative_predictive_value",), undefined_when="no row is predicted negative",
    ),
    Metric(
        "f1", "F1", "labels", f.f1,
        ("f1_score", "f_measure", "f_score"), undefined_when="no row is positive or called so",
    ),
    Metric("g_mean", "G-mean", "labels", f.g_mean, ("geometric_mean",)),
    Metric("auroc", "AUROC", "scores", f.auroc, ("auc", "roc_auc", "auc_roc", "c_statistic")),
    Metric(
        "average_precision", "average precision", "scores", f.average_precision,
        ("ap", "auprc", "pr_auc"), undefined_when=_NO_POSITIVES,
    ),
)  # fmt: skip
_error = partial(Metric, needs="probabilities", sign=-1, undefined_when=_NO_PROBABILITIES)
_WHOLE = (
    Metric("accuracy", "accuracy", "labels", f.accuracy, ("acc",)),
    Metric(
        "error_rate", "error rate", "labels", f.error_rate,
        ("error", "misclassification_rate", "classification_error"), sign=-1,
    ),
    Metric("balanced_accuracy", "balanced accuracy", "labels", f.balanced_accuracy, ("bacc",)),
    Metric(
        "kappa", "kappa", "labels", f.kappa, ("cohen_kappa", "cohens_kappa"), limits=(-1.0, 1.0),
        undefined_when="truth and prediction are all one class, so chance agreement is perfect",
    ),
    Metric(
        "mcc", "MCC", "labels", f.mcc, ("matthews", "matthews_corrcoef"), limits=(-1.0, 1.0),
    ),
    _error("brier", "Brier score", formula=f.brier, aliases=("brier_score",), limits=(0.0, 2.0)),
    _error("mae", "MAE", formula=f.mae, aliases=("mean_absolute_error",), also_from_labels=True),
    _error(
        "rmse", "RMSE", formula=f.rmse, aliases=("root_mean_squared_error",), also_from_labels=True
    ),
    _error(
        "rae", "RAE", formula=f.rae, aliases=("relative_absolute_error",),
        limits=(0.0, np.inf), also_from_labels=True,
    ),
)  # fmt: skip


def _with_others(usual: Metric) -> Metric:
    others = (
        replace(usual, formula=other.formula, definition=other.words)
        for other in DEFINITIONS
        if other.metric == usual.name
    )
    return replace(usual, others=tuple(others))


METRICS = {
    m.name: _with_others(m) for m in (*_WHOLE, *(m for b in _PER_CLASS for m in _with_averages(b)))
}


def _bare(name: str) -> str:
    return re.sub(r"[\s_'’-]", "", name.casefold())  # noqa: RUF001


_SPELLINGS = {name: m for m in METRICS.values() for name in (m.name, *m.aliases)}
_BY_BARE_NAME = {_bare(name): m for name, m in _SPELLINGS.items()}


def metric(name: str) -> Metric:
    """The metric of that name or alias, in any letter case and spacing."""
    if found := _BY_BARE_NAME.get(_bare(name)):
        return found
    raise InputError(f"Unknown metric '{name}'. {suggestion(name, _SPELLINGS)}")
