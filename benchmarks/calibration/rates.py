"""The audit's error rates, counted by paper, and their targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from audit.stats.intervals import Interval, wilson
from benchmarks.calibration.authors import Split
from benchmarks.calibration.trial import Record

Records: TypeAlias = Sequence[Record]

LARGE_GAIN = 0.1
SPLITS: dict[Split, str] = {"holdout": "holdout", "kfold": "cross-validated"}
_LEAST_POWER = {"holdout": 0.6, "kfold": 0.9}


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


@dataclass(frozen=True)
class Target:
    name: str
    goal: str
    rate: Rate
    met: bool


def on(split: Split, records: Records) -> list[Record]:
    return [r for r in records if r.split == split]


def gaining(low: float, high: float, flawed: Records) -> list[Record]:
    """By what the flaw adds to the headline's first score."""
    return [r for r in flawed if low <= r.gains[0] < high]


def with_verdict(verdict: str, records: Records) -> Rate:
    return Rate.of(verdict in r.audited.verdicts for r in records)


def flagged(records: Records) -> Rate:
    return Rate.of(r.flagged for r in records)


def flagged_without_variants(records: Records) -> Rate:
    """A variant is taken only where the claim would otherwise be accused."""
    return Rate.of(r.flagged or r.audited.saved_by_a_variant for r in records)


def explained(flawed: Records) -> list[Record]:
    return [r for r in flawed if r.flagged and r.series == "explained"]


def named_first(flawed: Records) -> Rate:
    return Rate.of(r.audited.best_fit[:1] == (r.flaw,) for r in explained(flawed))


def coverage(honest: Records) -> Rate:
    covered = (r.audited.covered for r in honest)
    return Rate.of(sum(each) / len(each) for each in covered if each)


def targets(honest: Records, flawed: Records) -> list[Target]:
    def at_least(name: str, least: float, rate: Rate) -> Target:
        return Target(name, f"at least {least:.0%}", rate, rate.value >= least)

    found = []
    for split, words in SPLITS.items():
        rate = flagged(on(split, honest))
        name = f"Honest {words} papers accused"
        found.append(Target(name, "at most 2%", rate, rate.value <= 0.02))
    for split, words in SPLITS.items():
        rate = flagged(gaining(LARGE_GAIN, float("inf"), on(split, flawed)))
        name = f"{words.capitalize()} papers flagged, where a flaw adds 10 points or more"
        found.append(at_least(name, _LEAST_POWER[split], rate))
    name = "Flagged papers whose planted flaw is named first"
    found.append(at_least(name, 0.85, named_first(flawed)))
    rate, name = coverage(honest), "95% intervals that cover the true score"
    return [*found, Target(name, "93% to 98%", rate, 0.93 <= rate.value <= 0.98)]
