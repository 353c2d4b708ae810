"""One real table, plain or with a leak, scored by an author and then checked by the audit."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import audit
from audit.engine.options import Options
from audit.errors import InputError
from audit.stats.arrays import Ints
from benchmarks.calibration.planted_leaks import LEAKS
from benchmarks.calibration.real_tables import TARGET, RealTable

PLAIN_ROWS = 5000
PLANTED_ROWS = 600
FOLDS = 5
_OPTIONS = Options(jobs=1, cache=False, explain=False)
_IDS = ("patient_id", "label", "seen")
"""The planted columns that an author would not give to a model."""
_BY_NEIGHBOURS = (
    "Subjects with an id", "Near copies", "SMOTE", "Drift in row order", "Drift with a date",
)  # fmt: skip
_STEPS: dict[str, list[Any]] = {
    "tree": ["SimpleImputer", "DecisionTreeClassifier"],
    "3-NN": ["SimpleImputer", "StandardScaler", {"KNeighborsClassifier": {"n_neighbors": 3}}],
}


@dataclass(frozen=True, eq=False)
class Paper:
    table: str
    leak: str | None
    learner: str
    frame: pd.DataFrame
    printed: float
    gain: float
    """What the leak adds to the balanced accuracy."""


@dataclass(frozen=True)
class Trial:
    table: str
    leak: str | None
    learner: str
    gain: float
    verdict: str
    confirmed: tuple[str, ...]
    """The codes of the confirmed doubts, each with its subject."""


def papers(table: RealTable) -> Iterator[Paper]:
    plain = table.frame(PLAIN_ROWS)
    for learner in _STEPS:
        yield Paper(table.name, None, learner, plain, _score(plain, learner), gain=0)
    small = _without_row_names(table.frame(PLANTED_ROWS))
    for leak, plant in LEAKS.items():
        rng = np.random.default_rng(zlib.crc32(f"{table.name} {leak}".encode()))
        if small[TARGET].nunique() > 1 and (planted := plant(small, rng)):
            learner = "3-NN" if leak in _BY_NEIGHBOURS else "tree"
            printed = _score(planted.leaky, learner)
            gain = printed - _score(planted.sound, learner, planted.together)
            yield Paper(table.name, leak, learner, planted.leaky, printed, gain)


def trials(table: RealTable) -> list[Trial]:
    return [_checked(paper) for paper in papers(table)]


def _without_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    whole = frame.select_dtypes(exclude="float").columns
    return frame.drop(columns=[name for name in whole if frame[name].nunique() > 0.95 * len(frame)])


def _inputs(frame: pd.DataFrame) -> list[str]:
    return [name for name in _without_row_names(frame) if name not in (TARGET, *_IDS)]


def _score(frame: pd.DataFrame, learner: str, together: Ints | None = None) -> float:
    """Cross-validated in plain scikit-learn, as an author would."""
    last = DecisionTreeClassifier(random_state=0) if learner == "tree" else KNeighborsClassifier(3)
    model = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), last)
    shuffled = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    folds = shuffled if together is None else GroupKFold(FOLDS)
    X, y = pd.get_dummies(frame[_inputs(frame)]).to_numpy(float), frame[TARGET].to_numpy(str)
    return float(
        balanced_accuracy_score(y, cross_val_predict(model, X, y, groups=together, cv=folds))
    )


def _checked(paper: Paper) -> Trial:
    classes = sorted(set(paper.frame[TARGET]))
    positive = {"positive": classes[-1]} if len(classes) == 2 else {}
    labels = list(
        paper.frame.select_dtypes(exclude="number").columns.intersection(_inputs(paper.frame))
    )
    scores = {"balanced_accuracy": f"{paper.printed:.1%}"}
    claim_file = {
        "format": 1,
        "id": "trial",
        "paper": {"title": paper.table},
        "data": {"file": "table.csv", "target": TARGET, "categorical": labels, **positive},
        "protocol": {"split": "kfold", "folds": FOLDS},
        "methods": {"model": {"steps": _STEPS[paper.learner]}},
        "claims": [{"id": "headline", "method": "model", "scores": scores}],
        "rerun": {"repeats": 3},
    }
    with TemporaryDirectory() as folder:
        paper.frame.to_csv(Path(folder, "table.csv"), index=False)
        Path(folder, "claim.yaml").write_text(json.dumps(claim_file), "utf-8")
        try:
            result = audit.check(Path(folder, "claim.yaml"), _OPTIONS)
        except InputError:
            return Trial(paper.table, paper.leak, paper.learner, paper.gain, "error", ())
    confirmed = tuple(
        finding.code if finding.subject is None else f"{finding.code} ({finding.subject})"
        for finding in result.findings
        if finding.state == "confirmed"
    )
    verdict = str(result.claims[0].verdict)
    return Trial(paper.table, paper.leak, paper.learner, paper.gain, verdict, confirmed)
