"""Try printed scores on everything that one reading allows, the plainest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.arithmetic.averages import Averaging, averagings_of
from audit.arithmetic.options import Option, options_of
from audit.arithmetic.scenarios import Scenario
from audit.arithmetic.solver.decide import (
    Decision,
    Fits,
    Impossible,
    Scores,
    Undecided,
    decide,
    decide_within,
    windows_for,
)
from audit.arithmetic.solver.windows import truncated_only
from audit.arithmetic.solver.work import Work


@dataclass(frozen=True)
class Attempt:
    scenario: Scenario
    averaging: Averaging | None
    scores: Scores
    """Under the names that the averaging gives them."""
    option: Option
    decision: Decision
    truncation: bool
    rounding_fails: bool

    @property
    def reading(self) -> str:
        return self.scenario.reading

    @property
    def fits(self) -> bool:
        return isinstance(self.decision, Fits) and not self.decision.untested

    @property
    def impossible(self) -> bool:
        return isinstance(self.decision, Impossible)

    @property
    def rank(self) -> tuple[bool, ...]:
        """Lower is more favourable, or more informative. Averages are a last resort."""
        return (
            self.impossible,
            self.averaging is not None,
            not self.fits,
            isinstance(self.decision, Undecided),
            self.rounding_fails,
            self.truncation,
        )


def best_of(attempts: Sequence[Attempt]) -> Attempt:
    return min(attempts, key=lambda attempt: attempt.rank)


def attempt(scores: Scores, scenario: Scenario) -> Attempt:
    """The most favourable decision. Each further freedom is taken only if all before it fail."""
    for counted in scenario.with_classes_known():
        options = options_of(counted)
        best = _on_options(scores, None, scenario, options)
        if best.impossible:
            averaged = [_on_options(scores, a, scenario, options) for a in averagings_of(scores)]
            best = best_of([best, *averaged])
        if not best.impossible:
            break
    return best


def _on_options(
    scores: Scores, averaging: Averaging | None, scenario: Scenario, options: Sequence[Option]
) -> Attempt:
    scores = averaging.applied(scores) if averaging else scores
    tried: list[Attempt] = []
    for truncation in (False, True):
        work, rounding_fails = Work(), truncation and all(a.impossible for a in tried)
        # A layout that only partly fits rounded scores can do no better with truncation.
        partial = {a.option for a in tried if isinstance(a.decision, Fits)}
        for option in options:
            if option in partial:
                continue
            decision = decide(scores, option.layout, truncation, work)
            tried.append(
                Attempt(scenario, averaging, scores, option, decision, truncation, rounding_fails)
            )
            if tried[-1].fits:
                return tried[-1]
    return best_of(tried)


def needs_mixing(fit: Attempt) -> bool:
    """Whether it is proved that the scores can be neither all rounded nor all truncated."""
    if not (fit.fits and fit.rounding_fails):
        return False
    work = Work()
    for layout in (option.layout for option in options_of(fit.scenario)):
        if layout.binary == fit.option.layout.binary:
            windows = truncated_only(fit.scores, windows_for(fit.scores, layout, truncation=True))
            if not isinstance(decide_within(windows, layout, work), Impossible):
                return False
    return True
