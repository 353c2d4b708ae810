"""Deliberate flaws, one at a time, each beside its leak-free twin. A flaw is added here alone.

They come from a method's declared steps and from the data, so they apply to any claim file.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from audit.data.column import Codes
from audit.data.table import Table
from audit.engine.designs import Design, Fold, Holdout, Run
from audit.engine.fitting import predictions
from audit.engine.nested import nested, refit, search_rows
from audit.engine.outcome import Facts
from audit.engine.plan import Plan, outcomes_of, together
from audit.engine.recipe import Recipe
from audit.flaws.leaks import LeakyFit, Resample, SearchOnTest
from audit.learners.base import Learners, Role
from audit.learners.named import named
from audit.learners.steps import read_steps
from audit.model.result import FlawCode
from audit.splits import Split, derive_seed
from audit.stats.arrays import Floats
from audit.stats.formulas import Cells
from audit.stats.metrics import METRICS, Metric
from audit.stats.predictions import Predictions, imbalanced

SEEDS_TRIED = 10


@dataclass(frozen=True, eq=False)
class Twin:
    """Leak-free runs of the paper's design, whose tuned settings the flawed runs can reuse."""

    design: Design
    recipe: Recipe
    metrics: tuple[Metric, ...]
    runs: Sequence[Run]

    def scores(self, runs: Sequence[Run]) -> Floats:
        """Runs × metrics."""
        return np.array([[self.design.score(m, run) for m in self.metrics] for run in runs])

    def searches(self, index: int, count: int) -> list[Facts]:
        run = self.runs[index]
        return [run[i % len(run)].search for i in range(count)]

    def shuffled(self) -> "Twin":
        """With each patient given another patient's label, so that there is nothing to learn."""
        table = self.design.table
        _, first, patient = np.unique(table.patient, return_index=True, return_inverse=True)
        rng = np.random.default_rng(derive_seed(self.design.seed, "shuffle"))
        donor = rng.permutation(first)[patient]
        noise = replace(table, y=table.y[donor], strata=table.strata[donor])
        return replace(self, design=self.design.on(noise))


Scoring: TypeAlias = Callable[[Twin], Plan[Floats]]


@dataclass(frozen=True)
class Flaw:
    code: FlawCode
    description: str
    scores: Scoring
    """What the flawed protocol prints in each of the twin's runs."""
    refits: bool = True
    """False if it only re-reads leak-free runs, so that it can afford more of them."""
    best_of: int = 1
    """How many leak-free runs it takes the best of."""


def flaws_for(design: Design, recipe: Recipe, metrics: Sequence[Metric]) -> Iterator[Flaw]:
    """Every flaw that can apply."""
    table, roles = design.table, [learner.role for learner in recipe.learners[:-1]]
    if table.has_copies:
        yield Flaw(
            "duplicates",
            "splitting the rows at random, so that copies of a record fall on both sides",
            partial(_regrouped, np.arange(len(table.y))),
        )
    if table.group is not None and len(np.unique(table.patient)) < len(np.unique(table.copy_of)):
        yield Flaw(
            "group_overlap",
            "splitting by row, so that a patient's rows fall on both sides",
            partial(_regrouped, table.copy_of),
        )
    if not design.single_test_set:
        yield from _resampling_flaws(table, recipe, roles)
    on_all: dict[Role, FlawCode] = {
        "preprocessor": "preprocess_on_all",
        "selector": "select_on_all",
        "learned_features": "features_fitted_on_all",
    }
    for kind, code in on_all.items():
        if places := [i for i, found in enumerate(roles) if found == kind]:
            names = " and ".join(recipe.learners[i].name for i in places)
            description = f"fitting {names} on all rows before the split"
            yield Flaw(code, description, partial(_fitted_on_all, frozenset(places)))
    if recipe.tuning:
        yield Flaw("tune_on_test", "choosing the settings by their test score", _tuned_on_test)
    yield Flaw("score_on_train", "scoring the training rows", partial(_on_train, False))
    yield Flaw(
        "score_on_train", "scoring training and test rows together", partial(_on_train, True)
    )
    if design.averaged == 1:
        description = f"reporting the best of {SEEDS_TRIED} seeds"
        yield Flaw("best_of_seeds", description, _best_of_seeds, refits=False, best_of=SEEDS_TRIED)
    for description, misread in _mixups(table, metrics):
        yield Flaw("metric_mixup", description, partial(_misread, misread), refits=False)


def _rerun(twin: Twin, design: Design, recipe: Recipe, retune: bool) -> Plan[list[Run]]:
    keys = recipe.tuning.tune.space if recipe.tuning else {}

    def one(index: int) -> Plan[Run]:
        splits = design.run(index)
        if retune:
            return nested(design, recipe, splits)
        searches = [
            Facts(settings={key: value for key, value in search.settings.items() if key in keys})
            for search in twin.searches(index, len(splits))
        ]
        return refit(design, recipe, splits, searches)

    return together(map(one, range(len(twin.runs))))


def _on_other_rows(twin: Twin, table: Table, recipe: Recipe) -> Plan[Floats]:
    """Leaky splits mislead the search too, so it runs again unless the method is expensive."""
    design = twin.design.on(table)
    if isinstance(design, Holdout) and design.protocol.test_rows:
        design = replace(design, scale=min(design.scale, 1.0))
    runs = yield from _rerun(twin, design, recipe, retune=not recipe.expensive)
    return replace(twin, design=design).scores(runs)


def _regrouped(patient: Codes, twin: Twin) -> Plan[Floats]:
    return _on_other_rows(twin, replace(twin.design.table, patient=patient), twin.recipe)


def _resampling_flaws(table: Table, recipe: Recipe, roles: list[Role]) -> Iterator[Flaw]:
    counts = np.bincount(table.y)
    if "sampler" in roles:
        end = len(roles) - roles[::-1].index("sampler")
        description = f"applying {recipe.learners[end - 1].name} before the split"
        yield Flaw("resample_before_split", description, partial(_resampled, end, ()))
    elif imbalanced(table.y):
        smote = {"SMOTE": {"k_neighbors": int(np.clip(counts.min() - 1, 1, 5))}}
        for name, steps in ("random", ["RandomOverSampler"]), ("SMOTE", ["SimpleImputer", smote]):
            description = f"{name} oversampling before the split (the paper mentions none)"
            scoring = partial(_resampled, 0, named(read_steps(steps)))
            yield Flaw("resample_before_split", description, scoring)


def _resampled(own_steps: int, added: Learners, twin: Twin) -> Plan[Floats]:
    table, recipe = twin.design.table, twin.recipe
    first = recipe.settled(twin.runs[0][0].search.settings)[:own_steps] + added
    everything = np.arange(len(table.y))
    split = Split(everything, everything[:1], derive_seed(twin.design.seed, "resample"))
    (outcome,) = yield from outcomes_of([Resample(twin.design.rows, split, first)])
    X, y = outcome.arrays["X"], outcome.arrays["y"]
    like = table.take([int(np.argmax(table.y == label)) for label in range(len(table.classes))])
    resampled = replace(
        like.take(y),
        X=X,
        columns=tuple(f"x{i}" for i in range(X.shape[1])),
        levels={},
        integers=frozenset(),
        patient=np.arange(len(y)),
    )
    twin = replace(twin, design=replace(twin.design, own=None))
    return (yield from _on_other_rows(twin, resampled, recipe.without(set(range(own_steps)))))


def _leaky(twin: Twin, index: int, splits: Sequence[Split], on_all: frozenset[int]) -> Plan[Run]:
    rows, searches = twin.design.rows, twin.searches(index, len(splits))
    jobs = [
        LeakyFit(rows, split, twin.recipe.settled(search.settings), on_all)
        for split, search in zip(splits, searches, strict=True)
    ]
    outcomes = yield from outcomes_of(jobs)
    return [
        Fold(split, predictions(rows, split, outcome), outcome.facts, search)
        for split, outcome, search in zip(splits, outcomes, searches, strict=True)
    ]


def _fitted_on_all(places: frozenset[int], twin: Twin) -> Plan[Floats]:
    plans = (_leaky(twin, i, twin.design.run(i), places) for i in range(len(twin.runs)))
    return twin.scores((yield from together(plans)))


def _on_train(with_test: bool, twin: Twin) -> Plan[Floats]:
    """Both variants read the same fit's answers, which are for the training rows first."""

    def one(index: int) -> Plan[list[float]]:
        split = twin.design.run(index)[0]
        both = Split(split.train, np.concatenate([split.train, split.test]), split.seed)
        (fold,) = yield from _leaky(twin, index, [both], frozenset())
        scored = fold.predictions.take(np.arange(len(both.test if with_test else split.train)))
        return [metric.of(scored) for metric in twin.metrics]

    return np.array((yield from together(map(one, range(len(twin.runs))))))


def _tuned_on_test(twin: Twin) -> Plan[Floats]:
    design, tuning = twin.design, twin.recipe.tuning
    assert tuning

    def one(index: int) -> Plan[Run]:
        splits, rows = design.run(index), search_rows(design, tuning)
        search = SearchOnTest(rows, splits[0], named(tuning.steps), tuning, tuple(splits))
        (chosen,) = yield from outcomes_of([search])
        return (yield from refit(design, twin.recipe, splits, [chosen.facts] * len(splits)))

    return twin.scores((yield from together(map(one, range(len(twin.runs))))))


def _best_of_seeds(twin: Twin) -> Plan[Floats]:
    """Each run is the best, by the claim's first score, of itself and nine drawn from the rest."""
    scores = twin.scores((yield from _rerun(twin, twin.design, twin.recipe, retune=False)))
    rng = np.random.default_rng(derive_seed(twin.design.seed, "best of"))
    tried = rng.integers(len(scores), size=(len(scores), SEEDS_TRIED))
    tried[:, 0] = np.arange(len(scores))
    merit = np.nan_to_num(twin.metrics[0].sign * scores[:, 0], nan=-np.inf)
    return np.asarray(scores[tried[np.arange(len(tried)), merit[tried].argmax(axis=1)]])


def _misread(misread: Callable[[Metric], Metric], twin: Twin) -> Plan[Floats]:
    runs = yield from _rerun(twin, twin.design, twin.recipe, retune=False)
    return replace(twin, metrics=tuple(map(misread, twin.metrics))).scores(runs)


def _mixups(
    table: Table, metrics: Sequence[Metric]
) -> Iterator[tuple[str, Callable[[Metric], Metric]]]:
    def weighted(metric: Metric) -> Metric:
        return METRICS.get(f"{metric.name.removesuffix('_macro')}_weighted", metric)

    def swapped(metric: Metric) -> Metric:
        if metric.needs == "labels":
            return replace(metric, formula=lambda c: metric.formula(Cells(c.tn, c.fn, c.fp, c.tp)))
        return metric.after(Predictions.swapped)

    def hardened(metric: Metric) -> Metric:
        return metric.after(Predictions.hardened) if metric.needs == "scores" else metric

    if table.binary and any(m.binary_only and m.name not in ("auroc", "g_mean") for m in metrics):
        yield "scoring the other class as the positive one", swapped
    if any(weighted(m) is not m and (m.name != "auroc" or not table.binary) for m in metrics):
        yield "averaging over the classes, weighted by their size", weighted
    if any(m.needs == "scores" for m in metrics):
        yield "computing the area under the curve from hard labels", hardened
