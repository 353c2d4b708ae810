"""Squirrel search (Jain, Singh and Rani 2019), a population minimiser over a box."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

ACORN_TREES = 3
MIN_POPULATION = 1 + ACORN_TREES + 1  # a squirrel on each kind of tree
GLIDING_CONSTANT = 1.9
GLIDING_DISTANCE = (0.5, 1.11)
PREDATOR_PROBABILITY = 0.1
LEVY_BETA = 1.5
# Mantegna (1994): this scale makes a ratio of two normal draws approximate a Lévy-stable step.
LEVY_SIGMA = (
    math.gamma(1 + LEVY_BETA)
    * math.sin(math.pi * LEVY_BETA / 2)
    / (math.gamma((1 + LEVY_BETA) / 2) * LEVY_BETA * 2 ** ((LEVY_BETA - 1) / 2))
) ** (1 / LEVY_BETA)


@dataclass(frozen=True)
class Improvements:
    """The four changes that make up improved squirrel search."""

    adaptive_predator: bool = True  # predators grow rare as the search goes on
    cloud_positions: bool = True  # a fleeing squirrel lands nearby, not anywhere
    greedy_selection: bool = True  # a move is kept only when it is better
    dimension_search: bool = True  # the best squirrel also tries one coordinate at a time


IMPROVED = Improvements()
PLAIN = Improvements(False, False, False, False)


@dataclass(frozen=True)
class Minimum:
    position: Floats
    value: float
    evaluations: int


def minimise(
    objective: Callable[[Floats], float],
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    population: int,
    iterations: int,
    rng: np.random.Generator,
    improvements: Improvements = IMPROVED,
) -> Minimum:
    """The best point that the squirrels find between `lower` and `upper`.

    The objective is evaluated `population` times at the start. Each iteration adds
    `population - 1` evaluations, and one for each dimension under `dimension_search`.
    """
    low, high = np.asarray(lower, float), np.asarray(upper, float)
    if low.ndim != 1 or low.shape != high.shape or not (low < high).all():
        raise ValueError("Give one lower and one larger upper bound for each dimension.")
    if population < MIN_POPULATION:
        raise ValueError(f"The population must be at least {MIN_POPULATION}, not {population}.")
    swarm = _Swarm(objective, low, high, population, improvements, rng)
    for iteration in range(iterations):
        progress = iteration / iterations
        swarm.forage(progress)
        if improvements.dimension_search:
            swarm.search_dimensions(progress)
    return Minimum(swarm.positions[0], float(swarm.values[0]), swarm.evaluations)


class _Swarm:
    """Squirrels, best first: one on the hickory tree, three on acorn trees, the rest on normal."""

    def __init__(
        self,
        objective: Callable[[Floats], float],
        lower: Floats,
        upper: Floats,
        population: int,
        improvements: Improvements,
        rng: np.random.Generator,
    ) -> None:
        self.objective, self.lower, self.upper = objective, lower, upper
        self.improvements, self.rng = improvements, rng
        self.evaluations = 0
        self.positions = rng.uniform(lower, upper, (population, len(lower)))
        self.values = np.array([self._evaluate(position) for position in self.positions])
        self._rank()

    def forage(self, progress: float) -> None:
        """Move every squirrel but the best."""
        hickory, movers = self.positions[0], self.positions[1:]
        # Acorn squirrels head for the hickory tree; each of the rest, for it or for an acorn tree.
        to_acorn = self.rng.random(len(movers)) < 0.5
        to_acorn[:ACORN_TREES] = False
        acorns = movers[self.rng.integers(ACORN_TREES, size=len(movers))]
        targets = np.where(to_acorn[:, None], acorns, hickory)
        distance = self.rng.uniform(*GLIDING_DISTANCE, (len(movers), 1))
        moved = movers + distance * GLIDING_CONSTANT * (targets - movers)

        fleeing = self.rng.random(len(movers)) < self._predator_probability(progress)
        moved[fleeing] = self._flee(movers[fleeing], progress)
        if _winter_is_over(hickory, moved[:ACORN_TREES], progress):
            moved[to_acorn] = self._levy_flights(int(to_acorn.sum()))

        for squirrel, position in enumerate(moved.clip(self.lower, self.upper), start=1):
            value = self._evaluate(position)
            if value < self.values[squirrel] or not self.improvements.greedy_selection:
                self.positions[squirrel], self.values[squirrel] = position, value
        self._rank()

    def search_dimensions(self, progress: float) -> None:
        """Redraw the best squirrel's coordinates one by one, and keep each change that helps."""
        redrawn = self._cloud(self.positions[0], progress).clip(self.lower, self.upper)
        for dimension, coordinate in enumerate(redrawn):
            position = self.positions[0].copy()
            position[dimension] = coordinate
            if (value := self._evaluate(position)) < self.values[0]:
                self.positions[0], self.values[0] = position, value

    def _evaluate(self, position: Floats) -> float:
        self.evaluations += 1
        value = float(self.objective(position))
        if math.isnan(value):
            raise ValueError(f"The objective is NaN at {position}.")
        return value

    def _rank(self) -> None:
        order = self.values.argsort(kind="stable")
        self.positions, self.values = self.positions[order], self.values[order]

    def _predator_probability(self, progress: float) -> float:
        if self.improvements.adaptive_predator:
            return 0.099 * (1 - progress) ** 10 + 0.001
        return PREDATOR_PROBABILITY

    def _flee(self, positions: Floats, progress: float) -> Floats:
        if self.improvements.cloud_positions:
            return self._cloud(positions, progress)
        return self.rng.uniform(self.lower, self.upper, positions.shape)

    def _cloud(self, centres: Floats, progress: float) -> Floats:
        """The normal cloud model: a normal draw whose spread is itself a normal draw."""
        entropy = (self.upper - self.lower) / 4 * (1 - progress)
        spread = self.rng.normal(entropy, 0.1 * entropy, centres.shape)
        return self.rng.normal(centres, np.abs(spread))

    def _levy_flights(self, count: int) -> Floats:
        """Relocation as published: a Lévy step from the lower corner of the box."""
        above, below = np.abs(self.rng.standard_normal((2, count, len(self.lower))))
        steps: Floats = 0.01 * above * LEVY_SIGMA / below ** (1 / LEVY_BETA)
        return self.lower + steps * (self.upper - self.lower)


def _winter_is_over(hickory: Floats, acorns: Floats, progress: float) -> bool:
    """Whether an acorn squirrel has all but reached the hickory tree: the search has stalled."""
    return bool(np.linalg.norm(acorns - hickory, axis=1).min() < 1e-5 / 365 ** (2.5 * progress))
