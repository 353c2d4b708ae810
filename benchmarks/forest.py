"""A 100-tree forest, fitted and asked for probabilities, against scikit-learn's on one thread."""

import time
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from audit.data.table import Table, load_table
from audit.methods.trees import CompiledForest
from audit.model.data import Data
from benchmarks.timing import Row

CLEVELAND = Data(dataset="cleveland", target="num", positive=[1, 2, 3, 4], missing="drop")
FRAMINGHAM = Data(dataset="framingham", target="TenYearCHD", positive=1, missing="drop")
SCORE_GAP = 0.005
OUR_SEEDS = 3  # the cheap forest is averaged over seeds, which narrows the difference's error


def measure() -> list[Row]:
    return [
        _compare("Cleveland", CLEVELAND, repeats=28, speed_up=50),
        _compare("Framingham", FRAMINGHAM, repeats=7, speed_up=10),
    ]


def _compare(name: str, data: Data, repeats: int, speed_up: int) -> Row:
    """Median times over the folds, on which the two forests take turns and so share any noise."""
    table = load_table(data, Path())
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0)
    CompiledForest(1).fit(table.X, table.y).predict_proba(table.X)  # loads the kernels
    our_runs, their_runs = [], []
    for fold, (train, test) in enumerate(folds.split(table.X, table.y)):
        seeds = range(OUR_SEEDS * fold, OUR_SEEDS * (fold + 1))
        runs = [_run(CompiledForest(random_state=seed), table, train, test) for seed in seeds]
        our_runs.append(np.mean(runs, axis=0))
        their_runs.append(_run(RandomForestClassifier(random_state=fold), table, train, test))
    ours, theirs = np.median(our_runs, axis=0)[0], np.median(their_runs, axis=0)[0]
    gaps = np.subtract(our_runs, their_runs)[:, 1:]
    gap, error = gaps.mean(axis=0), gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps))
    return Row(
        work=f"100-tree forest, {name}",
        against="scikit-learn",
        ours=float(ours),
        theirs=float(theirs),
        target=f"{speed_up}×, with accuracy and AUROC within {SCORE_GAP}",
        met=bool(theirs / ours >= speed_up and np.abs(gap).max() <= SCORE_GAP),
        note=(
            f"accuracy {gap[0]:+.4f} ± {error[0]:.4f}, AUROC {gap[1]:+.4f} ± {error[1]:.4f} "
            f"(mean difference ± standard error over {len(gaps)} folds)"
        ),
    )


def _run(
    forest: CompiledForest | RandomForestClassifier,
    table: Table,
    train: np.ndarray,
    test: np.ndarray,
) -> tuple[float, float, float]:
    """Seconds, accuracy and AUROC on one fold."""
    X, y, X_test, y_test = table.X[train], table.y[train], table.X[test], table.y[test]
    start = time.perf_counter()
    risk = forest.fit(X, y).predict_proba(X_test)[:, 1]
    seconds = time.perf_counter() - start
    return seconds, np.mean((risk > 0.5) == y_test), roc_auc_score(y_test, risk)
