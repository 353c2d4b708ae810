"""A generational genetic algorithm over tuples of numbers."""

from collections.abc import Callable, Sequence

import numpy as np

Genome = tuple[float, ...]
Gene = Callable[[np.random.Generator], float]
"""Draws a fresh value for one place in the genome."""

_TOURNAMENT_SIZE = 3
_CROSSOVER_RATE = 0.9


def evolve(
    genes: Sequence[Gene],
    founders: Sequence[Genome],
    fitness: Callable[[Genome, int], float],
    generations: int,
    rng: np.random.Generator,
) -> None:
    """Breed from `founders`, calling `fitness(genome, generation)` on every individual.

    The founders are generation 0 and count among the `generations`. The fittest individual
    always survives unchanged; children of tournament winners take the other places.
    """
    population = list(founders)
    for generation in range(generations):
        ranked = sorted(population, key=lambda genome: -fitness(genome, generation))
        population = [ranked[0], *(_child(ranked, genes, rng) for _ in ranked[1:])]


def _child(ranked: Sequence[Genome], genes: Sequence[Gene], rng: np.random.Generator) -> Genome:
    genome = _tournament(ranked, rng)
    if rng.random() < _CROSSOVER_RATE:
        genome = _crossover(genome, _tournament(ranked, rng), rng)
    return _mutate(genome, genes, rng)


def _tournament(ranked: Sequence[Genome], rng: np.random.Generator) -> Genome:
    return ranked[int(rng.integers(len(ranked), size=_TOURNAMENT_SIZE).min())]


def _crossover(mother: Genome, father: Genome, rng: np.random.Generator) -> Genome:
    """Uniform crossover, since the order of a model's settings means nothing."""
    return tuple(a if rng.random() < 0.5 else b for a, b in zip(mother, father, strict=True))


def _mutate(genome: Genome, genes: Sequence[Gene], rng: np.random.Generator) -> Genome:
    """Redraw one gene on average, whatever the genome's length."""
    return tuple(
        draw(rng) if rng.random() < 1 / len(genes) else value
        for value, draw in zip(genome, genes, strict=True)
    )
