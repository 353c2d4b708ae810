"""The leak-free path: search within each training set, refit on it, answer for its test rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audit.engine.designs import Design, Fold, Run
from audit.engine.fitting import predictions
from audit.engine.jobs import Fit, Search
from audit.engine.outcome import Facts
from audit.engine.plan import Plan, outcomes_of, together
from audit.engine.recipe import Recipe, Tuning
from audit.engine.rows import Rows, target_of
from audit.learners.named import named
from audit.splits import Split


def search_rows(design: Design, tuning: Tuning) -> Rows:
    """The task that the search is scored on."""
    if tuning.tune.positive is None or design.table.binary:
        return design.rows
    y = design.table.strata_in(tuning.tune.positive).astype(np.int64)
    two_classes = replace(design.table, y=y, classes=("negative", "positive"), binary=True)
    return replace(design.rows, y=y, target=target_of(two_classes))


def nested(design: Design, recipe: Recipe, splits: Sequence[Split]) -> Plan[Run]:
    searches = [Facts()] * len(splits)
    if tuning := recipe.tuning:
        rows, searched = search_rows(design, tuning), named(tuning.steps)
        found = yield from outcomes_of([Search(rows, s, searched, tuning) for s in splits])
        searches = [outcome.facts for outcome in found]
    return (yield from refit(design, recipe, splits, searches))


def refit(
    design: Design, recipe: Recipe, splits: Sequence[Split], searches: Sequence[Facts]
) -> Plan[Run]:
    jobs = [
        Fit(design.rows, split, recipe.settled(search.settings))
        for split, search in zip(splits, searches, strict=True)
    ]
    outcomes = yield from outcomes_of(jobs)
    return [
        Fold(split, predictions(design.rows, split, outcome), outcome.facts, search)
        for split, outcome, search in zip(splits, outcomes, searches, strict=True)
    ]


def cross_validate(design: Design, recipe: Recipe, repeats: int | None = None) -> Plan[list[Run]]:
    """The audit's own repeated, nested cross-validation."""
    return together(
        nested(design, recipe, design.outer(r)) for r in range(repeats or recipe.repeats)
    )


def real_runs(design: Design, recipe: Recipe, count: int) -> Plan[list[Run]]:
    """The paper's own design, leak-free."""
    return together(nested(design, recipe, design.run(index)) for index in range(count))
