"""Run every data check on a claim file's data, or on a bare file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from audit.data.cards import bundled_cards
from audit.data.copies import equal_rows
from audit.data.dataset import open_file
from audit.data.known import recognise
from audit.data.sources import DEFAULT_ACCESS, Access
from audit.data.table import build_table, load_tasks
from audit.data.task import Task, choose
from audit.errors import DataUnavailable
from audit.findings.description import DataChecks, against_file, against_itself
from audit.findings.duplicates import duplicate_rows, shared_patients
from audit.findings.missing_codes import missing_codes
from audit.findings.origins import inverted_labels, known_copy
from audit.findings.target_leak import target_leak
from audit.model.card import DataReport
from audit.model.data import Data, Described
from audit.model.result import Finding

USUAL_TEST_SHARE = 0.2


def check_data(
    data: Data,
    folder: Path,
    access: Access = DEFAULT_ACCESS,
    test_data: Data | None = None,
    test_share: float = USUAL_TEST_SHARE,
) -> DataChecks:
    """Data that is private or not yet fetched has only its description checked, against itself."""
    try:
        tasks = load_tasks(data, folder, access, test_data, download=False)
    except DataUnavailable:
        if test_data:
            return check_data(data, folder, access, None, test_share)
        return against_itself(data.described or Described())
    findings: list[Finding] = []
    verified: list[str] = []
    for section, task in zip((data, test_data), tasks, strict=False):
        # An external test set is never split, and neither is the data that trains for it.
        findings += _about_file(task, access, None if test_data else test_share)
        if section and section.described:
            described = against_file(section.described, task)
            findings += described.findings
            verified += described.verified
    if test_data:
        findings += shared_patients(build_table(tasks))
    return DataChecks(tuple(findings), tuple(verified))


def check_description(
    described: Described, data: Data, folder: Path, access: Access = DEFAULT_ACCESS
) -> DataChecks:
    try:
        (task,) = load_tasks(data, folder, access, download=False)
    except DataUnavailable:
        return against_itself(described)
    return against_file(described, task)


def inspect_file(
    path: Path, target: str, positive: Sequence[str] | None = None, groups: str | None = None
) -> DataReport:
    """A column that can't be read as numbers is noted, and the others are still checked."""
    dataset = open_file(path)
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
        findings=tuple(_about_file(task, DEFAULT_ACCESS, USUAL_TEST_SHARE)),
        notes=(*doubts.values(), *task.notes),
    )


def _about_file(task: Task, access: Access, test_share: float | None) -> Iterator[Finding]:
    cards = [card for card in bundled_cards().values() if card != task.dataset.card]
    recognitions = recognise(task.dataset, cards, access)
    yield from duplicate_rows(task, test_share)
    yield from known_copy(task.dataset, recognitions)
    yield from inverted_labels(task, recognitions)
    yield from missing_codes(task, recognitions)
    yield from target_leak(task)
