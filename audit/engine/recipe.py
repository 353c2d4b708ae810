"""A method with its names resolved: the steps to fit, and the search that sets them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from audit.engine.search import Budget, Choice, Dimension, IntRange, RealRange, planned_trials
from audit.errors import InputError
from audit.learners import building
from audit.learners.registry import plug_in_fingerprint
from audit.learners.steps import Step, Steps, map_steps, owner, read_steps, walk, with_settings
from audit.model.method import Range, Tune
from audit.model.paper import Paper, Setting

_QUICK_REPEATS = 3
_QUICK_BUDGET = {"trials": 3, "population": 3, "generations": 2, "folds": 3}
_QUICK_GRID = 6

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Tuning:
    steps: Steps
    """What the search scores: the steps of the method that declares it."""
    tune: Tune

    @property
    def space(self) -> dict[str, Dimension]:
        return {key: _dimension(values) for key, values in self.tune.space.items()}

    @property
    def budget(self) -> Budget:
        return Budget(self.tune.trials, self.tune.population, self.tune.generations)

    @cached_property
    def identity(self) -> str:
        """For cache keys. `positive` is in the rows already; a candidate may bring a plug-in."""
        changed = (with_settings(self.steps, {key: value}) for key, value in _candidates(self.tune))
        code = sorted({plug_in_fingerprint(step.name) for steps in changed for step in walk(steps)})
        return repr((self.tune.model_dump(exclude={"positive"}), code))

    @cached_property
    def fits(self) -> int:
        splits = 1 if self.tune.validation == "holdout" else self.tune.folds
        return planned_trials(self.tune.by, self.space, self.budget) * splits * fits_of(self.steps)


@dataclass(frozen=True)
class Recipe:
    name: str
    steps: Steps
    repeats: int
    tuning: Tuning | None = None
    expensive: bool = False
    """The file gave it fewer repeats (or the run is quick), so further runs are few too."""

    @cached_property
    def fits(self) -> int:
        """Planned fits for each split."""
        return fits_of(self.steps) + (self.tuning.fits if self.tuning else 0)

    def settled(self, settings: Settings) -> Steps:
        """The steps with a search's choice, which is about the steps that it scored."""
        if not self.tuning:
            return self.steps
        searched = len(self.tuning.steps)
        return with_settings(self.steps[:searched], settings) + self.steps[searched:]

    def without(self, positions: set[int]) -> "Recipe":
        """The method less some of its top-level steps, and less their part of the search."""

        def kept(steps: Steps) -> Steps:
            return tuple(step for i, step in enumerate(steps) if i not in positions)

        tuning = None
        if self.tuning:
            tune, searched = self.tuning.tune, self.tuning.steps
            space = {k: v for k, v in tune.space.items() if owner(searched, k) not in positions}
            if space and len(searched) - 1 not in positions:
                tuning = Tuning(kept(searched), tune.model_copy(update={"space": space}))
        return replace(self, steps=kept(self.steps), tuning=tuning)


def fits_of(steps: Steps) -> int:
    """Steps that train one model count once for the whole chain."""
    return 1 + sum(building.planned_fits(step) - 1 for step in steps)


def _dimension(values: list[Any] | Range) -> Dimension:
    if isinstance(values, list):
        return Choice(tuple(values))
    return (IntRange if values.whole else RealRange)(values.low, values.high, values.log)


def baselines(repeats: int) -> tuple[Recipe, Recipe]:
    linear = ["SimpleImputer", "StandardScaler", {"LogisticRegression": {"max_iter": 1000}}]
    return (
        Recipe("majority class", read_steps("DummyClassifier"), repeats),
        Recipe("logistic regression", read_steps(linear), repeats),
    )


def resolve(paper: Paper, setting: Setting, name: str, quick: bool) -> Recipe | str:
    """The method, checked as far as it can be without data, or why it can't be built."""
    steps: Steps = ()
    tuning: Tuning | None = None
    repeats = paper.file.rerun.repeats
    for ancestor, method in setting.sections.lineage(name).items():
        if method.unavailable:
            return method.unavailable

        def blame(*keys: str, ancestor: str = ancestor) -> Any:
            return paper.document.blame(("methods", ancestor, *keys), setting.origins)

        with blame("set"):
            steps = with_settings(steps, method.set)
        with blame("steps" if method.steps else "then"):
            added = method.steps or method.then
            steps += read_steps(added) if added else ()
            building.check_order(steps)
            _check_each(steps, first_own=len(steps) - len(added))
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
    recipe = Recipe(name, steps, repeats, tuning, repeats < paper.file.rerun.repeats)
    return _quickened(recipe) if quick else recipe


def _check_each(steps: Steps, first_own: int) -> None:
    for i, step in enumerate(steps):
        try:
            building.check_settings(step)
        except InputError as error:
            raise InputError(str(error), i - first_own, *error.at) from None


def _candidates(tune: Tune) -> Iterator[tuple[str, Any]]:
    for key, values in tune.space.items():
        for value in values if isinstance(values, list) else (values.low, values.high):
            yield key, value if isinstance(values, list) or values.whole else float(value)


def _check_search(tuning: Tuning) -> None:
    if not building.classifies(tuning.steps[-1]):
        raise InputError("A search needs a classifier as the last step, to score its candidates.")
    for key, value in _candidates(tuning.tune):
        try:
            changed = with_settings(tuning.steps, {key: value})
            building.check_settings(changed[owner(tuning.steps, key)])
        except InputError as error:
            raise InputError(str(error), "space", key) from None


def _quickened(recipe: Recipe) -> Recipe:
    def reduced(_: int, step: Step) -> Settings:
        smaller: Settings = getattr(building.build(step, 0), "reduced", dict)()
        return smaller

    tuning = recipe.tuning
    if tuning:
        tune = tuning.tune
        update: dict[str, Any] = {k: min(getattr(tune, k), v) for k, v in _QUICK_BUDGET.items()}
        if tune.by == "grid" and planned_trials("grid", tuning.space, tuning.budget) > _QUICK_GRID:
            update |= {"by": "random", "trials": _QUICK_GRID}
        tuning = Tuning(map_steps(tuning.steps, reduced), tune.model_copy(update=update))
    repeats = 1 if recipe.expensive else _QUICK_REPEATS
    return Recipe(recipe.name, map_steps(recipe.steps, reduced), repeats, tuning, expensive=True)
