"""Pair each claim and finding with its baseline, and decide."""

from collections.abc import Iterable, Iterator

from audit.errors import InputError
from audit.gate.baseline import check_comparable
from audit.gate.changes import Change
from audit.gate.rules import Remark, Rules, judge_alone, outcome
from audit.model.answering import advice
from audit.model.gate import GateEntry, GateFinding, GateResult
from audit.model.result import ClaimResult, Finding, PaperResult, Result

_DEFAULT = Rules()
_FAILS_IF_NEW = "target_leak"
_SETTLED = ("harmless", "cleared")


def gate(result: Result, baseline: Result | None = None, rules: Rules = _DEFAULT) -> GateResult:
    """Judge each claim and finding against its baseline, or by the rules if it has none."""
    if result.pending:
        raise InputError(f"The audit of {', '.join(result.pending)} is unfinished. Run it again.")
    if baseline:
        check_comparable(baseline, result.provenance.quick)
    before = {paper.id: paper for paper in baseline.papers} if baseline else {}
    entries: list[GateEntry] = []
    findings: list[GateFinding] = []
    for paper in result.papers:
        old = before.get(paper.id)
        for claim in paper.claims:
            remarks = _remarks(claim, paper, old, rules, baseline is not None)
            entries.append(_entry(paper.id, claim, list(remarks)))
        findings += _findings(paper, old.findings if old else (), rules, baseline is not None)
    entries += _vanished(before.values(), result)
    return GateResult(
        passed=not (any(entry.failures for entry in entries) or any(f.fails for f in findings)),
        errored=not result.complete,
        quick=result.provenance.quick,
        against_baseline=baseline is not None,
        entries=tuple(entries),
        findings=tuple(findings),
    )


def _remarks(
    claim: ClaimResult, paper: PaperResult, before: PaperResult | None, rules: Rules, compared: bool
) -> Iterator[Remark]:
    old = next((c for c in before.claims if c.id == claim.id), None) if before else None
    if claim.verdict == "error":
        yield Remark("The audit could not finish this claim.", fails=True)
    elif before is None or old is None:
        yield from judge_alone(claim, rules)
        if compared:
            yield Remark("The claim is new.")
    elif old.verdict == "error":
        yield from judge_alone(claim, rules)
        yield Remark("The baseline has an error here, so there is nothing to compare with.")
    else:
        yield from Change(
            old,
            claim,
            rules,
            earlier_rules=before.provenance.verdict_rules < paper.provenance.verdict_rules,
            same_files=_hashes(before) == _hashes(paper),
        ).remarks()


def _hashes(paper: PaperResult) -> set[str]:
    return {paper.sha256, *(source.sha256 for source in paper.data)}


def _entry(paper: str, claim: ClaimResult, remarks: list[Remark]) -> GateEntry:
    return GateEntry(
        paper=paper,
        claim=claim.id,
        statement=claim.statement,
        kind=claim.kind,
        outcome=outcome(claim),
        verdict=claim.verdict,
        arithmetic=claim.arithmetic,
        reason=claim.reason,
        scores=claim.scores,
        left_out=claim.left_out,
        changes=tuple(remark.text for remark in remarks if not remark.fails),
        failures=tuple(remark.text for remark in remarks if remark.fails),
    )


def _vanished(before: Iterable[PaperResult], result: Result) -> Iterator[GateEntry]:
    now = {paper.id: {claim.id for claim in paper.claims} for paper in result.papers}
    for paper in before:
        what = "claim" if paper.id in now else "paper"
        for claim in paper.claims:
            if claim.id not in now.get(paper.id, ()):
                yield GateEntry(
                    paper=paper.id,
                    claim=claim.id,
                    statement=claim.statement,
                    kind=claim.kind,
                    missing=True,
                    failures=(f"The {what} is in the baseline but missing from this run.",),
                )


def _findings(
    paper: PaperResult, before: Iterable[Finding], rules: Rules, compared: bool
) -> Iterator[GateFinding]:
    for finding in paper.findings:
        earlier = [old for old in before if _same(old, finding)]
        unsettled = finding.state not in _SETTLED
        # A doubt that was settled and no longer is counts as new.
        new = not earlier or (unsettled and all(old.state in _SETTLED for old in earlier))
        if finding.code in rules.fail_on:
            fails = new and finding.state != "cleared"
        else:
            watched = compared and finding.code == _FAILS_IF_NEW
            fails = new and unsettled and watched and finding.code not in rules.allow
        advised = advice(finding, paper) if fails or finding.state == "confirmed" else None
        yield GateFinding(
            **finding.model_dump(),
            paper=paper.id,
            new=new and compared,
            fails=fails,
            advice=(advised.lead, *advised.choices) if advised else (),
        )


def _same(old: Finding, new: Finding) -> bool:
    """Never by the wording. A finding that names no subject matches any."""
    same_kind = (old.code, old.data) == (new.code, new.data)
    same_subject = old.subject == new.subject or None in (old.subject, new.subject)
    # A doubt can be tried claim by claim, where the baseline knew it of the whole table.
    same_claim = old.claim == new.claim or (old.claim is None and new.state is not None)
    return same_kind and same_subject and same_claim
