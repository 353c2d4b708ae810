"""Fit steps one after another, and keep track of whose rows are whose."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from imblearn.pipeline import Pipeline
from scipy.sparse import issparse
from sklearn.base import clone

from audit.splits import patients_are, patients_of
from audit.stats.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Training:
    X: Floats
    y: Ints
    patient: Ints | None


def is_sampler(step: Any) -> bool:
    return hasattr(step, "fit_resample")


def dense(X: Any) -> Floats:
    return np.asarray(X.toarray() if issparse(X) else X, dtype=float)


def fit_last(step: Any, rows: Training) -> None:
    # Steps get copies throughout: `copy=False` must not reach rows that other methods share.
    with patients_are(rows.patient, rows.X, rows.y):
        step.fit(rows.X.copy(), rows.y)


def fit_through(step: Any, rows: Training) -> Training:
    """Fit a transformer or a sampler, and return the rows that the next step trains on."""
    with patients_are(rows.patient, rows.X, rows.y):
        if not is_sampler(step):
            return Training(dense(step.fit_transform(rows.X.copy(), rows.y)), rows.y, rows.patient)
        X, y = step.fit_resample(rows.X.copy(), rows.y)
    return Training(dense(X), y, _resampled_patients(step, rows, dense(X)))


def apply(step: Any, X: Floats) -> Floats:
    """Pass unseen rows through a fitted step. Samplers act on training rows only."""
    return X if is_sampler(step) else dense(step.transform(X.copy()))


def _resampled_patients(sampler: Any, before: Training, X: Floats) -> Ints | None:
    """A kept or repeated row stays its patient's; a synthetic row is a new patient."""
    if before.patient is None:
        return None
    taken = getattr(sampler, "sample_indices_", ())
    if len(taken) == len(X):
        return np.asarray(before.patient[np.asarray(taken)])
    patient = before.patient.max() + 1 + np.arange(len(X))
    if np.array_equal(X[: len(before.X)], before.X):
        patient[: len(before.X)] = before.patient
        return np.asarray(patient)
    owner = {row.tobytes(): one for row, one in zip(before.X, before.patient, strict=True)}
    return np.array([owner.get(row.tobytes(), new) for row, new in zip(X, patient, strict=True)])


class Chain(Pipeline):
    """A list of steps nested in another step, such as one member of a vote."""

    steps: list[tuple[str, Any]]

    def fit(self, X: Any, y: Any) -> Self:
        self.steps = [(name, clone(step)) for name, step in self.steps]
        rows = Training(dense(X), np.asarray(y), patients_of(X, y))
        for _, step in self.steps[:-1]:
            rows = fit_through(step, rows)
        fit_last(self.steps[-1][1], rows)
        return self

    @property
    def coef_(self) -> Any:
        """For RFE and SelectFromModel."""
        return self.steps[-1][1].coef_

    @property
    def feature_importances_(self) -> Any:
        return self.steps[-1][1].feature_importances_
