"""The simulated papers' data: public tables, and populations that can be sampled again."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Rng: TypeAlias = np.random.Generator

_DATASETS = Path(__file__).parents[2] / "datasets"
_LEAST_IN_A_CLASS = 10
_VISIT_NOISE = 0.35


@dataclass(frozen=True, eq=False)
class Cohort:
    X: Array
    y: Array
    patient: Array
    """Rows of one patient are adjacent."""
    has_ids: bool = False
    """Whether the file names each row's patient. Copies of a record carry no id."""

    @property
    def patients(self) -> int:
        return len(np.unique(self.patient))

    @property
    def binary(self) -> bool:
        return bool(self.y.max() == 1)

    def take(self, rows: Array) -> "Cohort":
        return replace(self, X=self.X[rows], y=self.y[rows], patient=self.patient[rows])

    def write(self, path: Path) -> None:
        table = pd.DataFrame(self.X).add_prefix("x").assign(outcome=self.y)
        (table.assign(patient=self.patient) if self.has_ids else table).to_csv(path, index=False)


def unrelated(X: Array, y: Array) -> Cohort:
    """Each row is a patient of its own."""
    return Cohort(X, y, np.arange(len(y)))


@dataclass(frozen=True, eq=False)
class Population:
    """Normal classes that differ in centre and spread, so that no learner is exactly right."""

    shares: tuple[float, ...]
    centres: Array
    spreads: Array
    visits: bool
    coarse: bool

    def sample(self, rng: Rng, rows: int) -> Cohort:
        visits = rng.integers(1, 6, rows) if self.visits else 1
        patient = np.repeat(np.arange(rows), visits)[:rows]
        y = rng.choice(len(self.shares), patient[-1] + 1, p=self.shares)
        X = (self.centres[y] + self.spreads[y] * rng.normal(size=self.centres[y].shape))[patient]
        if self.visits:
            X += rng.normal(scale=_VISIT_NOISE, size=X.shape)
        X = 1.0 * (X > 0) if self.coarse else X.round(3)
        return Cohort(X, y[patient], patient, self.visits)


@dataclass(frozen=True)
class Synthetic:
    """A family of populations. Each paper has its own."""

    rows: tuple[int, ...] = (150, 200, 300, 500)
    shares: tuple[tuple[float, ...], ...] = ((0.5, 0.5), (0.6, 0.4))
    distance: tuple[float, float] = (0.8, 2.4)
    """Between two class centres, in standard deviations."""
    features: int = 8
    visits: bool = False
    coarse: bool = False
    copies: bool = False

    def draw(self, rng: Rng) -> tuple[Cohort, Population]:
        shares = self.shares[rng.integers(len(self.shares))]
        centres, spreads = np.zeros((2, len(shares), self.features))
        signal = np.linalg.qr(rng.normal(size=(5, len(shares))))[0].T
        centres[:, :5] = (signal - signal.mean(axis=0)) * rng.uniform(*self.distance) / np.sqrt(2)
        spreads[:, :5] = rng.normal(scale=0.15, size=signal.shape)
        population = Population(shares, centres, np.exp(spreads), self.visits, self.coarse)
        rows = int(rng.choice(self.rows))
        while True:
            cohort = population.sample(rng, rows)
            if np.bincount(cohort.y, minlength=len(shares)).min() >= _LEAST_IN_A_CLASS:
                break
        if self.copies:
            cohort = cohort.take(np.repeat(np.arange(rows), rng.integers(1, 5, rows)))
        return cohort, population


@dataclass(frozen=True)
class Real:
    """A bundled table, in a new order for each paper. Its last column is the class."""

    file: str
    header: bool = True
    binary: bool = True

    def draw(self, rng: Rng) -> tuple[Cohort, None]:
        table = pd.read_csv(_DATASETS / self.file, header=0 if self.header else None, na_values="?")
        table = table.dropna()
        X = table.iloc[:, :-1].to_numpy(float)
        y = np.unique(table.iloc[:, -1], return_inverse=True)[1]
        record = np.unique(X, axis=0, return_inverse=True)[1]
        patient = rng.permutation(len(y))[record]
        cohort = Cohort(X, np.minimum(y, 1) if self.binary else y, patient)
        return cohort.take(np.argsort(patient)), None


SCENARIOS: dict[str, Synthetic | Real] = {
    "balanced": Synthetic(),
    "rare class": Synthetic((200, 300, 500), ((0.95, 0.05), (0.9, 0.1))),
    "near-perfect": Synthetic(distance=(3.5, 5)),
    "repeat visits": Synthetic((300, 450, 600), visits=True),
    "copied rows": Synthetic((150, 200), copies=True),
    "binary features": Synthetic(features=6, coarse=True),
    "multiclass": Synthetic(shares=((0.4, 0.3, 0.3), (0.45, 0.25, 0.2, 0.1)), distance=(1.5, 3)),
    "many features": Synthetic((150, 200), distance=(0.3, 1.5), features=100),
    "large": Synthetic((1500, 5000), ((0.5, 0.5), (0.85, 0.15))),
    "Cleveland": Real("cleveland.data", header=False),
    "Cleveland, five classes": Real("cleveland.data", header=False, binary=False),
    "Statlog": Real("statlog.csv"),
    "Wisconsin": Real("breast-cancer.csv"),
    "Kaggle heart, with copies": Real("kaggle-heart-1025.csv"),
}
