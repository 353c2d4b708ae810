"""Which single flaw, if any, would produce a claim's scores."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
from scipy import stats

from audit.engine.nested import real_runs
from audit.engine.plan import JobFailed, Plan, together
from audit.engine.study import Case
from audit.flaws.catalogue import Flaw, Twin, flaws_for
from audit.judge import evidence
from audit.judge.readings import Judged
from audit.judge.rule import Test
from audit.model.result import Explanation, FlawCode, FlawedScore
from audit.stats.arrays import Floats
from audit.stats.chance import spread_of_best
from audit.stats.folds import mean_of_defined
from audit.stats.intervals import ALPHA, Interval, clip, corrected_t
from audit.stats.metrics import METRICS
from audit.stats.printed import Printed
from audit.text import like, quoted

_SHUFFLED_RUNS = 10
_LEAST_INFLATION = 0.005
"""Below this a flaw explains nothing, however steady its gain."""


def explain_claim(readings: Sequence[Judged]) -> Plan[list[Explanation]]:
    """Under each reading in which the claim's scores fall short as stated."""
    short = [
        each.case
        for each in readings
        if each.tried
        and each.case.claim.kind == "scores"
        and each.tried.as_stated.judgement.verdict in ("lucky", "unlikely", "not_reproduced")
    ]
    if not short:
        return []
    if short[0].quick:
        # The first reading of each table has to do.
        short = list({case.source: case for case in reversed(short)}.values())
    tried = yield from together(map(_explain, short))
    return _closest_first([found for each in tried for found in each], short[0])


def _explain(case: Case) -> Plan[list[Explanation]]:
    """Every flaw that can apply to this reading, misses included."""
    (recipe,), design = case.recipes, case.source.designs[0]
    few = design.flawed_runs(recipe)
    many = max(few, next(count for count in design.stages(recipe) if count))
    try:
        runs = yield from real_runs(design, recipe, many)
    except JobFailed:
        return []
    metrics = tuple(evidence.kindest_form(METRICS[n], design, runs) for n in case.claim.printed)
    twin = Twin(design, recipe, metrics, runs)
    plans = (
        _try(case, flaw, replace(twin, runs=runs[:few]) if flaw.refits else twin)
        for flaw in flaws_for(design, recipe, metrics)
    )
    return (yield from together(plans))


def _closest_first(explanations: list[Explanation], case: Case) -> list[Explanation]:
    """Fits within the margin are equally close, and keep their order: the specific flaws first."""

    def gap(score: FlawedScore) -> float:
        test = Test(case, METRICS[score.metric], case.claim.printed[score.metric])
        return _outside(test.printed, (score.flawed, score.flawed)) - test.allowance

    def distance(found: Explanation) -> tuple[bool, float, int]:
        widest = max(0.0, *map(gap, found.scores)) if found.scores else np.inf
        return not found.reaches, widest, get_args(FlawCode).index(found.flaw)

    return sorted(explanations, key=distance)


def _outside(printed: Printed, interval: Interval) -> float:
    """How far a printed value, or all that a bound allows, lies from an interval."""
    under = 0 if printed.bound == "above" else interval[0] - printed.value
    over = 0 if printed.bound == "below" else printed.value - interval[1]
    return max(under, over)


def _try(case: Case, flaw: Flaw, twin: Twin) -> Plan[Explanation]:
    found = Explanation(
        flaw=flaw.code,
        reaches=False,
        reading=case.reading,
        description=flaw.description,
        message="",
    )
    try:
        flawed = yield from flaw.scores(twin)
    except (JobFailed, ValueError) as failure:
        return found.model_copy(update={"message": f"This could not be run: {failure}"})
    leak_free = twin.scores(twin.runs)
    if (np.isfinite(flawed).sum(axis=0) < 2).any():
        return found.model_copy(update={"message": "It leaves some of the scores undefined."})
    tests = [Test(case, m, case.claim.printed[m.name]) for m in twin.metrics]
    scores = [
        _score(twin, flaw, test, leak_free[:, i], flawed[:, i]) for i, test in enumerate(tests)
    ]
    reaches, message = _reaches(tests, scores)
    if reaches:
        try:
            costly = flaw.refits and twin.recipe.expensive
            few = replace(twin, runs=twin.runs[: 2 if costly else _SHUFFLED_RUNS])
            noise = [
                mean_of_defined(column) for column in (yield from flaw.scores(few.shuffled())).T
            ]
        except (JobFailed, ValueError) as failure:
            message += f" It could not be run on shuffled labels: {failure}"
        else:
            scores = [
                score.model_copy(update={"shuffled": None if np.isnan(value) else value})
                for score, value in zip(scores, noise, strict=True)
            ]
            if (first := scores[0].shuffled) is not None:
                on_noise = f"{tests[0].metric.label} {like(first, tests[0].printed.text)}"
                message += f" With the labels shuffled by patient it gives {on_noise}."
    return found.model_copy(
        update={
            "reaches": reaches,
            "message": message,
            "runs": len(flawed),
            "scores": tuple(scores),
        }
    )


def _score(twin: Twin, flaw: Flaw, test: Test, leak_free: Floats, flawed: Floats) -> FlawedScore:
    metric, design = test.metric, twin.design
    values = flawed[np.isfinite(flawed)]
    # Where a leak-free score is undefined, a paper would print 0.
    before = np.nan_to_num(leak_free[np.isfinite(flawed)])
    gain = corrected_t(metric.sign * (values - before), 0.0)
    # A normal range, since Student's on few runs is so wide that any flaw would reach.
    # It is to hold all of the claim's scores at once.
    z = stats.norm.isf(ALPHA / 2 / len(twin.metrics))
    spread = values.std(ddof=1) * np.sqrt(1 / design.averaged + 1 / len(values))
    if flaw.best_of > 1:
        spread = max(spread, spread_of_best(before, flaw.best_of))
    half = float(z * max(spread, design.spread_floor(metric, twin.runs[0]) / 2))
    mean = float(values.mean())
    return FlawedScore(
        metric=metric.name,
        leak_free=float(before.mean()),
        flawed=mean,
        inflation=gain.mean,
        interval=gain.interval,
        chance=clip((mean - half, mean + half), metric.limits),
    )


def _reaches(tests: list[Test], scores: list[FlawedScore]) -> tuple[bool, str]:
    """A flaw must inflate the claim, and leave every printed value within its chance range."""

    def outside(test: Test, score: FlawedScore) -> float:
        return _outside(test.printed, score.chance) - test.allowance

    def gives(test: Test, score: FlawedScore) -> str:
        flawed, free = (like(v, test.printed.text) for v in (score.flawed, score.leak_free))
        return f"{test.metric.label} {flawed} against {free} leak-free"

    pairs = list(zip(tests, scores, strict=True))
    short = [
        (t, s) for t, s in pairs if t.metric.sign * (t.printed.value - s.leak_free) > 0
    ] or pairs
    inflated = [(t, s) for t, s in short if s.interval[0] > 0 and s.inflation >= _LEAST_INFLATION]
    if not inflated:
        return False, f"It gives {gives(*short[0])}: no clear inflation."
    test, score = max(pairs, key=lambda pair: outside(*pair))
    if outside(test, score) > 0:
        under = test.metric.sign * (test.printed.value - score.flawed) > 0
        misses = f"{'falls short of' if under else 'overshoots'} the printed"
        return (
            False,
            f"It gives {gives(test, score)}, which {misses} {quoted(test.printed)}.",
        )
    test, score = inflated[0]
    low, high = (like(end, test.printed.text) for end in score.chance)
    return True, (
        f"It gives {gives(test, score)}. Chance spreads that from {low} to {high}, which is "
        f"consistent with the printed {quoted(test.printed)}."
    )
