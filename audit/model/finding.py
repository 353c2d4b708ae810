"""What is found beside a verdict: findings, their guards, and the arithmetic."""

from typing import Literal

from audit.model.claim import Matrix
from audit.model.record import Record

Arithmetic = Literal["consistent", "inconsistent", "not_checked"]


class Finding(Record):
    code: str
    """A key of `audit.findings.FINDINGS`."""
    message: str
    subject: str | None = None
    """The column or other thing that it is about. With the code, it identifies the finding."""
    title: str = ""
    """The problem in a few plain words."""
    question: str | None = None
    """What to ask of someone who knows the data."""
    answers: tuple[str, ...] = ()
    """Of a doubt: the lines, under `data`, that would answer its question."""
    state: Literal["open", "confirmed", "harmless", "cleared"] | None = None
    """Of a doubt: `confirmed` or `harmless` once its guard has run; `cleared` by a person."""
    data: str | None = None
    """The dataset or file that it is about."""
    claim: str | None = None

    @property
    def identity(self) -> tuple[str | None, ...]:
        """What stays the same when its wording or its figures change."""
        return self.code, self.subject, self.data, self.claim


class Guarded(Record):
    """A claim's score as given, and once the cause of a doubt is removed."""

    finding: Finding
    state: Literal["open", "confirmed", "harmless"]
    """Open if the score falls but the claim holds all the same, or if the guard could not run."""
    words: str
    """What the guard did, such as "when each person's rows stay together"."""
    metric: str | None = None
    given: float | None = None
    guarded: float | None = None


class ArithmeticResult(Record):
    """Whether printed numbers can exist together. Also what `scores --json` prints."""

    arithmetic: Arithmetic
    reason: str
    matrices: tuple[Matrix, ...] = ()
    """Some of the matrices that fit."""
    truncated: bool = False
    """The scores fit only if some were truncated rather than rounded."""
    conflict: tuple[str, ...] = ()
    """The smallest set of metrics that can't hold together."""
    nearest: dict[str, str] = {}
    """Values that would fit, as the paper would print them."""
    notes: tuple[str, ...] = ()
    """What is worth knowing and proves nothing, such as the test sizes that give a number."""
    questions: tuple[str, ...] = ()
    impossible_under: tuple[str, ...] = ()
    """The readings, by id, under which the printed numbers are proved impossible."""
    positive_share: tuple[float, float] | None = None
    """Of the test rows, as the scores imply it if they come from one matrix of two classes."""
