"""Raise the doubts about a table, and apply a person's answers to them."""

from collections.abc import Sequence
from dataclasses import replace

from audit.data.table import Table
from audit.data.task import Task
from audit.findings.catalogue import FINDINGS
from audit.findings.doubt import Doubt, Suspicion
from audit.findings.kind import DoubtKind
from audit.findings.view import view_of
from audit.model.result import Finding

_KINDS = [kind for kind in FINDINGS.values() if isinstance(kind, DoubtKind)]


def doubts(tasks: Sequence[Task], table: Table, split: str) -> list[Doubt]:
    """The open and the cleared doubts. Guards have an entry for each row of `table`."""
    view = view_of(tasks, table, split)
    raised = []
    for kind in _KINDS:
        for suspicion in kind.detector(view):
            reason = suspicion.cleared or view.cleared.get(kind.code)
            raised.append(Doubt(_finding(kind, suspicion, reason, table.name), suspicion.guard))
            if reason is None and suspicion.guard.groups is not None:
                view = replace(view, patient=suspicion.guard.groups)
    return raised


def _finding(kind: DoubtKind, suspicion: Suspicion, cleared: str | None, data: str) -> Finding:
    message = suspicion.message
    return Finding(
        code=kind.code,
        title=kind.title,
        message=f"{message} Cleared: {cleared}" if cleared else message,
        subject=suspicion.subject,
        question=None if cleared else suspicion.question,
        answers=() if cleared else suspicion.answers,
        state="cleared" if cleared else "open",
        data=data,
    )
