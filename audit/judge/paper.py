"""Judge a paper's claims, and gather everything into its result."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from audit.engine.plan import Plan, together
from audit.engine.study import Case, Source, Study
from audit.findings import DataChecks
from audit.judge import summary
from audit.judge.explanations import closest_first, explain
from audit.judge.readings import JUDGES, across_readings, judge_reading, most_favourable
from audit.judge.unfitted import Unfitted, check_claims, check_sources
from audit.model.base import Assumption
from audit.model.result import ClaimResult, DataSource, PaperResult, ReadingNote

T = TypeVar("T")


def judge_paper(study: Study) -> Plan[PaperResult]:
    file, claims, cases = study.paper.file, study.claims, study.chosen
    sources = list(dict.fromkeys(case.source for case in cases))
    unfitted = check_claims(study, claims)
    checks: list[DataChecks | Unfitted] = [*check_sources(study, sources), *unfitted.values()]
    results = yield from together(
        _judge_claim(study.cases[c.id], unfitted[c.id], study.options.explain) for c in claims
    )
    findings = _once(finding for check in checks for finding in check.findings)
    headline = next((r for r in results if r.id == "headline"), results[0])
    used = {case.setting.reading for case in cases}
    return PaperResult(
        id=file.id,
        paper=file.paper,
        sha256=study.paper.document.sha256,
        summary=summary.of_paper(headline, results, findings),
        headline=headline.id,
        claims=tuple(results),
        findings=findings,
        verified=_once(text for check in checks for text in check.verified),
        readings=tuple(ReadingNote(id=r.id, why=r.why) for r in file.readings if r.id in used),
        assumed=_once([*file.assumed, *_assumptions(cases)]),
        questions=_once([*file.questions, *summary.questions(cases, results, findings)]),
        data=_once(found for source in sources for found in _data_sources(source)),
    )


def _judge_claim(cases: Sequence[Case], unfitted: Unfitted, explains: bool) -> Plan[ClaimResult]:
    claim = cases[0].claim
    result = ClaimResult(
        id=claim.id,
        kind=claim.kind,
        statement=summary.statement(claim),
        where=claim.where,
        method=claim.method,
        experiment=claim.experiment,
        note=claim.note,
        arithmetic=unfitted.arithmetic.arithmetic,
        arithmetic_detail=unfitted.arithmetic,
        margin=claim.allowance,
        margin_reason=claim.margin.why if claim.margin else None,
    )
    if claim.kind not in JUDGES:
        return result.model_copy(
            update={
                "reason": summary.without_rerun(claim, unfitted),
                "holds": _holds(claim.kind, unfitted),
            }
        )
    judged = yield from together(map(judge_reading, cases))
    readings = [found.result for found in judged]
    verdict, reason = across_readings(readings)
    short = [
        case
        for case, reading in zip(cases, readings, strict=True)
        if explains and claim.kind == "scores" and reading.verdict in ("lucky", "not_reproduced")
    ]
    if cases[0].quick:
        # The first reading of each table has to do.
        short = list({case.source: case for case in reversed(short)}.values())
    tried = [found for each in (yield from together(map(explain, short))) for found in each]
    best = most_favourable(readings)
    return result.model_copy(
        update={
            "verdict": verdict,
            "reason": reason,
            "reading": best.reading,
            "left_out": best.left_out,
            "scores": best.scores or summary.printed_scores(claim),
            "readings": tuple(readings),
            "explanations": tuple(closest_first(tried, claim)),
            "stand_in": next((found.stand_in for found in judged if found.stand_in), None),
        }
    )


def _holds(kind: str, unfitted: Unfitted) -> bool | None:
    if unfitted.findings or unfitted.arithmetic.arithmetic == "inconsistent":
        return False
    if kind == "matrix":
        return unfitted.arithmetic.arithmetic == "consistent" or None
    return kind == "hyperparameters" or bool(unfitted.verified) or None


def _assumptions(cases: Sequence[Case]) -> Iterable[Assumption]:
    for case in cases:
        for name in case.claim.methods:
            for method in case.setting.sections.lineage(name).values():
                yield from method.assumed


def _data_sources(source: Source) -> Iterable[DataSource]:
    for design in source.designs[:1]:
        for found in filter(None, (design.table.source, design.table.test_source)):
            yield found.model_copy(update={"stand_in": source.absent is not None})


def _once(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
