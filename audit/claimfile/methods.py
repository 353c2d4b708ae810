"""Resolve a claim file's method into a recipe, with every fault blamed on its line."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from audit.claimfile.paper import Paper, Setting
from audit.engine.designs import Design
from audit.engine.recipe import FEW_REPEATS, Recipe, Settings, Tuning
from audit.engine.search import planned_trials
from audit.errors import InputError
from audit.learners import checks
from audit.learners.building import build
from audit.learners.named import named
from audit.learners.parts import classifies
from audit.learners.steps import Step, Steps, map_steps, owner, read_steps, walk, with_settings
from audit.learners.variants import variants_of
from audit.model.document import Location

_QUICK_BUDGET = {"trials": 3, "population": 3, "generations": 2, "folds": 3}
_QUICK_GRID = 6


@dataclass(frozen=True)
class Resolved:
    """A method with its ancestors' steps and search, checked as far as it can be without data."""

    name: str
    steps: Steps
    tuning: Tuning | None
    repeats: int
    expensive: bool
    exact: bool

    def recipe(self) -> Recipe:
        variants = () if self.exact else tuple(self._variants())
        return replace(self._recipe(self.steps, self.tuning), variants=variants)

    def _recipe(self, steps: Steps, tuning: Tuning | None) -> Recipe:
        return Recipe(self.name, named(steps), self.repeats, tuning, self.expensive)

    def _variants(self) -> Iterator[tuple[str, Recipe]]:
        tuning = self.tuning
        searches_the_last = tuning is not None and len(tuning.steps) == len(self.steps)
        searched = tuning.tune.space if tuning and searches_the_last else ()
        for variant in variants_of(self.steps, searched):
            steps = self.steps[:-1] + variant.last
            if tuning and searches_the_last:
                tuning = Tuning(steps, tuning.tune)
            yield variant.words, self._recipe(steps, tuning)


def why_unavailable(setting: Setting, name: str) -> str | None:
    reasons = (method.unavailable for method in setting.sections.lineage(name).values())
    return next(filter(None, reasons), None)


def resolve(paper: Paper, setting: Setting, name: str, quick: bool) -> Resolved:
    steps = _prepared(paper, setting, name)
    tuning: Tuning | None = None
    repeats, exact = paper.file.rerun.repeats, False
    for ancestor, method in setting.sections.lineage(name).items():

        def blame(key: str, ancestor: str = ancestor) -> AbstractContextManager[None]:
            return paper.document.blame(("methods", ancestor, key), setting.origins)

        with blame("set"):
            steps = with_settings(steps, method.set)
        with blame("steps" if method.steps else "then"):
            added = method.steps or method.then
            steps = _with_added(steps, added)
        if method.tune:
            with blame("tune"):
                inherited = set(tuning.tune.space) if tuning else set()
                if lost := inherited - set(method.tune.space) - set(method.set):
                    raise InputError(
                        f"This search replaces the inherited one, which chose '{min(lost)}'. "
                        "Add that to 'space' here, or fix it with 'set'."
                    )
                tuning = Tuning(steps, method.tune)
                _check_search(tuning)
        elif tuning and (clash := set(method.set) & set(tuning.tune.space)):
            with blame("set"):
                raise InputError("The inherited search chooses this setting.", min(clash))
        repeats = method.repeats or repeats
        exact = method.exact or (exact and not method.then)
    resolved = Resolved(name, steps, tuning, repeats, repeats < paper.file.rerun.repeats, exact)
    return _quickened(resolved) if quick else resolved


def _prepared(paper: Paper, setting: Setting, name: str) -> Steps:
    """The steps that come before the method's own."""
    given = setting.sections.prepare
    at: Location = ("prepare",)
    for ancestor, method in setting.sections.lineage(name).items():
        if method.prepare is not None:
            given, at = method.prepare, ("methods", ancestor, "prepare")
    with paper.document.blame(at, setting.origins):
        return _with_added((), given)


def _with_added(steps: Steps, added: Sequence[Any]) -> Steps:
    first_own = len(steps)
    steps += read_steps(added) if added else ()
    _check_each(steps, first_own)
    try:
        checks.check_order(steps)
    except InputError as error:
        raise InputError(str(error), int(error.at[0]) - first_own) from None
    return steps


def _check_each(steps: Steps, first_own: int) -> None:
    for i, step in enumerate(steps):
        try:
            checks.check_settings(step)
        except InputError as error:
            raise InputError(str(error), i - first_own, *error.at) from None


def _check_search(tuning: Tuning) -> None:
    if not classifies(build(tuning.steps[-1], 0)):
        raise InputError("A search needs a classifier as the last step, to score its candidates.")
    for key, value in tuning.extremes():
        try:
            changed = with_settings(tuning.steps, {key: value})
            checks.check_settings(changed[owner(tuning.steps, key)])
        except InputError as error:
            raise InputError(str(error), "space", key) from None


def _quickened(method: Resolved) -> Resolved:
    def reduced(_: int, step: Step) -> Settings:
        smaller: Settings = getattr(build(step, 0), "reduced", dict)()
        return smaller

    tuning = method.tuning
    if tuning:
        tune = tuning.tune
        update: dict[str, Any] = {k: min(getattr(tune, k), v) for k, v in _QUICK_BUDGET.items()}
        if tune.by == "grid" and planned_trials("grid", tuning.space, tuning.budget) > _QUICK_GRID:
            update |= {"by": "random", "trials": _QUICK_GRID}
        tuning = Tuning(map_steps(tuning.steps, reduced), tune.model_copy(update=update))
    return replace(
        method,
        steps=map_steps(method.steps, reduced),
        tuning=tuning,
        repeats=1 if method.expensive else FEW_REPEATS,
        expensive=True,
    )


def check_against(method: Resolved, design: Design | None) -> None:
    """The faults that show only in a method that is run, or beside its data."""
    last = method.steps[-1]
    if not classifies(build(last, 0)):
        raise InputError(
            f"The last step, {last.name}, is no classifier. End with one; a regressor "
            "goes inside 'ThresholdClassifier: {estimator: ...}'."
        )
    if design is None:
        return
    table, tuning = design.table, method.tuning
    if np.isnan(table.X).any() and not checks.accepts_missing(method.steps):
        raise InputError(
            f"{table.name} has missing values, which these steps refuse. "
            "Put SimpleImputer first, or set 'missing: drop' under 'data'."
        )
    for step in walk(method.steps):
        if step.name == "SMOTENC" and not isinstance(step.settings["categorical_features"], list):
            raise InputError(
                "Give SMOTENC the positions of its categorical_features as a list, counted from 0, "
                "and set 'encoding: ordinal' under 'data' so that each stays one column."
            )
    width = len(table.columns) + sum(len(levels) - 1 for levels in design.rows.levels.values())
    candidates = tuning.extremes() if tuning else ()
    searched = (with_settings(tuning.steps, {key: value}) for key, value in candidates if tuning)
    for steps in (method.steps, *searched):
        checks.check_size(steps, len(table.y), width)
        for learner in named(steps):
            learner.build(0, design.target)  # Refuses a setting that names no class.
    if tuning:
        _check_goal(tuning, design)


def _check_goal(tuning: Tuning, design: Design) -> None:
    table, tune = design.table, tuning.tune
    if tune.positive is None:
        try:
            design.target.metric(tune.metric)
        except InputError as error:
            raise InputError(str(error), "tune", "metric") from None
    elif not table.binary and not 0 < table.strata_in(tune.positive).mean() < 1:
        labels = ", ".join(table.strata_labels)
        raise InputError(f"Name some, but not all, of these: {labels}.", "tune", "positive")
