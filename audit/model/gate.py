"""What the CI gate decided, claim by claim and finding by finding."""

from audit.model.result import Arithmetic, Finding, Record
from audit.model.verdicts import Verdict


class GateEntry(Record):
    paper: str
    claim: str
    statement: str
    verdict: Verdict | None = None
    arithmetic: Arithmetic = "not_checked"
    reason: str = ""
    """The audit's reason for the verdict."""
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


class GateResult(Record):
    passed: bool
    errored: bool
    """The audit itself failed on some claim, so the gate did not pass either."""
    quick: bool
    against_baseline: bool
    entries: tuple[GateEntry, ...]
    findings: tuple[GateFinding, ...] = ()
