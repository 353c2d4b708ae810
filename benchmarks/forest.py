"""A 100-tree forest, fitted and asked for probabilities, against scikit-learn's on one thread."""

from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from audit.data.table import load_table
from audit.methods.forest import CompiledForest
from audit.spec.data import Data
from benchmarks.timing import Row, best_of

CLEVELAND = Data(dataset="cleveland", target="num", positive=[1, 2, 3, 4], missing="drop")
FRAMINGHAM = Data(dataset="framingham", target="TenYearCHD", positive=1, missing="drop")
SCORE_GAP = 0.005


def measure() -> list[Row]:
    return [
        _compare("Cleveland", CLEVELAND, repeats=20, speed_up=50),
        _compare("Framingham", FRAMINGHAM, repeats=8, speed_up=10),
    ]


def _compare(name: str, data: Data, repeats: int, speed_up: int) -> Row:
    """Median times over the folds, on which the two forests take turns and so share any noise."""
    table = load_table(data, Path())
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=repeats, random_state=0)
    CompiledForest(1).fit(table.X, table.y).predict_proba(table.X)  # loads the kernels
    runs = np.array(
        [
            [
                _run(forest(random_state=seed), table.X, table.y, train, test)
                for forest in (CompiledForest, RandomForestClassifier)
            ]
            for seed, (train, test) in enumerate(folds.split(table.X, table.y))
        ]
    )
    ours, theirs = np.median(runs[:, :, 0], axis=0)
    gaps = runs[:, 0, 1:] - runs[:, 1, 1:]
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
    X: np.ndarray,
    y: np.ndarray,
    train: np.ndarray,
    test: np.ndarray,
) -> tuple[float, float, float]:
    """Seconds, accuracy and AUROC on one fold."""
    seconds = best_of(lambda: forest.fit(X[train], y[train]).predict_proba(X[test]), 1)
    risk = forest.predict_proba(X[test])[:, 1]
    return seconds, np.mean((risk > 0.5) == y[test]), roc_auc_score(y[test], risk)
