"""What the CI gate decided, claim by claim and finding by finding."""

from typing import Literal

from audit.model.claim import KindName
from audit.model.result import Arithmetic, Finding, Record, Score
from audit.model.verdicts import Verdict

Standing = Verdict | Literal["found_true", "found_false", "not_checked"]
"""A claim's verdict, or what became of a claim that needs no re-run."""


class GateEntry(Record):
    paper: str
    claim: str
    statement: str
    kind: KindName = "scores"
    outcome: Standing | None = None
    """Null if the claim is missing."""
    verdict: Verdict | None = None
    arithmetic: Arithmetic = "not_checked"
    reason: str = ""
    """The audit's reason for the verdict."""
    scores: tuple[Score, ...] = ()
    left_out: tuple[str, ...] = ()
    """The rows and columns that the re-run did not use."""
    missing: bool = False
    """In the baseline, but not in this run."""
    changes: tuple[str, ...] = ()
    """Differences from the baseline that don't fail the gate."""
    failures: tuple[str, ...] = ()
    """Why the claim fails the gate; empty if it doesn't."""


class GateFinding(Finding):
    paper: str
    new: bool = False
    """In this run, but not in the baseline. False without a baseline."""
    fails: bool = False
    advice: tuple[str, ...] = ()
    """How to answer a doubt that is confirmed or fails: a sentence, and then each choice."""


class GateResult(Record):
    passed: bool
    errored: bool
    """The audit itself failed on some claim, so the gate did not pass either."""
    quick: bool
    against_baseline: bool
    entries: tuple[GateEntry, ...]
    findings: tuple[GateFinding, ...] = ()
