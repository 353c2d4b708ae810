"""A claim's verdict under one reading, and across its readings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from audit.engine.designs import Design
from audit.engine.plan import JobFailed, Plan, together
from audit.engine.study import Case, text_columns
from audit.judge.kinds import association, importances, ranking, scores, subset, validation
from audit.model.claim import Kind
from audit.model.paper import AS_STATED
from audit.model.result import ReadingResult
from audit.model.verdicts import Verdict
from audit.model.verdicts import rank as verdict_rank
from audit.stats.metrics import METRICS
from audit.text import listing

Judge = Callable[[Case, Design], Plan[ReadingResult]]
JUDGES: dict[Kind, Judge] = {
    "scores": scores.judge,
    "ranking": ranking.judge,
    "validation": validation.judge,
    "subset": subset.judge,
    "importances": importances.judge,
    "association": association.judge,
}
_ALSO_WITHOUT_COPIES: tuple[Kind, ...] = ("scores", "ranking")


@dataclass(frozen=True)
class Judged:
    result: ReadingResult
    stand_in: ReadingResult | None = None


def judge_reading(case: Case) -> Plan[Judged]:
    name, source = case.setting.reading, case.source
    if case.obstacle or not source.designs:
        why = case.obstacle or source.absent or ""
        return Judged(ReadingResult(reading=name, verdict="untestable", reason=why))
    designs = source.designs[: 2 if case.claim.kind in _ALSO_WITHOUT_COPIES else 1]
    judge, recoded = JUDGES[case.claim.kind], list(_label_encoded(case, designs))
    try:
        results = yield from together(judge(case, design) for design in designs)
        if most_favourable(results).verdict == "not_reproduced":
            results += yield from together(_as_codes(judge, case, design) for design in recoded)
    except Exception as error:
        cause = str(error) if isinstance(error, JobFailed) else f"{type(error).__name__}: {error}"
        reason = f"The audit could not finish, which says nothing about the paper. {cause}"
        return Judged(ReadingResult(reading=name, verdict="error", reason=reason))
    result = most_favourable(results).model_copy(update={"reading": name})
    if not source.absent:
        return Judged(result)
    shown = "The method ran on stand-in data, which neither confirms nor refutes the claim."
    untested = {"p": None, "chance": None, "flagged_from": None, "design_mean": None}
    plain = tuple(score.model_copy(update=untested) for score in result.scores)
    return Judged(
        ReadingResult(reading=name, verdict="untestable", reason=source.absent),
        result.model_copy(update={"verdict": "untestable", "reason": shown, "scores": plain}),
    )


def _label_encoded(case: Case, designs: Sequence[Design]) -> Iterator[Design]:
    """Papers seldom say how they encoded text, and it can matter a great deal to a selector."""
    if case.source.data.encoding is None and not case.source.absent:
        for design in designs:
            if text := text_columns(case.source.data, design.table):
                yield replace(design, ordinal=text)


def _as_codes(judge: Judge, case: Case, design: Design) -> Plan[ReadingResult]:
    result = yield from judge(case, design)
    note = "Shown with text columns as ordinal codes, which suits the paper better than one-hot."
    return result.model_copy(update={"notes": (*result.notes, note)})


def most_favourable(results: Sequence[ReadingResult]) -> ReadingResult:
    """By verdict, then by how near the re-run comes. One with evidence beats one without."""

    def rank(result: ReadingResult) -> tuple[bool, int, float, float]:
        gaps = [
            METRICS[s.metric].sign * (s.value - s.design_mean)
            for s in result.scores
            if s.design_mean is not None
        ]
        p = min((s.p for s in result.scores if s.p is not None), default=0.0)
        empty = result.verdict in ("untestable", "error")
        lucky_p = p if result.verdict == "lucky" else 0.0
        # Among readings that reproduce, the first is the nearest to the paper's words.
        gap = 0.0 if result.verdict == "reproduced" else max(gaps, default=0.0)
        return empty, verdict_rank(result.verdict), -lucky_p, gap

    return min(results, key=rank)


def across_readings(results: Sequence[ReadingResult]) -> tuple[Verdict, str]:
    best = most_favourable(results)
    if failed := [result for result in results if result.verdict == "error"]:
        return "error", failed[0].reason
    if len({(result.verdict, result.reason) for result in results}) == 1:
        return best.verdict, best.reason
    refuted = [result.reading for result in results if result.verdict == "not_reproduced"]
    if len(refuted) == len(results):
        return "not_reproduced", f"{best.reason} That is the kindest of {len(results)} readings."
    if not refuted:
        which = "" if best.reading == AS_STATED else f" That is {_under([best.reading])}."
        return best.verdict, best.reason + which
    other = min((r for r in results if r.reading not in refuted), key=lambda r: r is not best)
    return "depends_on_reading", (
        f"It does not reproduce {_under(refuted)}, but is {other.verdict} "
        f"{_under([other.reading])}. {other.reason}"
    )


def _under(readings: Sequence[str]) -> str:
    others = [f"'{name}'" for name in readings if name != AS_STATED]
    parts = ["as stated"] * (AS_STATED in readings)
    if others:
        parts.append(f"under the reading{'s' * (len(others) > 1)} {listing(others)}")
    return " or ".join(parts)
