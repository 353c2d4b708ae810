"""Printed scores on the very rows that the method was trained on."""

from collections.abc import Sequence
from itertools import count, islice

import numpy as np

from audit.engine.designs import Design
from audit.engine.nested import on_training_rows
from audit.engine.plan import Plan
from audit.engine.recipe import Recipe
from audit.engine.study import Case
from audit.judge.judgement import Judgement
from audit.judge.kinds.kind import Kind
from audit.judge.kinds.scores import check_metrics, listed_scores, metrics_of
from audit.judge.rule import Ruling, Test
from audit.learners.base import CHANGES_ROWS
from audit.model.result import Estimate
from audit.stats.chance import Predicted, resolution
from audit.stats.intervals import clip, corrected_t
from audit.stats.metrics import Metric
from audit.stats.predictions import Predictions

_FITS = 15
_FEW_FITS = 6
_NO_SKILL = "A score on training rows says nothing of how the method does on new ones."


def _judge(case: Case, design: Design) -> Plan[Judgement]:
    (recipe,) = case.recipes
    every = (split for index in count() for split in design.run(index))
    splits = list(islice(every, _FEW_FITS if recipe.expensive else _FITS))
    answers = yield from on_training_rows(design, recipe, splits)
    ruling = Ruling([_test(case, metric, answers) for metric in metrics_of(case.claim, design)])
    verdict, reason = ruling.verdict, ruling.reason()
    if verdict in ("unlikely", "not_reproduced") and (excuse := _excuse(recipe)):
        verdict, reason = "inconclusive", f"{reason} But {excuse}."
    return Judgement(
        verdict,
        reason,
        scores=tuple(test.score() for test in ruling.tests),
        notes=(_NO_SKILL,),
        design=f"the training rows of {design.words()}",
    )


def _test(case: Case, metric: Metric, answers: Sequence[Predictions]) -> Test:
    values = np.array([metric.of(each) for each in answers])
    values = values[np.isfinite(values)]
    printed, label = case.claim.printed[metric.name], f"training {metric.label}"
    if len(values) < 2:
        return Test(case, metric, printed, label=label)
    interval = clip(corrected_t(values, 0.0).interval, metric.limits)
    estimate = Estimate(metric=metric.name, estimate=float(values.mean()), interval=interval)
    chance = Predicted(metric, values, floor=resolution(metric, answers[0]))
    return Test(
        case, metric, printed, () if case.source.absent else [chance], estimate, label=label
    )


def _excuse(recipe: Recipe) -> str | None:
    """Why the paper's training score may fairly be far above the re-run's."""
    if any(learner.role in CHANGES_ROWS for learner in recipe.learners):
        return "the paper may have scored its resampled rows, and the re-run scores the real ones"
    if recipe.variants or recipe.tuning or recipe.members:
        return "how closely a model fits its training rows turns on settings that are left open"
    return None


KIND = Kind(
    statement=lambda claim: f"{claim.method}, on its training rows: {listed_scores(claim)}",
    judge=_judge,
    check=check_metrics,
    metrics=metrics_of,
    follows_the_protocol=True,
    compares_methods=True,
)
