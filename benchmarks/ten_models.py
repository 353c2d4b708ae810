"""A ten-model paper with a leak, audited with explanations by this code and by version 0.1.0."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.calibration.real_tables import TARGET, RealTable
from benchmarks.timing import Row
from benchmarks.whole_audit import ROOT, run_audit

RELEASE = "906858d"
METRICS = ("accuracy", "recall", "f1", "auroc")
PRINTED = {
    "ExtraTreesClassifier": "85.8% 87.8% 86.1% 0.948",
    "RandomForestClassifier": "85.7% 90.4% 86.4% 0.944",
    "DecisionTreeClassifier": "81.7% 88.0% 82.8% 0.817",
    "GradientBoostingClassifier": "80.8% 86.4% 81.8% 0.897",
    "AdaBoostClassifier": "78.3% 78.4% 78.3% 0.857",
    "MLPClassifier": "78.2% 80.6% 78.7% 0.861",
    "SVC": "77.3% 80.4% 77.9% 0.861",
    "KNeighborsClassifier": "76.3% 80.2% 77.1% 0.835",
    "LogisticRegression": "74.3% 73.0% 73.9% 0.830",
    "GaussianNB": "73.6% 70.0% 72.5% 0.819",
}
"""From 10-fold cross-validation on Pima, oversampled before the split. So every claim fails."""


def measure() -> list[Row]:
    with TemporaryDirectory() as scratch:
        paper, release = _write_paper(Path(scratch)), Path(scratch) / "release"
        for command in ("clone", ROOT, release), ("-C", release, "checkout", RELEASE):
            subprocess.run(["git", *command], check=True, capture_output=True)
        ours, theirs = (_seconds(paper, code) for code in (ROOT, release))
    work = "ten models with explanations, two cores"
    return [Row(work, "version 0.1.0", ours, theirs, "3×", theirs >= 3 * ours)]


def _seconds(paper: Path, code: Path) -> float:
    flags = ("--no-cache", "--jobs", "2")
    run_audit(paper, *flags, "--quick", "--no-explain", code=code)  # compiles the kernels
    return run_audit(paper, *flags, code=code).seconds


def _write_paper(folder: Path) -> Path:
    RealTable("pima").frame().to_csv(folder / "pima.csv", index=False)
    content = {
        "format": 1,
        "id": "ten-models",
        "paper": {"title": "Ten models"},
        "data": {"file": "pima.csv", "target": TARGET, "positive": "positive"},
        "protocol": {"split": "kfold", "folds": 10},
        "methods": {
            model.lower(): {"steps": ["RandomOverSampler", "StandardScaler", model]}
            for model in PRINTED
        },
        "claims": [
            {
                "id": model.lower(),
                "method": model.lower(),
                "scores": dict(zip(METRICS, scores.split(), strict=True)),
            }
            for model, scores in PRINTED.items()
        ],
    }
    path = folder / "ten-models.yaml"
    path.write_text(json.dumps(content))
    return path
