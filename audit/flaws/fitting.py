"""Flaws that let a step, a search or the score itself see the wrong rows."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from audit.engine.designs import Fold, Run
from audit.engine.fitting import predictions
from audit.engine.nested import refit, search_rows
from audit.engine.plan import JobFailed, Plan, outcomes_of, together
from audit.engine.recipe import Recipe
from audit.flaws.flaw import Twin, Way
from audit.flaws.leaks import LeakyFit, SearchOnTest
from audit.flaws.reporting import merit
from audit.flaws.searches import candidates, opened, own_search
from audit.learners.base import Role
from audit.learners.named import named
from audit.splits import Split
from audit.stats.arrays import Floats
from audit.text import listing


def on_all_rows(role: Role, twin: Twin) -> Iterator[Way]:
    recipe = opened(twin.recipe)
    places = [i for i, learner in enumerate(recipe.learners[:-1]) if learner.role == role]

    def scores(twin: Twin) -> Plan[Floats]:
        def one(index: int) -> Plan[Run]:
            return _leaky(twin, recipe, index, twin.design.run(index), frozenset(places))

        return twin.scores((yield from twin.each_run(one)))

    if places:
        names = listing(recipe.learners[i].name for i in places)
        yield Way(f"fitting {names} on all rows before the split", scores)


def _leaky(
    twin: Twin, recipe: Recipe, index: int, splits: Sequence[Split], on_all: frozenset[int]
) -> Plan[Run]:
    rows, searches = twin.design.rows, twin.searches(index, len(splits))
    jobs = [
        LeakyFit(rows, split, recipe.settled(search.settings), on_all)
        for split, search in zip(splits, searches, strict=True)
    ]
    outcomes = yield from outcomes_of(jobs)
    return [
        Fold(split, predictions(rows, split, outcome), outcome.facts, search)
        for split, outcome, search in zip(splits, outcomes, searches, strict=True)
    ]


def scored_on_train(twin: Twin) -> Iterator[Way]:
    yield Way("scoring the training rows", partial(_on_train, with_test=False), "training")
    yield Way("scoring training and test rows together", partial(_on_train, with_test=True), "all")


def _on_train(twin: Twin, with_test: bool) -> Plan[Floats]:
    """Both ways read the same fit's answers, which are for the training rows first."""

    def one(index: int) -> Plan[list[float]]:
        split = twin.design.run(index)[-1]
        both = Split(split.train, np.concatenate([split.train, split.test]), split.seed)
        (fold,) = yield from _leaky(twin, twin.recipe, index, [both], frozenset())
        scored = fold.predictions.take(np.arange(len(both.test if with_test else split.train)))
        return [metric.of(scored) for metric in twin.metrics]

    return np.array((yield from together(map(one, range(len(twin.runs))))))


def tuned_on_test(twin: Twin) -> Iterator[Way]:
    description = "choosing the settings by their test score"
    if twin.recipe.tuning:
        yield Way(description, _searched_on_test)
    elif own_search(twin.recipe):
        # Made once, since a user's estimator shares its fits only with the very same object.
        recipes = cache(partial(candidates, twin.recipe, twin.design.seed))
        yield Way(description, lambda twin: _best_candidate(twin, recipes()))


def _searched_on_test(twin: Twin) -> Plan[Floats]:
    design, tuning = twin.design, twin.recipe.tuning
    assert tuning

    def one(index: int) -> Plan[Run]:
        splits, rows = design.run(index), search_rows(design, tuning)
        search = SearchOnTest(rows, splits[0], named(tuning.steps), tuning, tuple(splits))
        (chosen,) = yield from outcomes_of([search])
        return (yield from refit(design, twin.recipe, splits, [chosen.facts] * len(splits)))

    return twin.scores((yield from twin.each_run(one)))


def _best_candidate(twin: Twin, recipes: Sequence[Recipe]) -> Plan[Floats]:
    def scores(recipe: Recipe) -> Plan[Floats]:
        try:
            return twin.scores((yield from twin.rerun(twin.design, recipe)))
        except JobFailed:  # The search itself passes over such a candidate.
            return np.full((len(twin.runs), len(twin.metrics)), np.nan)

    found = np.array((yield from together(map(scores, recipes))))
    best = np.argmax([merit(twin, each) for each in found], axis=0)
    return np.asarray(found[best, np.arange(len(twin.runs))])
