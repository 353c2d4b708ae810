"""`target_leak`: one feature that gives the class away."""

from collections.abc import Iterator

import numpy as np

from audit.data.column import Codes, Floats, renumber
from audit.data.copies import connect
from audit.data.task import Task
from audit.model.result import Finding

LEAST_BALANCED_ACCURACY = 0.99
LEAST_PATIENTS = 15
"""In each of two classes. With fewer, one of many columns could part them by chance."""


def target_leak(task: Task) -> Iterator[Finding]:
    """Judged on one row for each patient, since repeats let any fine column recall a label."""
    patient = task.copy_of if task.group is None else connect(task.copy_of, task.group)
    labelled = np.flatnonzero(task.target.present)
    rows = labelled[np.unique(patient[labelled], return_index=True)[1]]
    y = renumber((task.target.values if task.positive is None else task.positive)[rows])
    if np.sum(np.bincount(y) >= LEAST_PATIENTS) < 2:
        return
    for column in task.features:
        values = column.values[rows]
        score = _by_lookup(values, y)
        if not column.levels and y.max() == 1:
            score = max(score, _by_threshold(values, y))
        if score >= LEAST_BALANCED_ACCURACY:
            yield Finding(
                code="target_leak",
                message=f"'{column.name}' alone predicts '{task.target.name}' with a balanced "
                f"accuracy of {score:.1%}. Is it known before the outcome, and not derived "
                "from it?",
                data=task.dataset.name,
            )


def _by_lookup(values: Floats, y: Codes) -> float:
    """Predict each row from the other rows with its value. Being missing counts as a value."""
    codes, sizes = renumber(values), np.bincount(y)
    counts = np.zeros((codes.max() + 1, len(sizes)))
    np.add.at(counts, (codes, y), 1)
    right = [
        counts[
            (counts[:, c] - 1) / size > np.delete(counts / sizes, c, axis=1).max(axis=1), c
        ].sum()
        for c, size in enumerate(sizes)
    ]
    return float(np.mean(right / sizes))


def _by_threshold(values: Floats, y: Codes) -> float:
    """The best single cut, in either direction. A missing value counts as a miss."""
    present = ~np.isnan(values)
    codes = renumber(values[present])
    low0, low1 = (
        np.cumsum([0, *np.bincount(codes, y[present] == c)]) / np.sum(y == c) for c in (0, 1)
    )
    return float(max((low0 + low1[-1] - low1).max(), (low1 + low0[-1] - low0).max()) / 2)
