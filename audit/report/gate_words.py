"""The gate's words, shared by the terminal, JUnit, the step summary and failed assertions."""

from collections.abc import Iterable
from typing import Literal

from audit.model.gate import GateEntry, GateFinding, GateResult
from audit.model.result import Score
from audit.report import wording
from audit.text import Style, capital, count, metric_label


def headline(gate: GateResult) -> str:
    claims = count(len(gate.entries), "claim")
    against = " against the baseline" if gate.against_baseline else ""
    findings = count(len(gate.findings), "finding")
    if gate.passed:
        to_read = f", with {findings} to read" if gate.findings else ""
        return f"Gate passed: no failure among {claims}{against}{to_read}"
    parts = []
    if failed := sum(bool(entry.failures) for entry in gate.entries):
        parts.append(f"{failed} of {claims}")
    if failing := sum(found.fails for found in gate.findings):
        parts.append(f"{failing} of {findings}")
    state = "could not finish" if gate.errored else "failed"
    return f"Gate {state}: {' and '.join(parts)} failed{against}"


def failure_message(gate: GateResult) -> str:
    """The headline and all that fails, with the numbers, as plain text."""
    lines = [f"{headline(gate)}."]
    for entry in gate.entries:
        if entry.failures:
            name, *said = entry_lines(entry)
            lines += [name, *(f"  {text}" for text in said)]
    for found in gate.findings:
        if found.fails or found.advice:
            lines.append(f"{found.paper}: {finding(found)}")
            lines += [f"  {text}" for text in (found.message, *found.advice)]
    return "\n".join(lines)


def finding(found: GateFinding) -> str:
    name = f"new finding {found.code}" if found.new else f"finding {found.code}"
    return wording.dotted(name, found.data, found.claim, found.state)


def outcome(entry: GateEntry) -> str:
    """The verdict, or what stands in for it."""
    if entry.verdict is None and entry.arithmetic == "inconsistent":
        return "inconsistent"
    return entry.verdict or entry.outcome or "missing"


def status(entry: GateEntry) -> Literal["error", "fail", "skipped", "pass"]:
    """A claim that nothing tested is skipped, never passed."""
    if entry.failures:
        return "error" if entry.verdict == "error" else "fail"
    return "skipped" if outcome(entry) in ("untestable", "not_checked") else "pass"


def entry_lines(entry: GateEntry) -> list[str]:
    """The claim's name and outcome, and then all that there is to say of it."""
    return [f"{entry.paper} / {entry.claim}: {outcome(entry)}", *evidence(entry), *remarks(entry)]


def evidence(entry: GateEntry) -> list[str]:
    """Each printed value beside its estimate, and what the re-run left out."""
    scores = [_beside(entry, score) for score in entry.scores]
    return [*scores, wording.left_out(entry)] if entry.left_out else scores


def remarks(entry: GateEntry) -> tuple[str, ...]:
    reason = (entry.reason,) if entry.reason and status(entry) != "pass" else ()
    return (*entry.failures, *entry.changes, *reason)


def left_out_by_paper(entries: Iterable[GateEntry]) -> list[str]:
    """For claims that get no lines of their own."""
    return list(dict.fromkeys(f"{e.paper}: {wording.left_out(e)}" for e in entries if e.left_out))


def _beside(entry: GateEntry, score: Score) -> str:
    found = Style.of(score.metric, (score,)).estimate(score)
    estimate = "no estimate" if score.estimate is None else f"re-run {found}"
    return (
        f"{capital(metric_label(score.metric, entry.kind))}: printed {score.printed}, {estimate}."
    )
