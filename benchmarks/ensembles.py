"""Boosting and extra trees at their default settings, on tables that they were not tuned on."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from lightgbm import LGBMClassifier
from xgboost import XGBClassifier

from audit.data.table import load_table
from audit.methods.trees import CompiledAdaBoost, CompiledBoosting, CompiledExtraTrees
from benchmarks.calibration.real_tables import TARGET, RealTable
from benchmarks.forest import FRAMINGHAM
from benchmarks.timing import Row
from benchmarks.turns import against_scikit_learn, take_turns

ENSEMBLES = {
    "gradient boosting": CompiledBoosting,
    "AdaBoost": CompiledAdaBoost,
    "extra trees": CompiledExtraTrees,
}
SMALL = ("australian", "wisconsin")
"""The two unseen tables that are nearest to 700 rows."""

_ALIKE = {"n_estimators": 100, "max_depth": 3, "learning_rate": 0.1, "n_jobs": 1}
_BOOSTERS = {
    "LightGBM": partial(LGBMClassifier, num_leaves=8, verbosity=-1, **_ALIKE),
    "XGBoost": partial(XGBClassifier, **_ALIKE),
}


def measure() -> list[Row]:
    rows: list[Row] = []
    for name in SMALL:
        frame = RealTable(name).frame()
        y = np.unique(frame.pop(TARGET), return_inverse=True)[1]
        rows += _compare(name.title(), frame.to_numpy(float), y, small=True)
    table = load_table(FRAMINGHAM, Path())
    return [*rows, *_compare("Framingham", table.X, table.y, small=False)]


def _compare(table: str, X: np.ndarray, y: np.ndarray, small: bool) -> Iterator[Row]:
    repeats, speed_up = (8, 20) if small else (4, 10)
    for name, ours in ENSEMBLES.items():
        boosters = _BOOSTERS if small and ours is CompiledBoosting else {}
        runs = take_turns(ours, {"scikit-learn": ours.original, **boosters}, X, y, repeats)
        work = f"{name}, {table} ({len(X)} × {X.shape[1]})"
        yield against_scikit_learn(work, runs, speed_up)
        if boosters:
            faster, slower = sorted(boosters, key=lambda booster: runs[booster].seconds)
            seconds, theirs = runs["ours"].seconds, runs[faster].seconds
            note = f"{slower} takes {runs[slower].seconds * 1000:.3g} ms"
            yield Row(work, faster, seconds, theirs, "2×", theirs / seconds >= 2, note)
