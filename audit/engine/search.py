"""Search a space of settings for a high score: by grid, at random, by TPE or by evolution.

Inside this module a candidate is a tuple with one number for each dimension. A choice is held
as its index, because its values need not be hashable.
"""

import itertools
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, assert_never

import numpy as np

from audit.errors import InputError
from audit.methods.genetic import Genome, evolve

if TYPE_CHECKING:
    import optuna

Strategy = Literal["grid", "random", "bayesian", "genetic"]


@dataclass(frozen=True)
class Choice:
    """One of a list of values, in no order. A value that is listed twice counts once."""

    values: tuple[Any, ...]

    def __post_init__(self) -> None:
        if not self.values:
            raise InputError("A list of values to search is empty. Give at least one value.")
        # The type matters: to a forest, max_features 1 is one column and 1.0 is all of them.
        typed = [(type(value), value) for value in self.values]
        distinct = (item[1] for place, item in enumerate(typed) if item not in typed[:place])
        object.__setattr__(self, "values", tuple(distinct))

    @property
    def size(self) -> float:
        return len(self.values)

    def draw(self, rng: np.random.Generator) -> float:
        return int(rng.integers(len(self.values)))

    def suggest(self, trial: "optuna.Trial", name: str) -> float:
        return trial.suggest_categorical(name, range(len(self.values)))

    def value(self, code: float) -> Any:
        return deepcopy(self.values[int(code)])


@dataclass(frozen=True)
class IntRange:
    """The whole numbers from `low` to `high`, both included."""

    low: int
    high: int
    log: bool = False

    def __post_init__(self) -> None:
        _check_range(self.low, self.high, self.log)

    @property
    def size(self) -> float:
        return self.high - self.low + 1

    def draw(self, rng: np.random.Generator) -> float:
        # Half a step beyond each end gives the ends their full share.
        real = RealRange(self.low - 0.5, self.high + 0.5, self.log).draw(rng)
        return min(max(round(real), self.low), self.high)

    def suggest(self, trial: "optuna.Trial", name: str) -> float:
        return trial.suggest_int(name, self.low, self.high, log=self.log)

    def value(self, code: float) -> int:
        return int(code)


@dataclass(frozen=True)
class RealRange:
    """The real numbers from `low` to `high`."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        _check_range(self.low, self.high, self.log)

    @property
    def size(self) -> float:
        return 1 if self.low == self.high else math.inf

    def draw(self, rng: np.random.Generator) -> float:
        if not self.log:
            return float(rng.uniform(self.low, self.high))
        return self.low * math.pow(self.high / self.low, rng.random())

    def suggest(self, trial: "optuna.Trial", name: str) -> float:
        return trial.suggest_float(name, self.low, self.high, log=self.log)

    def value(self, code: float) -> float:
        return float(code)


Dimension = Choice | IntRange | RealRange


@dataclass(frozen=True)
class Trial:
    """One scored candidate. Only a genetic search goes past generation 0."""

    settings: dict[str, Any]
    score: float
    generation: int = 0


@dataclass(frozen=True)
class Budget:
    """`trials` bounds a random or Bayesian search; the other two bound a genetic one."""

    trials: int
    population: int
    generations: int


def search(
    by: Strategy,
    space: Mapping[str, Dimension],
    score: Callable[[dict[str, Any]], float],
    budget: Budget,
    seed: int,
) -> list[Trial]:
    """Every distinct candidate tried, in order, each scored once.

    Higher is better. An undefined (NaN) score is recorded as minus infinity, so it never wins.
    """
    count = planned_trials(by, space, budget)
    rng = np.random.default_rng(seed)
    trials: dict[Genome, Trial] = {}

    def evaluate(candidate: Genome, generation: int = 0) -> float:
        if candidate not in trials:
            result = float(score(_settings(space, candidate)))
            result = -math.inf if math.isnan(result) else result
            trials[candidate] = Trial(_settings(space, candidate), result, generation)
        return trials[candidate].score

    match by:
        case "grid":
            for point in itertools.product(*(_axis(*item) for item in space.items())):
                evaluate(point)
        case "random":
            for candidate in itertools.islice(_distinct_draws(space, rng), count):
                evaluate(candidate)
        case "bayesian":
            _tree_parzen(space, evaluate, count, rng)
        case "genetic":
            founders = list(itertools.islice(_distinct_draws(space, rng), budget.population))
            genes = [dimension.draw for dimension in space.values()]
            evolve(genes, founders, evaluate, budget.generations, rng)
        case _:
            assert_never(by)
    return list(trials.values())


def planned_trials(by: Strategy, space: Mapping[str, Dimension], budget: Budget) -> int:
    """The most candidates that `search` can score; exact unless the search is genetic."""
    if by == "grid":
        return math.prod(len(_axis(*item)) for item in space.items())
    allowed = budget.population * budget.generations if by == "genetic" else budget.trials
    if allowed < 1:
        raise InputError(f"The budget of a {by} search allows no trial. Raise it to at least 1.")
    return int(min(allowed, _size(space)))


def _check_range(low: float, high: float, log: bool) -> None:
    if not -math.inf < low <= high < math.inf:
        raise InputError(f"Can't search from {low} to {high}. Give finite ends, the lower first.")
    if log and low <= 0:
        raise InputError(f"A log range can't start at {low}. Start it above 0.")


def _size(space: Mapping[str, Dimension]) -> float:
    return math.prod(dimension.size for dimension in space.values())


def _settings(space: Mapping[str, Dimension], candidate: Genome) -> dict[str, Any]:
    return {name: space[name].value(code) for name, code in zip(space, candidate, strict=True)}


def _axis(name: str, dimension: Dimension) -> range:
    if isinstance(dimension, RealRange):
        raise InputError(
            f"A grid can't cover the real range of '{name}'. "
            "List its values, or search by random, bayesian or genetic."
        )
    if isinstance(dimension, IntRange):
        return range(dimension.low, dimension.high + 1)
    return range(len(dimension.values))


def _distinct_draws(space: Mapping[str, Dimension], rng: np.random.Generator) -> Iterator[Genome]:
    seen: set[Genome] = set()
    while len(seen) < _size(space):
        candidate = tuple(dimension.draw(rng) for dimension in space.values())
        if candidate not in seen:
            seen.add(candidate)
            yield candidate


def _tree_parzen(
    space: Mapping[str, Dimension],
    evaluate: Callable[[Genome], float],
    count: int,
    rng: np.random.Generator,
) -> None:
    """Score `count` distinct candidates, led by a tree-structured Parzen estimator."""
    import optuna  # Slow to import, and most audits never need it.

    # By default Optuna starts with ten random trials, and until the eleventh it models a single
    # good one, with a kernel as wide as the range. A small budget would be a random search.
    # `gamma`, the number of good trials, is deprecated, but nothing else sets that number.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=min(10, max(3, count // 3)),
            gamma=lambda finished: max(2, math.ceil(finished / 10)),
            seed=int(rng.integers(2**32)),
        )
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        study = optuna.create_study(direction="maximize", sampler=sampler)
        seen: set[Genome] = set()
        unseen = (draw for draw in _distinct_draws(space, rng) if draw not in seen)
        while len(seen) < count:
            trial = study.ask()
            candidate = tuple(dimension.suggest(trial, name) for name, dimension in space.items())
            study.tell(trial, evaluate(candidate))
            if candidate in seen:
                # In a discrete space TPE can propose its favourite for ever, so explore instead.
                study.enqueue_trial(dict(zip(space, next(unseen), strict=True)))
            seen.add(candidate)
    finally:
        optuna.logging.set_verbosity(verbosity)
