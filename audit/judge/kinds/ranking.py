"""One method against its rivals, on the same splits."""

from audit.engine.designs import Design
from audit.engine.nested import cross_validate
from audit.engine.plan import Plan, together
from audit.engine.study import Case
from audit.judge import evidence
from audit.model.result import Comparison, ReadingResult
from audit.model.verdicts import Verdict
from audit.stats.intervals import ALPHA
from audit.stats.metrics import METRICS, Metric
from audit.stats.predictions import Predictions
from audit.text import listing, p_equals, points


def judge(case: Case, design: Design) -> Plan[ReadingResult]:
    assert case.claim.ranking
    best, *rivals = case.recipes
    outers = yield from together(cross_validate(design, recipe) for recipe in case.recipes)
    runs = {recipe.name: outer for recipe, outer in zip(case.recipes, outers, strict=True)}
    metric = METRICS[case.claim.ranking.metric]
    if metric.also_from_labels and any(o[0][0].predictions.probability is None for o in outers):
        metric = metric.after(Predictions.hardened)
    table = tuple(evidence.baseline(name, [metric], design, outer) for name, outer in runs.items())
    compared = evidence.comparisons(metric, design, best.name, runs.pop(best.name), runs)
    verdict, reason = _decide(metric, compared, len(rivals), case.claim.allowance)
    result = evidence.blank(design, min(case.recipes, key=lambda recipe: recipe.repeats))
    notes = (*result.notes, *evidence.refusals([run for outer in outers for run in outer]))
    return result.model_copy(update={"notes": notes}).model_copy(
        update={"verdict": verdict, "reason": reason, "baselines": table, "comparisons": compared}
    )


def _decide(
    metric: Metric, compared: tuple[Comparison, ...], rivals: int, margin: float
) -> tuple[Verdict, str]:
    def against(c: Comparison) -> str:
        gap = f"{points(c.difference)} of {metric.label}"
        return f"{gap} against {c.b}, {p_equals(c.p)}"

    ordered = sorted(compared, key=lambda c: metric.sign * c.difference)
    for c in ordered:
        if c.p < ALPHA and metric.sign * c.difference < -margin:
            return "not_reproduced", f"Leak-free, the order is reversed: {c.a} scores {against(c)}."
    if len(compared) < rivals:
        return "inconclusive", f"Some methods have no {metric.label}: {metric.undefined_when}."
    undecided = [c for c in ordered if c.p >= ALPHA or metric.sign * c.difference <= 0]
    if not undecided:
        c = ordered[0]
        rest = " It beats the other rivals by more." * (rivals > 1)
        return "reproduced", f"Leak-free, {c.a} is ahead: it scores {against(c)}.{rest}"
    c, others = undecided[0], listing(c.b for c in undecided)
    return (
        "inconclusive",
        f"The data does not show {c.a} to be better than {others} ({against(c)}).",
    )
