"""What one kind of claim concludes from one design and one set of methods."""

from dataclasses import dataclass

from audit.model.result import Baseline, Comparison, Curves, Detail, Score
from audit.model.verdicts import Verdict, rank
from audit.stats.metrics import METRICS


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    scores: tuple[Score, ...] = ()
    baselines: tuple[Baseline, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    details: tuple[Detail, ...] = ()
    curves: Curves | None = None
    notes: tuple[str, ...] = ()
    design: str | None = None
    """In words, where it is not the paper's own."""
    definitions: tuple[str, ...] = ()
    """The metrics that were computed in another way than usual, in words."""


def harshness(verdict: Verdict, scores: tuple[Score, ...]) -> tuple[bool, float, float, float]:
    """By verdict, then by how near the re-run comes. One with evidence beats one without."""
    gaps = [
        METRICS[score.metric].sign * (score.value - score.design_mean)
        for score in scores
        if score.design_mean is not None
    ]
    p = min((score.p for score in scores if score.p is not None), default=0.0)
    by_chance = p if verdict in ("lucky", "unlikely") else 0.0
    # Among those that hold, the first is the nearest to the paper's words.
    gap = 0.0 if verdict in ("reproduced", "possible_leak") else max(gaps, default=0.0)
    # A comparison that the data can't decide is kinder to a claim than one that goes against it.
    place = rank("lucky") + 0.5 if verdict == "inconclusive" and not scores else rank(verdict)
    return verdict in ("untestable", "error"), place, -by_chance, gap
