"""What `audit data` says of a bare file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from audit.data.copies import equal_rows
from audit.data.dataset import open_file
from audit.data.sources import DEFAULT_ACCESS
from audit.data.task import choose
from audit.findings.checks import USUAL_TEST_SHARE, about_file
from audit.model.card import DataReport
from audit.model.data import Data


def inspect_file(
    path: Path,
    target: str,
    positive: Sequence[str] | None = None,
    groups: str | None = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> DataReport:
    """A column that can't be read as numbers is noted, and the others are still checked."""
    dataset = open_file(path, sheet=sheet, header=header)
    labels = dataset.column(target, "target")
    doubts = {c.name: c.doubt for c in dataset.columns if c.doubt and c is not labels}
    data = Data(
        file=str(path),
        target=target,
        positive=tuple(positive) if positive else None,
        groups=groups,
        missing="keep",
        exclude=tuple(doubts),
    )
    task = choose(data, dataset)
    counts = np.bincount(task.target.values[task.target.present].astype(int))
    return DataReport(
        name=dataset.name,
        rows=dataset.rows,
        distinct_rows=len(np.unique(equal_rows(task.measured))),
        classes=dict(zip(task.target.levels, counts.tolist(), strict=True)),
        incomplete_rows=int(np.sum(~task.complete)),
        findings=tuple(about_file(task, DEFAULT_ACCESS, USUAL_TEST_SHARE)),
        notes=(*doubts.values(), *task.notes, *task.left_out),
    )
