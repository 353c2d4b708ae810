"""The verdict on printed values, given what chance could have printed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.model.result import Score
from audit.model.verdicts import Verdict
from audit.stats.chance import Chance
from audit.stats.intervals import ALPHA
from audit.stats.metrics import Metric
from audit.stats.paired import holm
from audit.stats.printed import Printed
from audit.text import like, p_equals, quoted

_PERFECT_ROUNDING = 0.005
_VAST = 0.01
"""An adjusted p so far below ALPHA that more runs would not change the verdict."""


@dataclass(frozen=True, eq=False)
class Test:
    """One printed value against chance."""

    metric: Metric
    printed: Printed
    margin: float
    chances: Sequence[Chance]
    label: str = ""

    @property
    def allowance(self) -> float:
        """The margin, and what rounding may have added. Nobody rounds 0.96 up to '1.0'."""
        rounding = 0.0 if self.printed.bound else float(self.printed.unit) / 2
        if self.printed.value in self.metric.limits:
            rounding = min(rounding, _PERFECT_ROUNDING)
        return self.margin + rounding

    @property
    def bar(self) -> float:
        """What a leak-free run has to reach."""
        return self.printed.value - self.metric.sign * self.allowance

    def _meets(self, chance: Chance) -> bool:
        return self.metric.sign * (chance.mean - self.bar) >= -1e-12

    def _p(self, chance: Chance) -> float:
        return float(chance.reaches(np.array([self.bar]))[0])

    @cached_property
    def kindest(self) -> Chance:
        sign = self.metric.sign
        return max(self.chances, key=lambda c: (self._meets(c), self._p(c), sign * c.mean))

    @cached_property
    def met(self) -> bool:
        return self._meets(self.kindest)

    @cached_property
    def p(self) -> float:
        return max(map(self._p, self.chances))

    def flagged_from(self, tests: int) -> float | None:
        """The least impressive value that would be flagged, even as the only one of its claim."""
        low, high = self.metric.limits
        printed = np.arange(low, min(high, 5) + 1e-9, 0.001)[:: self.metric.sign]
        bars = printed - self.metric.sign * self.allowance
        p = np.max([chance.reaches(bars) for chance in self.chances], axis=0)
        flagged = np.flatnonzero(p * tests < ALPHA)
        return round(float(printed[flagged[0]]), 3) if len(flagged) else None


@dataclass(frozen=True, eq=False)
class Ruling:
    """The scores of one claim, which stand or fall as one."""

    tests: Sequence[Test]
    family: int

    @property
    def defined(self) -> list[Test]:
        return [test for test in self.tests if test.chances]

    @cached_property
    def adjusted(self) -> list[float]:
        """Holm over the claim's scores, then Bonferroni over the file's claims."""
        return [min(1.0, p * self.family) for p in holm([test.p for test in self.defined])]

    @property
    def _least_p(self) -> float:
        short = (p for test, p in zip(self.defined, self.adjusted, strict=True) if not test.met)
        return min(short, default=1.0)

    @property
    def verdict(self) -> Verdict:
        if self._least_p < ALPHA:
            return "not_reproduced"
        if len(self.defined) < len(self.tests):
            return "inconclusive"
        return "reproduced" if all(test.met for test in self.tests) else "lucky"

    @property
    def wants_more_runs(self) -> bool:
        """Whether an accusation is narrow, or only the small number of runs prevents one."""
        if self.verdict == "not_reproduced":
            return self._least_p > _VAST
        known = [replace(t, chances=[c.with_known_spread() for c in t.chances]) for t in self.tests]
        return Ruling(known, self.family).verdict == "not_reproduced"

    def scores(self) -> list[Score]:
        adjusted = iter(self.adjusted)
        return [self._score(test, next(adjusted) if test.chances else None) for test in self.tests]

    def _score(self, test: Test, p: float | None) -> Score:
        score = Score(metric=test.metric.name, printed=test.printed.text, value=test.printed.value)
        if p is None:
            return score
        return score.model_copy(
            update={
                "design_mean": test.kindest.mean,
                "chance": test.kindest.range,
                "p": p,
                "flagged_from": test.flagged_from(len(self.defined) * self.family),
            }
        )

    def reason(self) -> str:
        """One sentence, about the score that decides."""
        if self.verdict == "inconclusive":
            metric = next(test.metric for test in self.tests if not test.chances)
            return f"The re-run has no {metric.label} to compare: {metric.undefined_when}."
        test = min(self.defined, key=lambda test: (test.met, test.p))
        text, mean = quoted(test.printed), test.kindest.mean
        found = f"Leak-free, the {test.label or test.metric.label} is {like(mean, text)}"
        if self.verdict == "reproduced":
            better = test.metric.sign * (mean - test.printed.value) > test.margin
            others = ", and every other score holds too" if len(self.tests) > 1 else ""
            how = "better than" if better else "within the margin of"
            return f"{found}, {how} the printed {text}{others}."
        p = p_equals(self._least_p)
        if self.verdict == "lucky":
            return (
                f"{found}; chance could account for the gap to the printed {text} (adjusted {p})."
            )
        return f"{found}, and chance does not account for the printed {text} (adjusted {p})."
