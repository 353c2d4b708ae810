"""The CI gate: which claims and findings fail, by themselves or against a baseline."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from audit.errors import InputError, suggestion
from audit.findings import FINDINGS
from audit.model.gate import GateEntry, GateFinding, GateResult
from audit.model.paper import AS_STATED
from audit.model.result import ClaimResult, Finding, Result, Score
from audit.model.verdicts import VERDICTS
from audit.model.verdicts import rank as verdict_rank
from audit.stats.metrics import METRICS

DEFAULT_FAIL_ON = ("not_reproduced", "inconsistent")
_OUTCOMES = (*VERDICTS, "inconsistent")
FAIL_ON = (*_OUTCOMES, *FINDINGS)
_FAILS_IF_NEW = "target_leak"
_REMAKE = "Make one with 'audit run --out DIR' and use DIR/results.json."
_SHOWN_DIGITS = 3
# In floats 0.80 - 0.78 exceeds 0.02, and a move of exactly the margin must pass.
_EXACT_DIGITS = 12


class _Difference(NamedTuple):
    text: str
    fails: bool


def gate(
    result: Result, baseline: Result | None = None, fail_on: Sequence[str] | None = None
) -> GateResult:
    """Judge each claim and finding against its baseline, or by `fail_on` if it has none."""
    failing = check_fail_on(fail_on)
    if result.pending:
        raise InputError(f"The audit of {', '.join(result.pending)} is unfinished. Run it again.")
    if baseline:
        check_comparable(baseline, result.provenance.quick)
    now, before = _claims(result), _claims(baseline) if baseline else {}

    entries = []
    for key, claim in now.items():
        if key in before:
            found = list(_against(before[key], claim, failing))
        else:
            found = list(_alone(claim, failing))
            found += [_Difference("The claim is new.", False)] if baseline else []
        if claim.verdict == "error":
            found.insert(0, _Difference("The audit could not finish this claim.", True))
        entries.append(_entry(key[0], claim, found))
    papers = {paper.id for paper in result.papers}
    entries += [_vanished(key[0], old, papers) for key, old in before.items() if key not in now]
    findings = tuple(_findings(result, baseline, failing))
    return GateResult(
        passed=not (any(entry.failures for entry in entries) or any(f.fails for f in findings)),
        errored=any(entry.verdict == "error" for entry in entries),
        quick=result.provenance.quick,
        against_baseline=baseline is not None,
        entries=tuple(entries),
        findings=findings,
    )


def check_fail_on(fail_on: Sequence[str] | None) -> frozenset[str]:
    """What fails where it has no baseline. Naming a finding does not lift the default."""
    for name in fail_on or ():
        if name not in FAIL_ON:
            hint = suggestion(name, FAIL_ON)
            raise InputError(f"--fail-on: '{name}' is neither a verdict nor a finding. {hint}")
    named = frozenset(fail_on or ())
    return named if named.intersection(_OUTCOMES) else named.union(DEFAULT_FAIL_ON)


def read_baseline(path: Path) -> Result:
    try:
        baseline = Result.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: can't read the baseline: {error.strerror}. {_REMAKE}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the baseline is not UTF-8 text. {_REMAKE}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        raise InputError(f"{path}: this is not an audit's results ({cause}). {_REMAKE}") from None
    if baseline.pending:
        raise InputError(
            f"{path}: the baseline's run stopped before {', '.join(baseline.pending)}. {_REMAKE}"
        )
    return baseline


def check_comparable(baseline: Result, quick: bool) -> None:
    """Quick and full runs have different budgets, so their estimates differ by design."""
    if baseline.provenance.quick and not quick:
        raise InputError(
            "The baseline is from a quick run and this run is full, so they can't be compared. "
            "Add --quick, or make the baseline again without it."
        )
    if quick and not baseline.provenance.quick:
        raise InputError(
            "The baseline is from a full run and this run is quick, so they can't be compared. "
            "Drop --quick, or make the baseline again with it."
        )


def _claims(result: Result) -> dict[tuple[str, str], ClaimResult]:
    return {(paper.id, claim.id): claim for paper in result.papers for claim in paper.claims}


def _findings(
    result: Result, baseline: Result | None, failing: frozenset[str]
) -> Iterator[GateFinding]:
    before = baseline.papers if baseline else ()
    known = {(paper.id, _subject(finding)) for paper in before for finding in paper.findings}
    if baseline:
        failing |= {_FAILS_IF_NEW}
    for paper in result.papers:
        for finding in paper.findings:
            unknown = (paper.id, _subject(finding)) not in known
            yield GateFinding(
                **finding.model_dump(),
                paper=paper.id,
                new=unknown and baseline is not None,
                fails=unknown and finding.code in failing,
            )


def _subject(finding: Finding) -> Finding:
    """Less its figures, which move with every added row. Quoted names keep their digits."""
    wording = re.sub(r"('.*')|\d[\d.,]*", r"\1", finding.message)
    return finding.model_copy(update={"message": wording})


def _entry(paper: str, claim: ClaimResult, found: list[_Difference]) -> GateEntry:
    return GateEntry(
        paper=paper,
        claim=claim.id,
        statement=claim.statement,
        verdict=claim.verdict,
        arithmetic=claim.arithmetic,
        reason=claim.reason,
        changes=tuple(text for text, fails in found if not fails),
        failures=tuple(text for text, fails in found if fails),
    )


def _vanished(paper: str, old: ClaimResult, papers: set[str]) -> GateEntry:
    what = "claim" if paper in papers else "paper"
    return GateEntry(
        paper=paper,
        claim=old.id,
        statement=old.statement,
        missing=True,
        failures=(f"The {what} is in the baseline but missing from this run.",),
    )


def _alone(claim: ClaimResult, failing: frozenset[str]) -> Iterator[_Difference]:
    if claim.verdict in failing - {"error"}:
        yield _Difference(f"The verdict is {claim.verdict}.", True)
    if claim.arithmetic == "inconsistent" and "inconsistent" in failing:
        yield _Difference("The arithmetic is inconsistent.", True)


def _against(old: ClaimResult, new: ClaimResult, failing: frozenset[str]) -> Iterator[_Difference]:
    if new.verdict != old.verdict:
        text = f"The verdict went from {old.verdict or 'none'} to {new.verdict or 'none'}."
        if new.verdict in (None, "untestable"):
            yield _Difference(text, True)
        elif old.verdict is None:
            yield _Difference(text, new.verdict in failing)
        else:
            yield _Difference(text, verdict_rank(new.verdict) > verdict_rank(old.verdict))
    if new.arithmetic != old.arithmetic:
        text = f"The arithmetic went from {old.arithmetic} to {new.arithmetic}."
        yield _Difference(text, new.arithmetic == "inconsistent")
    if new.statement != old.statement:
        yield _Difference(f"The claim used to read '{old.statement}'.", False)
    if new.margin != old.margin:
        yield _Difference(f"The margin went from {old.margin:g} to {new.margin:g}.", False)
    before, now = _estimates(old), _estimates(new)
    # A printed score is watched even where nothing estimates it.
    deleted = [name for name in _printed(old) if name not in _printed(new)]
    if lost := deleted or [name for name in before if name not in now]:
        yield _Difference(f"In the baseline but missing from this run: {', '.join(lost)}.", True)
    # Widening the margin in the claim file must not hide the move that it was widened for.
    yield from _moves(before, now, min(old.margin or 0.02, new.margin or 0.02))


def _moves(old: dict[str, float], new: dict[str, float], margin: float) -> Iterator[_Difference]:
    for name, was in old.items():
        if name not in new:
            continue
        move = abs(new[name] - was)
        text = f"The {name} moved from {was:.{_SHOWN_DIGITS}f} to {new[name]:.{_SHOWN_DIGITS}f}"
        if round(move, _EXACT_DIGITS) > margin:
            yield _Difference(f"{text}, more than the margin of {margin:g}.", True)
        elif round(move, _SHOWN_DIGITS):
            yield _Difference(f"{text}.", False)


def _printed(claim: ClaimResult) -> list[str]:
    """A matrix's scores are recorded in its statement alone."""
    if claim.kind == "matrix":
        return [
            name
            for name, m in METRICS.items()
            if re.search(f"[;,] {re.escape(m.label)} ", claim.statement)
        ]
    return [name for name, _ in _named(claim.scores)]


def _estimates(claim: ClaimResult) -> dict[str, float]:
    """Named with their reading, since the most favourable one can differ between two runs."""

    def under(reading: str | None) -> str:
        return "" if reading in (None, AS_STATED) else f" under the reading '{reading}'"

    scored = {claim.reading: claim.scores} | {r.reading: r.scores for r in claim.readings}
    return {
        f"leak-free {name}{under(reading)}": score.estimate
        for reading, scores in scored.items()
        for name, score in _named(scores)
        if score.estimate is not None
    } | {
        f"{pair.metric} of {pair.a} minus {pair.b}{under(reading.reading)}": pair.difference
        for reading in claim.readings
        for pair in reading.comparisons
    }


def _named(scores: Sequence[Score]) -> Iterator[tuple[str, Score]]:
    """A metric can come twice, as the highest and the lowest validation score."""
    seen: Counter[str] = Counter()
    for score in scores:
        seen[score.metric] += 1
        yield score.metric + f" (score {seen[score.metric]})" * (seen[score.metric] > 1), score
