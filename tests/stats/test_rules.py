import math
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom, nchypergeom_fisher

from audit.errors import InputError
from audit.stats.rules import Measures, itemise, measure, mine

COUNTS = [25, 71, 112, 89]
CONDITION = np.repeat([True, True, False, False], COUNTS)
OUTCOME = np.repeat([True, False, True, False], COUNTS)


def coin_flips(rows, count):
    flips = np.random.default_rng(0).random((count + 1, rows)) < 0.5
    return {f"item {number}": flags for number, flags in enumerate(flips[1:])}, flips[0]


def test_rates_follow_from_the_table():
    found = measure(CONDITION, OUTCOME)
    assert found == Measures(*COUNTS)
    assert (found.support, found.confidence, found.rate_without) == (25 / 297, 25 / 96, 112 / 201)
    assert found.lift == pytest.approx((25 / 96) / (137 / 297))


def test_the_odds_ratio_its_interval_and_p_are_exact():
    found = Measures(*COUNTS)
    low, high = found.odds_interval
    assert nchypergeom_fisher.mean(297, 137, 96, found.odds_ratio) == pytest.approx(25)
    assert nchypergeom_fisher.sf(24, 297, 137, 96, low) == pytest.approx(0.025)
    assert nchypergeom_fisher.cdf(25, 297, 137, 96, high) == pytest.approx(0.025)
    tables = hypergeom.pmf(np.arange(97), 297, 137, 96)
    assert found.p == pytest.approx(tables[tables <= tables[25]].sum())


@pytest.mark.parametrize(
    ("table", "expected"),
    [((50, 0, 0, 50), 1), ((10, 30, 15, 45), 0), ((36, 4, 24, 36), 0.12 / 0.24)],
    ids=["equivalent", "independent", "4% counter-examples for 16% expected"],
)
def test_confirmation_weighs_counter_examples_against_independence(table, expected):
    assert Measures(*table).confirmation == pytest.approx(expected)


def test_a_condition_that_nobody_meets_has_undefined_measures():
    found = Measures(0, 0, 4, 6)
    assert all(
        map(math.isnan, (found.confidence, found.lift, found.confirmation, found.odds_ratio))
    )
    assert found.p == 1


def test_apriori_finds_what_trying_every_itemset_finds():
    items, outcome = coin_flips(100, 7)
    expected = {
        names
        for length in (1, 2, 3)
        for names in combinations(items, length)
        if np.all([outcome, *(items[name] for name in names)], axis=0).sum() >= 7
    }
    assert 28 < len(expected) < 63
    assert sorted(rule.items for rule in mine(items, outcome, 0.07)) == sorted(expected)


def test_a_planted_rule_comes_first():
    items, _ = coin_flips(400, 8)
    best = mine(items, items["item 2"] & items["item 5"])[0]
    assert best.items == ("item 2", "item 5")
    assert best.predictive_accuracy > 0.99


def test_predictive_accuracy_is_the_posterior_mean_over_all_frequent_conditions():
    rows = np.arange(8)
    items = {"a": rows < 4, "b": rows >= 4}
    (rule,) = mine(items, np.isin(rows, [0, 1, 2, 4]), min_support=0.3)
    prior = np.array([0.255, 0.755])
    likelihood = prior**3 * (1 - prior)
    assert rule.predictive_accuracy == pytest.approx(np.average(prior, weights=likelihood))


def test_predictive_accuracy_shrinks_a_lucky_rule_toward_chance():
    luckiest = max(mine(*coin_flips(120, 15)), key=lambda rule: rule.measures.confidence)
    assert 0.5 < luckiest.predictive_accuracy < luckiest.measures.confidence - 0.1


def test_nothing_frequent_gives_no_rules():
    assert mine(*coin_flips(50, 3), min_support=1) == []


def test_codes_become_items_by_value_and_measurements_by_thirds():
    X = np.column_stack([np.arange(31) % 2, np.arange(31) + 41.0])
    X[30] = np.nan
    sizes = {name: flags.sum() for name, flags in itemise(X, ["sex", "age"]).items()}
    assert sizes == {
        "sex = 0": 15,
        "sex = 1": 15,
        "age <= 50": 10,
        "50 < age <= 60": 10,
        "age > 60": 10,
    }


def test_a_column_mostly_at_its_maximum_still_splits():
    assert list(itemise(np.arange(100).clip(max=20)[:, None], ["x"])) == ["x <= 19", "x > 19"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: measure(CONDITION[:5], OUTCOME), "for each row"),
        (lambda: measure(CONDITION, OUTCOME * 2), "true or false"),
        (lambda: mine({}, OUTCOME, min_support=5), "min_support is 5"),
        (lambda: mine({}, OUTCOME, max_length=0), "max_length is 0"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
