"""What needs no re-run: the arithmetic of each claim, and the findings about the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from audit import arithmetic
from audit.arithmetic.known import known_datasets
from audit.engine.designs import Holdout
from audit.engine.study import Case, Source, Study
from audit.findings import DataChecks, below_baseline, check_data, check_description
from audit.findings.parameters import invalid_parameters
from audit.model.claim import Claim
from audit.model.data import Described
from audit.model.result import ArithmeticResult, Finding


@dataclass(frozen=True)
class Unfitted:
    arithmetic: ArithmeticResult
    findings: tuple[Finding, ...]
    verified: tuple[str, ...]


def check_claims(study: Study, claims: Sequence[Claim]) -> dict[str, Unfitted]:
    results = arithmetic.check_claims(
        claims,
        study.paper.file.claims,
        lambda claim: [_arithmetic_case(case) for case in study.cases[claim.id]],
        known_datasets(),
    )
    checked = {}
    for claim in claims:
        found = _about_claim(study, claim)
        findings = tuple(f.model_copy(update={"claim": claim.id}) for f in found.findings)
        checked[claim.id] = Unfitted(results[claim.id], findings, found.verified)
    return checked


def check_sources(study: Study, sources: Sequence[Source]) -> Iterator[DataChecks]:
    """Once for each table, whatever the number of designs on it."""
    for source in {repr((s.data, s.test_data)): s for s in reversed(sources)}.values():
        design = source.designs[0] if source.table else None
        share = max(design.sizes) / len(design.table.y) if isinstance(design, Holdout) else 0.2
        if source.tasks:
            yield check_data(source.tasks, study.access, share)
        else:
            yield check_description(source.data.described or Described(), None)


def _about_claim(study: Study, claim: Claim) -> DataChecks:
    sources = [case.source for case in study.cases[claim.id]]
    if claim.hyperparameters:
        return DataChecks(tuple(invalid_parameters(claim)))
    if claim.described:
        checks = [check_description(claim.described, next(iter(s.tasks), None)) for s in sources]
        findings = tuple(finding for check in checks for finding in check.findings)
        return DataChecks(findings, tuple(text for check in checks for text in check.verified))
    if claim.kind == "scores":
        tables = [source.table for source in sources if source.table]
        return DataChecks(
            tuple(f for t in tables for f in below_baseline(claim.id, claim.printed, t))
        )
    return DataChecks()


def _arithmetic_case(case: Case) -> arithmetic.Scenario:
    return arithmetic.Scenario(case.setting.reading, case.setting.protocol, _population(case))


def _population(case: Case) -> arithmetic.Population:
    data, table, split = case.source.data, case.source.table, case.setting.protocol.split
    said = data.described or Described()
    if table is None:
        classes = 2 if data.positive or said.positives is not None else len(said.classes or "abc")
        test = case.source.test_data.described if case.source.test_data else None
        return arithmetic.Population(
            said.rows,
            said.positives,
            classes,
            grouped=data.groups is not None,
            test_rows=test.rows if test else None,
            test_positives=test.positives if test else None,
        )
    rows, positives = len(table.y), int(table.y.sum())
    others = {said.rows or rows, rows + table.dropped * (data.sample is None)} - {rows}
    # The class counts prove nothing where the paper had another sample, or says that it had.
    same_rows = said.rows in (None, rows) and said.positives in (None, positives)
    counted = table.binary and data.sample is None and same_rows
    test_y = table.y if split == "leave_one_out" else table.y[table.external]
    known = len(test_y) > 0 and (same_rows or split != "leave_one_out")
    return arithmetic.Population(
        rows,
        positives if counted else None,
        len(table.classes),
        grouped=len(np.unique(table.patient)) < rows,
        other_rows=tuple(sorted(others)),
        test_rows=len(test_y) if known else None,
        test_positives=int(test_y.sum()) if known and counted else None,
    )
