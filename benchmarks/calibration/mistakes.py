"""How flawed authors get their scores: one mistake for each of the audit's flaw codes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid

from benchmarks.calibration.authors import Experiment, Method
from benchmarks.calibration.cohorts import Array, unrelated

Mistake: TypeAlias = Callable[[Experiment, int], Array]
"""Takes the place of `Experiment.run`."""


def split_by_row(e: Experiment, seed: int) -> Array:
    return replace(e, cohort=unrelated(e.cohort.X, e.cohort.y)).run(seed)


def resample_first(sampler: Any, e: Experiment, seed: int) -> Array:
    X, y = clone(sampler).set_params(random_state=seed).fit_resample(e.cohort.X, e.cohort.y)
    method = replace(e.method, steps=tuple(s for s in e.method.steps if s is not sampler))
    return replace(e, cohort=unrelated(X, y), method=method).run(seed)


def fit_first_step_on_all(e: Experiment, seed: int) -> Array:
    first, *rest = e.method.steps
    cohort = replace(e.cohort, X=clone(first).fit_transform(e.cohort.X, e.cohort.y))
    return replace(e, cohort=cohort, method=replace(e.method, steps=tuple(rest))).run(seed)


def tune_on_test(e: Experiment, seed: int) -> Array:
    *first, last = e.method.steps
    models = (clone(last).set_params(**settings) for settings in ParameterGrid(e.method.grid))
    return _best([replace(e, method=Method((*first, model))).run(seed) for model in models])


def score_on_train(e: Experiment, seed: int) -> Array:
    return e.run(seed, on_train=True)


def best_of_ten_seeds(e: Experiment, seed: int) -> Array:
    return _best([e.run(10 * seed + i) for i in range(10)])


def mix_up_f1(settings: dict[str, Any], e: Experiment, seed: int) -> Array:
    f1 = partial(f1_score, zero_division=0, **settings)
    return replace(e, scorers={**e.scorers, "f1": f1}).run(seed)


def _best(runs: list[Array]) -> Array:
    return max(runs, key=lambda scores: np.nan_to_num(scores[0]))
