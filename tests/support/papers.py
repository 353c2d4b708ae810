"""Small claim files and tables for the tests."""

import json

import numpy as np
import pandas as pd

import audit

CLEVELAND = {"dataset": "cleveland", "target": "num", "positive": [1, 2, 3, 4], "missing": "drop"}
KAGGLE = {"dataset": "kaggle-heart-1025", "target": "target", "positive": 0}
LOGISTIC = ["StandardScaler", "LogisticRegression"]
SERIAL = audit.Options(jobs=1, cache=False, explain=False)


def scores(id="headline", method="m", **printed):
    return {"id": id, "method": method, "scores": printed}


def write_paper(folder, steps=("GaussianNB",), tune=None, name="paper", **sections):
    """JSON is YAML, and it keeps printed numbers as the text that they are given as."""
    method = {"steps": list(steps), **({"tune": tune} if tune else {})}
    content = {
        "format": 1,
        "id": name,
        "paper": {"title": "A test"},
        "data": CLEVELAND,
        "protocol": {"split": "holdout", "test_rows": 60},
        "methods": {"m": method},
        "claims": [scores(accuracy="83%")],
        "rerun": {"repeats": 3},
        **sections,
    }
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps(content, indent=1))
    return path


def write_table(folder, X, y, name="table.csv", **columns):
    frame = pd.DataFrame(np.round(X, 5)).add_prefix("x").assign(**columns, y=y)
    frame.to_csv(folder / name, index=False)
    return {"file": name, "target": "y", "positive": 1}


def noise(rows, columns, positives=0.5, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)), rng.permutation(np.arange(rows) < positives * rows) * 1


def judged(folder, options=SERIAL, **sections):
    """The first claim's result."""
    return audit.check(write_paper(folder, **sections), options).claims[0]


def case_of(folder, **sections):
    (study,) = audit.validate(write_paper(folder, **sections))
    return study.chosen[0]
