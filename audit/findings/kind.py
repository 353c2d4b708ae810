"""The record of one kind of finding."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from audit.data.known import Recognition
from audit.data.task import Task
from audit.findings.doubt import Suspicion
from audit.findings.view import TableView
from audit.model.result import Finding


@dataclass(frozen=True, eq=False)
class FileView:
    """What a check of one file looks at."""

    task: Task
    recognitions: Sequence[Recognition]
    test_share: float | None
    """None where the file is not split at random."""


@dataclass(frozen=True, kw_only=True)
class FindingKind:
    code: str
    title: str
    gravity: Literal["grave", "serious", "minor"] = "serious"
    """A grave one can produce a high score by itself. A minor one is left to the evidence."""
    question: str | None = None
    """For the authors. It stands alone, and holds no code of ours."""
    detector: Callable[..., Any]

    def finding(
        self,
        message: str,
        *,
        data: str | None = None,
        subject: str | None = None,
        claim: str | None = None,
        answers: Sequence[str] = (),
    ) -> Finding:
        return Finding(
            code=self.code,
            title=self.title,
            question=self.question,
            message=message,
            subject=subject,
            answers=tuple(answers),
            data=data,
            claim=claim,
        )


@dataclass(frozen=True, kw_only=True)
class FileKind(FindingKind):
    """Looked for in every file."""

    detector: Callable[[FileView], Iterable[Finding]]


@dataclass(frozen=True, kw_only=True)
class DoubtKind(FindingKind):
    """Looked for in every table, and then put to the test of its guard."""

    detector: Callable[[TableView], Iterable[Suspicion]]
