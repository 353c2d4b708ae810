from collections import defaultdict

import numpy as np

from audit.engine.search import Budget, IntRange, search
from audit.methods.genetic import evolve

SPACE = dict.fromkeys("abcdef", IntRange(0, 20))
BUDGET = Budget(trials=100, population=10, generations=10)


def closeness(settings):
    return -sum(abs(value - 15) for value in settings.values())


def best(trials):
    return max(trial.score for trial in trials)


def test_evolution_improves_on_its_first_generation():
    for seed in range(10):
        trials = search("genetic", SPACE, closeness, BUDGET, seed)
        founders = [trial for trial in trials if trial.generation == 0]
        assert len(founders) == 10
        assert trials[-1].generation == 9
        assert best(trials) > best(founders)


def test_evolution_beats_random_search_on_the_same_budget():
    genetic, random = (
        np.mean([best(search(by, SPACE, closeness, BUDGET, seed)) for seed in range(10)])
        for by in ("genetic", "random")
    )
    assert genetic > random + 3


def bred(founders, generations):
    """Each generation's members, when fitness is the sum and mutation gives -1."""
    members = defaultdict(list)

    def fitness(genome, generation):
        members[generation].append(genome)
        return sum(genome)

    evolve([lambda rng: -1] * 6, founders, fitness, generations, np.random.default_rng(0))
    return members


def test_the_fittest_survives_although_every_mutation_harms():
    members = bred([(0,) * 6] * 3 + [(1,) * 6], generations=20)
    assert all((1,) * 6 in generation for generation in members.values())
    assert {len(generation) for generation in members.values()} == {4}


def test_children_mix_their_parents_and_mutate():
    children = bred([(0,) * 6, (1,) * 6] * 20, generations=2)[1]
    assert any({0, 1} <= set(child) for child in children)
    assert any(-1 in child for child in children)
