"""How honest authors get their scores: plain scikit-learn, and nothing from the audit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from sklearn import metrics as sk
from sklearn import model_selection as ms
from sklearn.base import clone

from benchmarks.calibration.cohorts import Array, Cohort

INNER_FOLDS = 3

Scorer: TypeAlias = Callable[[Array, Array], float]
SCORERS: dict[str, Scorer] = {
    "accuracy": sk.accuracy_score,
    "f1": partial(sk.f1_score, zero_division=0),
    "f1_macro": partial(sk.f1_score, average="macro", zero_division=0),
    "kappa": sk.cohen_kappa_score,
    "auroc": sk.roc_auc_score,
}


@dataclass(frozen=True)
class Method:
    steps: tuple[Any, ...]
    grid: Mapping[str, list[Any]] = field(default_factory=dict)
    """Settings of the last step, to be chosen by accuracy."""

    @property
    def least_in_a_class(self) -> int:
        """SMOTE needs neighbours. A run that can't be fitted has no score."""
        return max((s.k_neighbors + 1 for s in self.steps if isinstance(s, SMOTE)), default=0)

    def fit(self, rows: Cohort, seed: int) -> Any:
        steps = [clone(step) for step in self.steps]
        for step in steps:
            if hasattr(step, "random_state"):
                step.random_state = seed
        model = Pipeline([(f"s{i}", s) for i, s in enumerate(steps)]) if steps[1:] else steps[0]
        if self.grid:
            prefix = f"s{len(steps) - 1}__" if steps[1:] else ""
            grid = {prefix + name: values for name, values in self.grid.items()}
            inner = Design("kfold", folds=INNER_FOLDS).splits(rows, seed)
            model = ms.GridSearchCV(model, grid, cv=inner)
        return model.fit(rows.X, rows.y)


@dataclass(frozen=True)
class Design:
    split: str
    test_share: float = 0.2
    folds: int = 5
    train_rows: int = 0
    """Of a fixed or external split: the first rows train."""
    repeats: int = 1
    stratified: bool = True
    pooled: bool = True
    """Score all folds' answers at once, or else average the folds' scores."""

    @property
    def given(self) -> bool:
        return self.split in ("fixed", "external")

    def splits(self, rows: Cohort, seed: int) -> list[tuple[Array, Array]]:
        every, grouped = np.arange(len(rows.y)), rows.patients < len(rows.y)
        if self.given:
            return [(every[: self.train_rows], every[self.train_rows :])]
        if self.split == "leave_one_out":
            splitter = ms.LeaveOneGroupOut() if grouped else ms.LeaveOneOut()
        elif self.split == "kfold":
            by_row = ms.StratifiedKFold if self.stratified else ms.KFold
            kind = ms.GroupKFold if grouped else by_row
            splitter = kind(self.folds, shuffle=True, random_state=seed)
        else:
            by_row = ms.StratifiedShuffleSplit if self.stratified else ms.ShuffleSplit
            kind = ms.GroupShuffleSplit if grouped else by_row
            splitter = kind(1, test_size=self.test_share, random_state=seed)
        return list(splitter.split(rows.X, rows.y, rows.patient if grouped else None))

    def test_patients(self, rows: Cohort) -> int:
        return rows.take(np.concatenate([test for _, test in self.splits(rows, 0)])).patients


@dataclass(frozen=True, eq=False)
class Experiment:
    cohort: Cohort
    design: Design
    method: Method
    scorers: Mapping[str, Scorer]

    def run(self, seed: int, on_train: bool = False) -> Array:
        """One value for each scorer: the mean of the design's repeats."""
        seeds = np.random.default_rng(seed).integers(2**31, size=self.design.repeats)
        return np.asarray(np.mean([self._once(int(s), on_train) for s in seeds], axis=0))

    def true_scores(self, fresh: Cohort, seed: int) -> Array:
        """Of the model that the authors would ship, trained on every row that it may see."""
        rows = self.cohort.take(np.arange(self.design.train_rows or len(self.cohort.y)))
        return self._scores([self._answers(self.method.fit(rows, seed), fresh)])

    def _once(self, seed: int, on_train: bool) -> Array:
        folds = []
        for train, test in self.design.splits(self.cohort, seed):
            if np.bincount(self.cohort.y[train]).min() < self.method.least_in_a_class:
                return np.full(len(self.scorers), np.nan)
            model = self.method.fit(self.cohort.take(train), seed)
            folds.append(self._answers(model, self.cohort.take(train if on_train else test)))
        if self.design.pooled:
            return self._scores(folds)
        return np.asarray(np.nanmean([self._scores([fold]) for fold in folds], axis=0))

    def _answers(self, model: Any, rows: Cohort) -> Array:
        """Three rows: the truth, the predicted label, and a ranking if AUROC needs one."""
        ranking = label = model.predict(rows.X)
        if "auroc" in self.scorers and hasattr(model, "predict_proba"):
            ranking = model.predict_proba(rows.X)[:, 1]
        elif "auroc" in self.scorers:
            ranking = model.decision_function(rows.X)
        return np.array([rows.y, label, ranking])

    def _scores(self, folds: Sequence[Array]) -> Array:
        truth, label, ranking = np.hstack(folds)
        return np.array(
            [f(truth, ranking if name == "auroc" else label) for name, f in self.scorers.items()]
        )
