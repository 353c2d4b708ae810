"""A real table as authors would tidy it, and the part of it that one paper studies."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.calibration.authors import Rng
from benchmarks.calibration.papers import log_uniform
from benchmarks.calibration.real_tables import TARGET, RealTable

ROWS = (150, 600)
MOST_COLUMNS = 20
_MOST_HELD_BACK = 4000
_MOST_LEVELS = 30
_MOST_MISSING = 0.2


@dataclass(frozen=True, eq=False)
class Sample:
    frame: pd.DataFrame
    held_back: pd.DataFrame


@cache
def tidied(table: RealTable) -> pd.DataFrame:
    """Without names of rows, sparse or constant columns, and incomplete rows."""
    frame = table.frame()
    features = frame.drop(columns=TARGET)
    levels, text = features.nunique(), features.select_dtypes(exclude="number").columns
    unusable = (levels < 2) | (features.isna().mean() > _MOST_MISSING)
    unusable[text] |= levels[text] > _MOST_LEVELS
    return frame.drop(columns=features.columns[unusable]).dropna()


def draw_sample(rng: Rng, table: RealTable) -> Sample:
    """Rows and columns at random, in the file's order. A copied row would be a flaw of its own."""
    frame = tidied(table)
    columns = np.sort(rng.permutation(frame.shape[1] - 1)[:MOST_COLUMNS])
    frame = frame.iloc[:, [*columns, -1]].drop_duplicates()
    order, rows = rng.permutation(len(frame)), round(log_uniform(rng, *ROWS))
    return Sample(frame.iloc[np.sort(order[:rows])], frame.iloc[order[rows:][:_MOST_HELD_BACK]])
