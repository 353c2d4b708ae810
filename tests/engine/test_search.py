import logging
import math

import numpy as np
import pytest

from audit.engine.search import Budget, Choice, IntRange, RealRange, planned_trials, search
from audit.errors import InputError

BUDGET = Budget(trials=12, population=6, generations=4)
SMALL = {"layers": Choice((None, [8], [8, 4])), "k": IntRange(1, 3)}
MIXED = {**SMALL, "rate": RealRange(1e-4, 1, log=True), "trees": IntRange(1, 500, log=True)}
SAMPLING = ["random", "bayesian", "genetic"]
every_strategy = pytest.mark.parametrize("by", ["grid", *SAMPLING])


def prefers_large_k(settings):
    return settings["k"]


@pytest.mark.parametrize("by", ["grid", "random", "bayesian"])
def test_a_space_within_the_budget_is_covered_in_full(by):
    trials = search(by, SMALL, prefers_large_k, BUDGET, seed=0)
    assert len({repr(trial.settings) for trial in trials}) == planned_trials(by, SMALL, BUDGET) == 9


@every_strategy
def test_each_candidate_is_scored_once_and_reported_in_order(by):
    calls = []
    trials = search(by, SMALL, lambda s: calls.append(s) or s["k"], BUDGET, seed=0)
    assert [trial.settings for trial in trials] == calls
    assert [trial.score for trial in trials] == [call["k"] for call in calls]
    assert len(set(map(repr, calls))) == len(calls) <= planned_trials(by, SMALL, BUDGET)


@pytest.mark.parametrize("by", SAMPLING)
def test_settings_are_plain_values_inside_their_ranges(by):
    for trial in search(by, MIXED, prefers_large_k, BUDGET, seed=0):
        layers, k, rate, trees = trial.settings.values()
        assert layers in (None, [8], [8, 4])
        assert (type(k), type(rate), type(trees)) == (int, float, int)
        assert 1 <= k <= 3 and 1e-4 <= rate <= 1 and 1 <= trees <= 500


@pytest.mark.parametrize("by", SAMPLING)
def test_the_seed_decides_the_trials(by):
    first, again, other = (search(by, MIXED, prefers_large_k, BUDGET, seed) for seed in (1, 1, 2))
    assert first == again != other


@every_strategy
def test_a_failure_in_the_score_reaches_the_caller(by):
    with pytest.raises(ZeroDivisionError):
        search(by, SMALL, lambda settings: 1 / 0, BUDGET, seed=0)


@every_strategy
def test_an_undefined_score_never_wins(by):
    results = iter([math.nan])
    trials = search(by, SMALL, lambda settings: next(results, -5.0), BUDGET, seed=0)
    assert max(trials, key=lambda trial: trial.score).score == -5


@every_strategy
def test_an_empty_space_has_one_candidate(by):
    assert [trial.settings for trial in search(by, {}, len, BUDGET, seed=0)] == [{}]


def test_a_log_range_gives_each_decade_the_same_share():
    rng = np.random.default_rng(0)
    draws = np.log10([RealRange(1e-4, 1, log=True).draw(rng) for _ in range(2000)])
    assert np.histogram(draws, bins=4, range=(-4, 0))[0] == pytest.approx([500] * 4, abs=60)


def test_a_repeated_choice_counts_once_but_types_stay_apart():
    assert repr(Choice((1, 1.0, 1, [2], [2])).values) == "(1, 1.0, [2])"


def test_a_huge_grid_is_counted_without_listing_it():
    assert planned_trials("grid", dict.fromkeys("abc", IntRange(1, 10**7)), BUDGET) == 10**21


def test_a_small_bayesian_search_closes_in_on_the_peak():
    def late_distance(by):
        space = {"x": RealRange(0, 1)}
        runs = [search(by, space, lambda s: -abs(s["x"] - 0.8), BUDGET, seed) for seed in range(10)]
        return -np.mean([trial.score for run in runs for trial in run[5:10]])

    assert late_distance("bayesian") < 0.7 * late_distance("random")


def test_a_bayesian_search_logs_nothing(caplog):
    import optuna

    optuna.logging.set_verbosity(logging.INFO)
    logger = logging.getLogger("optuna")
    logger.addHandler(caplog.handler)
    search("bayesian", MIXED, prefers_large_k, BUDGET, seed=0)
    logger.removeHandler(caplog.handler)
    assert not caplog.records
    assert optuna.logging.get_verbosity() == logging.INFO


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Choice(()), "at least one value"),
        (lambda: IntRange(5, 1), "the lower first"),
        (lambda: RealRange(0, math.inf), "finite"),
        (lambda: RealRange(0, 1, log=True), "above 0"),
        (lambda: planned_trials("grid", MIXED, BUDGET), "real range of 'rate'"),
        (lambda: planned_trials("random", MIXED, Budget(0, 1, 1)), "allows no trial"),
    ],
)
def test_a_search_that_cannot_run_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()
