from dataclasses import fields, replace

import numpy as np
import pytest

from audit.methods.squirrel import IMPROVED, PLAIN, Improvements, minimise

LOWER, UPPER = np.array([-5.0, 0.0, 10.0]), np.array([5.0, 2.0, 30.0])
OPTIMUM = np.array([3.0, 0.4, 14.0])
EACH_ALONE = [replace(PLAIN, **{field.name: True}) for field in fields(Improvements)]


def bowl(position):
    return float((((position - OPTIMUM) / (UPPER - LOWER)) ** 2).sum())


def search(improvements, objective=bowl, iterations=60):
    """The minimum, and every point tried."""
    tried = []

    def watched(position):
        tried.append(position.copy())
        return objective(position)

    budget = {"population": 20, "iterations": iterations, "rng": np.random.default_rng(0)}
    return minimise(watched, LOWER, UPPER, **budget, improvements=improvements), np.array(tried)


@pytest.mark.parametrize("improvements", [PLAIN, IMPROVED, *EACH_ALONE])
def test_returns_the_best_point_tried_and_stays_in_the_box(improvements):
    best, tried = search(improvements)
    assert best.value == bowl(best.position) == min(map(bowl, tried))
    assert ((tried >= LOWER) & (tried <= UPPER)).all()
    assert best.evaluations == len(tried) == 20 + 60 * (19 + 3 * improvements.dimension_search)


@pytest.mark.parametrize("improvements", [PLAIN, IMPROVED])
def test_finds_the_bottom_of_a_bowl(improvements):
    assert search(improvements)[0].value < 1e-4


@pytest.mark.parametrize("improvements", EACH_ALONE)
def test_each_switch_changes_the_search(improvements):
    assert not np.array_equal(search(improvements)[1], search(PLAIN)[1])


def test_dimension_search_moves_one_coordinate_of_the_best_point():
    _, tried = search(IMPROVED, iterations=1)
    for place, dimension in zip(range(39, 42), range(3), strict=True):
        best = min(tried[:place], key=bowl)
        assert np.flatnonzero(tried[place] != best).tolist() == [dimension]


def test_a_stalled_swarm_is_scattered():
    # The optimum is the upper corner, where clipping gathers the squirrels on one point.
    still = replace(IMPROVED, dimension_search=False)
    _, tried = search(still, objective=lambda position: -position.sum())
    late = (tried[-19:] - LOWER) / (UPPER - LOWER)
    assert (late.max(axis=1) < 0.5).any()


def test_bad_input_is_refused():
    budget = {"iterations": 1, "rng": np.random.default_rng(0)}
    with pytest.raises(ValueError, match="upper bound"):
        minimise(bowl, UPPER, LOWER, population=5, **budget)
    with pytest.raises(ValueError, match="at least 5"):
        minimise(bowl, LOWER, UPPER, population=4, **budget)
    with pytest.raises(ValueError, match="NaN"):
        search(PLAIN, objective=lambda _: np.nan)
