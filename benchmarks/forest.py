"""A 100-tree forest, fitted and asked for probabilities, against scikit-learn's on one thread."""

from pathlib import Path

from audit.data.table import load_table
from audit.methods.trees import CompiledForest
from audit.model.data import Data
from benchmarks.timing import Row
from benchmarks.turns import against_scikit_learn, take_turns

CLEVELAND = Data(dataset="cleveland", target="num", positive=[1, 2, 3, 4], missing="drop")
FRAMINGHAM = Data(dataset="framingham", target="TenYearCHD", positive=1, missing="drop")


def measure() -> list[Row]:
    return [
        _compare("Cleveland", CLEVELAND, repeats=28, speed_up=50),
        _compare("Framingham", FRAMINGHAM, repeats=7, speed_up=10),
    ]


def _compare(name: str, data: Data, repeats: int, speed_up: int) -> Row:
    table = load_table(data, Path())
    rivals = {"scikit-learn": CompiledForest.original}
    runs = take_turns(CompiledForest, rivals, table.X, table.y, repeats)
    return against_scikit_learn(f"100-tree forest, {name}", runs, speed_up)
