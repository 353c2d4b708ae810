"""Printed scores against a leak-free run of the paper's own design."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audit.engine.designs import Design, LeaveOneOut, Run
from audit.engine.nested import cross_validate, real_runs
from audit.engine.plan import Plan, together
from audit.engine.recipe import baselines
from audit.engine.study import Case
from audit.judge import evidence
from audit.judge.rule import Ruling, Test
from audit.judge.summary import printed_scores
from audit.model.result import Estimate, ReadingResult, Score
from audit.model.verdicts import Verdict
from audit.stats.chance import Chance
from audit.stats.metrics import METRICS, Metric
from audit.stats.sampling import OnAnotherSample, between_samples
from audit.text import count

_ENOUGH_RUNS = 10
_QUICK_RUNS = 15


def judge(case: Case, design: Design) -> Plan[ReadingResult]:
    (recipe,) = case.recipes
    rivals = baselines(recipe.repeats)
    stages = () if case.source.absent else design.stages(recipe)
    if case.quick:
        stages = tuple(count for count in stages if count <= _QUICK_RUNS) or stages[:1]
    first = real_runs(design, recipe, stages[0] if stages else 0)
    plans = (cross_validate(design, method) for method in (recipe, *rivals))
    runs, outer, *others = yield from together([first, *plans])

    metrics = [evidence.kindest_form(METRICS[name], design, outer) for name in case.claim.printed]
    estimates = [evidence.estimate(metric, design, outer) for metric in metrics]
    beside = {rival.name: theirs for rival, theirs in zip(rivals, others, strict=True)}
    result = evidence.blank(design, recipe)
    update = {
        "baselines": tuple(evidence.baseline(n, metrics, design, o) for n, o in beside.items()),
        "comparisons": evidence.comparisons(metrics[0], design, recipe.name, outer, beside),
        "curves": evidence.curves(outer),
    }
    if not stages:
        printed = printed_scores(case.claim)
        return result.model_copy(update={**update, "scores": _merged(case, printed, estimates)})

    ruling = _ruling(case, design, metrics, outer, runs)
    for more in stages[1:]:
        # An accusation always needs real runs of the design, and more than one.
        unconfirmed = len(runs) < 3 and ruling.verdict == "not_reproduced"
        if not (unconfirmed or ruling.wants_more_runs):
            break
        runs = yield from real_runs(design, recipe, more)
        ruling = _ruling(case, design, metrics, outer, runs)

    scores = _merged(case, ruling.scores(), estimates)
    verdict, reason = _decide(ruling, len(runs))
    if verdict == "reproduced" and all(score.clearly_better for score in scores):
        reason += " The re-run is clearly better than printed."
    notes = (*result.notes, *evidence.refusals(outer), *_notes(design, metrics, len(runs)))
    return result.model_copy(
        update={**update, "verdict": verdict, "reason": reason, "scores": scores, "notes": notes}
    )


def _ruling(
    case: Case, design: Design, metrics: list[Metric], outer: Sequence[Run], runs: Sequence[Run]
) -> Ruling:
    claim = case.claim
    tests = [Test(m, claim.printed[m.name], claim.allowance, ()) for m in metrics]
    return Ruling(
        [replace(t, chances=_chances(case, design, t.metric, outer, runs)) for t in tests],
        case.family,
    )


def _chances(
    case: Case, design: Design, metric: Metric, outer: Sequence[Run], runs: Sequence[Run]
) -> list[Chance]:
    chances = design.chances(metric, outer, runs)
    sample = case.source.data.sample
    if sample is None or np.isnan(design.estimate(metric, outer)):
        return chances
    sd = between_samples(design.interval(metric, outer), sample, design.table.source.rows)
    return [OnAnotherSample(chance, sd, metric.limits) for chance in chances]


def _decide(ruling: Ruling, runs: int) -> tuple[Verdict, str]:
    if ruling.verdict == "lucky" and runs < _ENOUGH_RUNS and ruling.wants_more_runs:
        return "inconclusive", (
            f"The re-run falls short of the printed scores, but {count(runs, 'run')} "
            "can't tell whether chance accounts for that."
        )
    return ruling.verdict, ruling.reason()


def _merged(case: Case, scores: Sequence[Score], estimates: list[Estimate]) -> tuple[Score, ...]:
    merged = []
    for score, found in zip(scores, estimates, strict=True):
        sign = METRICS[score.metric].sign
        least = min((sign * end for end in found.interval or ()), default=-1e9)
        better = not case.source.absent and least > sign * score.value + case.claim.allowance
        merged.append(score.model_copy(update={**dict(found), "clearly_better": better}))
    return tuple(merged)


def _notes(design: Design, metrics: list[Metric], runs: int) -> list[str]:
    notes = []
    if runs:
        notes.append(f"The paper's design was run {count(runs, 'time')}, leak-free.")
    if isinstance(design, LeaveOneOut) and any(m.needs == "scores" for m in metrics):
        notes.append(
            "Pooling leave-one-out scores biases the area under a curve downward, which says "
            "nothing about skill. The estimate is from k-fold, and the kinder of the two counts."
        )
    return notes
