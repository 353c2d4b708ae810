"""Run every data check on a claim file's data, or on a bare file."""

from collections.abc import Iterator, Sequence

from audit.data.cards import bundled_cards
from audit.data.known import recognise
from audit.data.sources import DEFAULT_ACCESS, Access
from audit.data.table import build_table
from audit.data.task import Task
from audit.findings.catalogue import FINDINGS
from audit.findings.description import DataChecks, check_description
from audit.findings.duplicates import shared_patients
from audit.findings.kind import FileKind, FileView
from audit.model.data import Described
from audit.model.result import Finding

USUAL_TEST_SHARE = 0.2


def check_data(
    tasks: Sequence[Task], access: Access = DEFAULT_ACCESS, test_share: float = USUAL_TEST_SHARE
) -> DataChecks:
    """`tasks` holds that of the data, and then that of its external test set if it has one."""
    external = len(tasks) > 1
    findings: list[Finding] = []
    verified: list[str] = []
    for task in tasks:
        # An external test set is never split, and neither is the data that trains for it.
        findings += about_file(task, access, None if external else test_share)
        described = check_description(task.data.described or Described(), task)
        findings += described.findings
        verified += described.verified
    if external:
        findings += shared_patients(build_table(tasks))
    return DataChecks(tuple(findings), tuple(verified))


def about_file(task: Task, access: Access, test_share: float | None) -> Iterator[Finding]:
    cards = [card for card in bundled_cards().values() if card != task.dataset.card]
    file = FileView(task, recognise(task.dataset, cards, access), test_share)
    for kind in FINDINGS.values():
        if isinstance(kind, FileKind):
            yield from kind.detector(file)
