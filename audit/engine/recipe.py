"""A method as it is run: the steps to fit, the search that sets them, and how often."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from audit.engine.search import Budget, Choice, Dimension, IntRange, RealRange, planned_trials
from audit.learners.base import Learners, fits_of
from audit.learners.named import named, steps_of
from audit.learners.steps import Steps, owner, read_steps, with_settings
from audit.model.method import Range, Tune
from audit.targets import Target

FEW_REPEATS = 3
"""The least that a file may ask for, and enough for a first look."""

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Tuning:
    steps: Steps
    """What the search scores: the steps of the method that declares it."""
    tune: Tune

    @property
    def space(self) -> dict[str, Dimension]:
        return {key: _dimension(values) for key, values in self.tune.space.items()}

    @property
    def budget(self) -> Budget:
        return Budget(self.tune.trials, self.tune.population, self.tune.generations)

    def extremes(self) -> Iterator[tuple[str, Any]]:
        """Each listed value of each setting, and the ends of each range."""
        for key, values in self.tune.space.items():
            if isinstance(values, list):
                yield from ((key, value) for value in values)
            else:
                ends = values.low, values.high
                yield from ((key, end if values.whole else float(end)) for end in ends)

    @cached_property
    def candidates(self) -> Learners:
        """Every step that the search can bring in."""
        changed = (with_settings(self.steps, {key: value}) for key, value in self.extremes())
        return tuple(learner for steps in changed for learner in named(steps))

    @cached_property
    def fingerprint(self) -> str:
        """`positive` is in the rows already."""
        steps = sorted({learner.fingerprint for learner in self.candidates})
        return repr((self.tune.model_dump(exclude={"positive"}), steps))

    @cached_property
    def fits(self) -> int:
        splits = 1 if self.tune.validation == "holdout" else self.tune.folds
        trials = planned_trials(self.tune.by, self.space, self.budget)
        return trials * splits * fits_of(named(self.steps))


@dataclass(frozen=True)
class Recipe:
    name: str
    learners: Learners
    repeats: int
    tuning: Tuning | None = None
    expensive: bool = False
    """The file gave it fewer repeats (or the run is quick), so further runs are few too."""
    variants: tuple[tuple[str, "Recipe"], ...] = ()
    """The method with ordinary choices for what the paper leaves unset, each after its words."""

    @cached_property
    def fits(self) -> int:
        """Planned fits for each split."""
        return fits_of(self.learners) + (self.tuning.fits if self.tuning else 0)

    @property
    def imputes(self) -> bool:
        return any(learner.imputes for learner in self.learners)

    def settled(self, settings: Settings) -> Learners:
        """The steps with a search's choice, which is about the steps that it scored."""
        if not self.tuning:
            return self.learners
        searched = len(self.tuning.steps)
        chosen = with_settings(steps_of(self.learners[:searched]), settings)
        return named(chosen) + self.learners[searched:]

    def briefly(self) -> "Recipe":
        """For a first look, or a side question."""
        return replace(self, repeats=min(self.repeats, FEW_REPEATS))

    def after(self, first: Steps) -> "Recipe":
        """The method with further steps before its own."""
        tuning = self.tuning and Tuning(first + self.tuning.steps, self.tuning.tune)
        return replace(self, learners=named(first) + self.learners, tuning=tuning, variants=())

    def without(self, positions: set[int]) -> "Recipe":
        """The method less some of its top-level steps, and less their part of the search."""
        tuning = None
        if self.tuning:
            tune, searched = self.tuning.tune, self.tuning.steps
            space = {k: v for k, v in tune.space.items() if owner(searched, k) not in positions}
            if space and len(searched) - 1 not in positions:
                steps = tuple(step for i, step in enumerate(searched) if i not in positions)
                tuning = Tuning(steps, tune.model_copy(update={"space": space}))
        kept = tuple(learner for i, learner in enumerate(self.learners) if i not in positions)
        return replace(self, learners=kept, tuning=tuning, variants=())


def _dimension(values: list[Any] | Range) -> Dimension:
    if isinstance(values, list):
        return Choice(tuple(values))
    return (IntRange if values.whole else RealRange)(values.low, values.high, values.log)


def baselines(target: Target, repeats: int) -> tuple[Recipe, ...]:
    return tuple(
        Recipe(name, named(read_steps(steps)), repeats) for name, steps in target.baselines.items()
    )
