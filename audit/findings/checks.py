"""Run every data check on a claim file's data, or on a bare file."""

from collections.abc import Iterator, Sequence

from audit.data.cards import bundled_cards
from audit.data.known import recognise
from audit.data.sources import DEFAULT_ACCESS, Access
from audit.data.table import build_table
from audit.data.task import Task
from audit.findings.description import DataChecks, against_file, against_itself
from audit.findings.duplicates import duplicate_rows, shared_patients
from audit.findings.missing_codes import missing_codes
from audit.findings.origins import inverted_labels, known_copy
from audit.findings.target_leak import target_leak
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


def check_description(described: Described, task: Task | None) -> DataChecks:
    """Data that can't be had has its description checked against itself."""
    return against_file(described, task) if task else against_itself(described)


def about_file(task: Task, access: Access, test_share: float | None) -> Iterator[Finding]:
    cards = [card for card in bundled_cards().values() if card != task.dataset.card]
    recognitions = recognise(task.dataset, cards, access)
    yield from duplicate_rows(task, test_share)
    yield from known_copy(task.dataset, recognitions)
    yield from inverted_labels(task, recognitions)
    yield from missing_codes(task, recognitions)
    yield from target_leak(task)
