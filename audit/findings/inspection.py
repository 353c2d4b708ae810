"""What `audit data` says of a bare file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from audit.data.copies import equal_rows
from audit.data.dataset import open_file
from audit.data.sources import DEFAULT_ACCESS
from audit.data.survey import survey
from audit.data.table import build_table
from audit.data.task import Task
from audit.findings.checks import USUAL_TEST_SHARE, about_file
from audit.findings.doubting import doubts
from audit.model.card import DataReport
from audit.model.result import Finding


def inspect_file(
    path: Path,
    target: str,
    positive: Sequence[str] | None = None,
    groups: str | None = None,
    *,
    sheet: str | None = None,
    header: bool | None = None,
) -> DataReport:
    """An awkward column is noted, and the others are still checked."""
    dataset = open_file(path, sheet=sheet, header=header)
    seen = survey(dataset, target, positive, groups)
    task = seen.task
    counts = np.bincount(task.target.values[task.target.present].astype(int))
    return DataReport(
        name=dataset.name,
        rows=dataset.rows,
        distinct_rows=len(np.unique(equal_rows(task.measured))),
        classes=dict(zip(task.target.levels, counts.tolist(), strict=True)),
        incomplete_rows=int(np.sum(~task.complete)),
        findings=first_findings(task),
        notes=seen.notes,
    )


def first_findings(task: Task) -> tuple[Finding, ...]:
    """As if the file were split at random. With no method to run, every doubt stays open."""
    raised = doubts([task], build_table([task]), "unstated")
    about = about_file(task, DEFAULT_ACCESS, USUAL_TEST_SHARE)
    return (*about, *(doubt.finding for doubt in raised))
