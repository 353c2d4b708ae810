"""Write a simulated paper down, with its scores rounded as a journal would print them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ruamel.yaml import YAML

from benchmarks.calibration.authors import INNER_FOLDS, Design, Method
from benchmarks.calibration.cohorts import Array
from benchmarks.calibration.papers import Paper


def write(paper: Paper, scores: Mapping[str, Array], folder: Path) -> Path:
    """The claim file and its data. It says what an honest paper would, whatever was run."""
    cohort, design = paper.headline.cohort, paper.headline.design
    rows = np.arange(len(cohort.y))
    if design.split == "external":
        cohort.take(rows[design.train_rows :]).write(folder / "external.csv")
        rows = rows[: design.train_rows]
    cohort.take(rows).write(folder / "data.csv")
    data: dict[str, Any] = {"file": "data.csv", "target": "outcome"}
    data |= {"positive": 1} if cohort.binary else {}
    data |= {"groups": "patient"} if cohort.has_ids else {}
    file = {
        "format": 1,
        "id": "simulated",
        "paper": {"title": "A simulated paper"},
        "data": data,
        "protocol": _protocol(design),
        "methods": {name: _method(e.method) for name, e in paper.experiments.items()},
        "claims": _claims(paper, scores),
    }
    YAML().dump(file, folder / "paper.yaml")
    return folder / "paper.yaml"


def _protocol(design: Design) -> dict[str, Any]:
    stated: dict[str, dict[str, Any]] = {
        "holdout": {"test_share": f"{design.test_share:.0%}"},
        "kfold": {"folds": design.folds},
        "fixed": {"train_rows": design.train_rows},
        "external": {"test_data": {"file": "external.csv"}},
    }
    repeats = {"repeats": design.repeats} if design.repeats > 1 else {}
    return {"split": design.split, **stated.get(design.split, {}), **repeats}


def _method(method: Method) -> dict[str, Any]:
    def changed(step: Any) -> dict[str, Any]:
        defaults = type(step)().get_params()
        return {key: value for key, value in step.get_params().items() if value != defaults[key]}

    steps = [{type(step).__name__: changed(step)} for step in method.steps]
    space = {f"{type(method.steps[-1]).__name__}.{k}": v for k, v in method.grid.items()}
    tune = {"tune": {"by": "grid", "folds": INNER_FOLDS, "space": space}} if space else {}
    return {"steps": steps, **tune}


def _claims(paper: Paper, scores: Mapping[str, Array]) -> list[dict[str, Any]]:
    """One for each method. With several, they form a table, and its winner is claimed too."""
    metrics = list(paper.headline.scorers)
    claims: list[dict[str, Any]] = []
    for name, values in scores.items():
        printed = {m: format(v, paper.number_format) for m, v in zip(metrics, values, strict=True)}
        claims.append({"id": name, "method": name, "scores": printed})
    if len(claims) == 1:
        return claims
    best, *rest = sorted(scores, key=lambda name: -scores[name][0])
    ranking = {"id": "winner", "ranking": {"best": best, "over": rest, "metric": metrics[0]}}
    return [*({**claim, "test_set": "table"} for claim in claims), ranking]
