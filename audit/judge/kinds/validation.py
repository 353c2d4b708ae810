"""A validation score, against those that the re-run's own searches saw."""

import numpy as np

from audit.engine.designs import Design, Fold
from audit.engine.nested import cross_validate
from audit.engine.plan import JobFailed, Plan
from audit.engine.study import Case
from audit.errors import suggestion
from audit.judge import evidence
from audit.judge.rule import Ruling, Test
from audit.model.claim import Validation
from audit.model.result import ReadingResult
from audit.stats.arrays import Floats
from audit.stats.chance import Predicted
from audit.stats.intervals import clip, corrected_t
from audit.stats.metrics import METRICS
from audit.stats.printed import Printed
from audit.text import like


def judge(case: Case, design: Design) -> Plan[ReadingResult]:
    claimed, (recipe,) = case.claim.validation, case.recipes
    assert claimed
    outer = yield from cross_validate(design, recipe)
    seen = [_seen(claimed, fold) for run in outer for fold in run]
    metric = METRICS[claimed.metric]
    tests, estimates = [], []
    for end in claimed.given("highest", "lowest"):
        values = np.array([scores.max() if end == "highest" else scores.min() for scores in seen])
        chance = Predicted(metric, values, floor=1 / len(design.table.y))
        label = f"{end} validation {metric.label}"
        printed = Printed.parse(getattr(claimed, end))
        tests.append(Test(metric, printed, case.claim.allowance, [chance], label))
        interval = clip(corrected_t(values, 1 / (design.folds - 1)).interval, metric.limits)
        note = f"The {label} in each training set; not a test score."
        estimates.append({"estimate": chance.mean, "interval": interval, "note": note})
    ruling = Ruling(tests, case.family)
    scores = [s.model_copy(update=e) for s, e in zip(ruling.scores(), estimates, strict=True)]
    verdict, reason = ruling.verdict, ruling.reason()
    if verdict != "not_reproduced" and (far := next(filter(_never_that_bad, tests), None)):
        verdict = "inconclusive"
        seen_here = like(far.kindest.mean, far.printed.text)
        reason = (
            f"The {far.label} here is {seen_here}, far from the printed {far.printed.text}. "
            "A worst score depends on what was tried, so that neither confirms nor refutes it."
        )
    return evidence.blank(design, recipe).model_copy(
        update={"verdict": verdict, "reason": reason, "scores": tuple(scores)}
    )


def _never_that_bad(test: Test) -> bool:
    """Doing better than a paper's worst score does not reproduce it."""
    sign = test.metric.sign
    worst_end = test.label.startswith("lowest" if sign > 0 else "highest")
    worst_seen = min(sign * end for end in test.kindest.range)
    return worst_end and sign * test.printed.value < worst_seen - test.allowance


def _seen(claimed: Validation, fold: Fold) -> Floats:
    if claimed.of is None:
        return np.array(fold.search.trials)
    if claimed.of not in fold.facts.validation:
        hint = suggestion(claimed.of, fold.facts.validation)
        raise JobFailed(f"No step reports validation scores for '{claimed.of}'. {hint}")
    accuracy = np.array(fold.facts.validation[claimed.of])
    return accuracy if claimed.metric == "accuracy" else 1 - accuracy
