"""A metric of the positive class, taken for any one class against the rest."""

from dataclasses import replace

import numpy as np

from audit.stats.formulas import Cells
from audit.stats.metrics import Metric
from audit.stats.predictions import Predictions


def for_class(metric: Metric, position: int, label: str) -> Metric:
    def its_cells(c: Cells) -> Cells:
        tp, fp, fn, tn = (cell[..., position] for cell in (c.tp, c.fp, c.fn, c.tn))
        sides = ((tn, tp), (fn, fp), (fp, fn), (tp, tn))
        return Cells(*(np.stack(both, axis=-1) for both in sides))

    def against_the_rest(p: Predictions) -> Predictions:
        score = p.score[:, position]
        truth, called = (1 * (classes == position) for classes in (p.truth, p.label))
        return Predictions(truth, called, np.column_stack([-score, score]), None, p.patient)

    if metric.needs == "labels":
        changed = replace(metric, formula=lambda cells: metric.formula(its_cells(cells)))
    else:
        changed = metric.after(against_the_rest)
    return replace(
        changed,
        label=f"{metric.label} for '{label}'",
        others=tuple(for_class(other, position, label) for other in metric.others),
    )
