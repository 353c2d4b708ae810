"""What needs no re-run: the arithmetic of each claim, and the findings about the data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from audit import arithmetic
from audit.arithmetic.known import known_datasets
from audit.data.sources import Access
from audit.engine.designs import Design, Holdout
from audit.engine.study import Case, Source, Study
from audit.findings import DataChecks, check_data, check_description, doubts
from audit.findings.doubt import Doubt
from audit.judge.kinds import KINDS
from audit.model.claim import Claim
from audit.model.data import Described, Protocol
from audit.model.result import ArithmeticResult, Finding


@dataclass(frozen=True)
class Unfitted:
    arithmetic: ArithmeticResult
    checks: DataChecks
    eligible: frozenset[str]
    """The readings that can rescue the claim."""


def check_claims(study: Study) -> dict[str, Unfitted]:
    every = [cases[0].claim for cases in study.cases.values()]
    results = arithmetic.check_claims(
        study.claims,
        every,
        lambda claim: list(map(_scenario, study.cases[claim.id])),
        known_datasets(),
    )
    return {
        claim.id: Unfitted(
            results[claim.id],
            _about_claim(claim, study.cases[claim.id]),
            _eligible(study.cases[claim.id], results[claim.id], every),
        )
        for claim in study.claims
    }


def _eligible(
    cases: Sequence[Case], found: ArithmeticResult, every: Sequence[Claim]
) -> frozenset[str]:
    """Those that can give the printed numbers; failing any, the nearest to the printed counts."""
    readings = frozenset(case.reading for case in cases)
    if possible := readings - set(found.impossible_under):
        return possible
    claim = cases[0].claim
    matrix = next((c.matrix for c in every if c.matrix and c.printed == claim.printed), None)
    if matrix is None:
        return readings
    counted = sum(matrix.model_dump().values())
    gaps = {
        case.reading: abs(sum(len(split.test) for split in case.source.designs[0].run(0)) - counted)
        for case in cases
        if case.source.table
    }
    return frozenset(reading for reading, gap in gaps.items() if gap == min(gaps.values()))


def check_sources(sources: Sequence[Source], access: Access) -> Iterator[DataChecks]:
    """Once for each table, whatever the number of designs on it."""
    for source in {repr((s.data, s.protocol.test_data)): s for s in reversed(sources)}.values():
        if not source.tasks:
            yield check_description(source.data.described or Described(), None)
        elif isinstance(design := source.designs[0], Holdout):
            yield check_data(source.tasks, access, max(design.sizes) / len(design.table.y))
        else:
            yield check_data(source.tasks, access)


class Doubter:
    """Runs the detectors once for each table."""

    def __init__(self) -> None:
        self._raised: dict[object, Sequence[Doubt]] = {}

    def of(self, source: Source, design: Design) -> Sequence[Doubt]:
        split = "temporal" if design.table.time is not None else source.protocol.split
        key = (design.rows.digest, repr(source.data), split if not source.protocol.random else None)
        if key not in self._raised:
            self._raised[key] = doubts(source.tasks, design.table, split)
        return self._raised[key]

    def findings(self, source: Source) -> list[Finding]:
        raised = self.of(source, source.designs[0]) if source.tasks else ()
        return [doubt.finding for doubt in raised]


def _about_claim(claim: Claim, cases: Sequence[Case]) -> DataChecks:
    found = KINDS[claim.kind].inspect(claim, cases)
    findings = (Finding.model_validate(dict(f, claim=claim.id)) for f in found.findings)
    return DataChecks(tuple(findings), found.verified)


def _scenario(case: Case) -> arithmetic.Scenario:
    protocol = case.source.protocol
    if protocol.split == "temporal":
        # Tools differ in where they cut a period, so only a stated number of test rows is sure.
        sized = Protocol(split="holdout", test_rows=protocol.test_rows or (1,))
        protocol = sized if protocol.test_rows else Protocol(split="unstated")
    return arithmetic.Scenario(case.reading, protocol, _population(case))


def _population(case: Case) -> arithmetic.Population:
    data, table, split = case.source.data, case.source.table, case.source.protocol.split
    said = data.described or Described()
    if table is None:
        two_classes = data.positive or said.positives is not None
        classes = 2 if two_classes else len(said.classes or ()) or None
        test_data = case.source.protocol.test_data
        test = test_data.described if test_data else None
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
    known = len(test_y) > 0 and split != "temporal" and (same_rows or split != "leave_one_out")
    return arithmetic.Population(
        rows,
        positives if counted else None,
        len(table.classes),
        grouped=len(np.unique(table.patient)) < rows,
        other_rows=tuple(sorted(others)),
        test_rows=len(test_y) if known else None,
        test_positives=int(test_y.sum()) if known and counted else None,
    )
