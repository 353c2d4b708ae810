"""The audit's error rates, the naive rules' beside them, and the targets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from audit.stats.intervals import Interval, wilson
from benchmarks.calibration.trial import Measured, Record

Records: TypeAlias = Sequence[Record]
IntervalOf: TypeAlias = Callable[[Measured], Interval | None]


@dataclass(frozen=True)
class Rate:
    """Each paper counts once, even one with several intervals: they are far from independent."""

    hits: float
    papers: int

    @classmethod
    def of(cls, shares: Iterable[float]) -> "Rate":
        values = list(shares)
        return cls(sum(values), len(values))

    @property
    def value(self) -> float:
        """NaN without papers, which meets no target."""
        return self.hits / self.papers if self.papers else float("nan")

    @property
    def interval(self) -> Interval:
        return wilson(self.hits, self.papers) if self.papers else (0.0, 1.0)

    def __str__(self) -> str:
        if not self.papers:
            return "–"
        low, high = self.interval
        return f"{self.value:.1%} ({100 * low:.1f}–{100 * high:.1f}) of {self.papers:,}"


def by(field: str, records: Records) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[getattr(record, field)].append(record)
    return dict(sorted(groups.items(), key=lambda group: group[0].casefold()))


def honest(records: Records) -> list[Record]:
    return [r for r in records if not r.flaw]


def flawed(records: Records) -> list[Record]:
    return [r for r in records if r.flaw]


def beyond_chance(records: Records) -> list[Record]:
    return [r for r in records if r.inflation and sds_past_margin(r) >= 3]


def gross(records: Records) -> list[Record]:
    return [
        r for r in records if r.inflation and r.inflation.mean >= 0.2 and r.test_patients >= 100
    ]


def sds_past_margin(record: Record) -> float:
    assert record.inflation
    return (record.inflation.mean - 0.02) / record.inflation.chance_sd


def flagged(records: Records) -> Rate:
    return Rate.of(r.flagged for r in records)


def explained(records: Records) -> Rate:
    return Rate.of(r.flaw in r.reaching for r in flawed(records) if r.flagged)


def audited(score: Measured) -> Interval | None:
    return score.interval


def across_seeds(score: Measured) -> Interval | None:
    return score.across_seeds


def _known(records: Records, interval_of: IntervalOf) -> list[list[tuple[float, Interval]]]:
    """Each paper's true scores with their intervals."""
    papers = (
        [(s.truth, i) for s in r.scores if s.truth is not None and (i := interval_of(s))]
        for r in records
    )
    return list(filter(None, papers))


def coverage(records: Records, interval_of: IntervalOf = audited) -> Rate:
    return Rate.of(
        sum(low <= truth <= high for truth, (low, high) in paper) / len(paper)
        for paper in _known(records, interval_of)
    )


def mean_width(records: Records, interval_of: IntervalOf = audited) -> float:
    papers = _known(records, interval_of)
    return Rate.of(high - low for paper in papers for _, (low, high) in paper).value


def above(records: Records, interval_of: IntervalOf) -> Rate:
    """The naive rule: flag a paper whose first claim has a score above its interval."""
    papers = ([s.printed > i[1] for s in r.scores if (i := interval_of(s))] for r in records)
    return Rate.of(any(paper) for paper in papers if paper)


@dataclass(frozen=True)
class Target:
    name: str
    goal: str
    rate: Rate
    met: bool


def targets(records: Records) -> list[Target]:
    """'Clearly' means that a rate's whole interval is on the wrong side."""
    sound = honest(records)
    accused, covered, named = flagged(sound), coverage(sound), explained(records)
    worst_design = max(flagged(group).interval[0] for group in by("split", sound).values())
    worst_scenario = min(coverage(group).interval[1] for group in by("scenario", sound).values())
    impossible = Rate.of(r.inconsistent for r in sound)
    clear, large = flagged(beyond_chance(records)), flagged(gross(records))
    failed = Rate.of(r.failure is not None for r in records)
    return [
        Target(
            "Honest papers with any `not_reproduced`",
            "at most 2%; no design clearly above 5%",
            accused,
            accused.value <= 0.02 and worst_design <= 0.05,
        ),
        Target("Honest papers called `inconsistent`", "0", impossible, not impossible.hits),
        Target(
            "95% intervals that cover the true score",
            "at least 94%; no scenario clearly under 90%",
            covered,
            covered.value >= 0.94 and worst_scenario >= 0.9,
        ),
        Target(
            "Flagged, where the flaw adds the margin plus three SDs",
            "at least 98%",
            clear,
            clear.value >= 0.98,
        ),
        Target(
            "Flagged, where it adds 20 points and 100 patients are tested",
            "at least 95%",
            large,
            large.value >= 0.95,
        ),
        Target(
            "Flagged papers whose planted flaw is among those that reach",
            "at least 90%",
            named,
            named.value >= 0.9,
        ),
        Target("Papers refused, or with an `error` verdict", "0", failed, not failed.hits),
    ]
