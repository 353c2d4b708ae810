"""A claim's verdict under one reading, and across its readings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from audit.engine.designs import Design
from audit.engine.plan import JobFailed, Plan
from audit.engine.study import Case, Source
from audit.findings.doubt import Doubt
from audit.judge.guards import run_guards
from audit.judge.judgement import harshness
from audit.judge.trials import Trial, Tried, best_chance
from audit.model.paper import AS_STATED
from audit.model.result import Guarded, ReadingResult, Score
from audit.model.verdicts import FALLS_SHORT, PASSES, VERDICTS, Verdict, rank
from audit.stats.metrics import METRICS
from audit.text import Style, count

Doubts = Callable[[Source, Design], Sequence[Doubt]]

_ON_A_STAND_IN = "The method ran on stand-in data, which neither confirms nor refutes the claim."


@dataclass(frozen=True, eq=False)
class Judged:
    case: Case
    result: ReadingResult
    tried: Tried | None = None
    """None if nothing was run on the paper's own data."""
    stand_in: ReadingResult | None = None


def judge_reading(case: Case, doubts: Doubts) -> Plan[Judged]:
    def without_evidence(verdict: Verdict, reason: str) -> ReadingResult:
        return ReadingResult(reading=case.reading, verdict=verdict, reason=reason)

    source = case.source
    if case.obstacle or not source.designs:
        return Judged(case, without_evidence("untestable", case.obstacle or source.absent or ""))
    try:
        tried = yield from best_chance(case)
        if source.absent:
            stand_in = _result(tried, "untestable", _ON_A_STAND_IN, ())
            return Judged(case, without_evidence("untestable", source.absent), stand_in=stand_in)
        raised = doubts(tried.stands.case.source, tried.stands.design)
        unanswered = [doubt for doubt in raised if doubt.finding.state != "cleared"]
        guarded = yield from run_guards(tried.stands, unanswered)
    except Exception as error:
        cause = str(error) if isinstance(error, JobFailed) else f"{type(error).__name__}: {error}"
        reason = f"The audit could not finish, which says nothing about the paper. {cause}"
        return Judged(case, without_evidence("error", reason))
    return Judged(case, _result(tried, *_verdict(tried, guarded), guarded), tried)


def _verdict(tried: Tried, guarded: Sequence[Guarded]) -> tuple[Verdict, str]:
    trial = tried.stands
    verdict, reason = trial.judgement.verdict, trial.judgement.reason
    if trial is not tried.as_stated:
        verdict = "depends_on_reading"
        reason = (
            f"{tried.as_stated.judgement.reason} But the paper leaves choices open, and with "
            f"{trial.variant} it {VERDICTS[trial.judgement.verdict].of_a_claim}. {reason}"
        )
    confirmed = [each for each in guarded if each.state == "confirmed"]
    if confirmed and rank(verdict) < rank("possible_leak"):
        return "possible_leak", " ".join(dict.fromkeys(_asked(confirmed, trial.judgement.scores)))
    for each in guarded:
        if each.state != "harmless":
            reason += f" {_both_scores(each, trial.judgement.scores)}"
    return verdict, reason


def _asked(confirmed: Sequence[Guarded], printed: Sequence[Score]) -> Iterator[str]:
    for guarded in confirmed:
        yield _both_scores(guarded, printed)
        yield guarded.finding.question or guarded.finding.message


def _both_scores(guarded: Guarded, printed: Sequence[Score]) -> str:
    if guarded.metric is None:
        confirmed = guarded.state == "confirmed"
        return f"It no longer holds {guarded.words}." if confirmed else f"It {guarded.words}."
    style = Style.of(guarded.metric, printed)
    return (
        f"The {METRICS[guarded.metric].label} is {style.value(guarded.given)} as given, and "
        f"{style.value(guarded.guarded)} {guarded.words}."
    )


def _result(
    tried: Tried, verdict: Verdict, reason: str, guarded: Sequence[Guarded]
) -> ReadingResult:
    trial = tried.stands
    design, found = trial.design, trial.judgement
    repeats = min((recipe.repeats for recipe in trial.case.recipes), default=None)
    cross_validated = repeats is not None and found.design is None
    return ReadingResult(
        reading=trial.case.reading,
        verdict=verdict,
        reason=reason,
        data=design.table.describe(),
        design=found.design or _in_words(design),
        repeats=repeats if cross_validated else None,
        folds=design.folds if cross_validated and not design.single_test_set else None,
        scores=found.scores,
        variant=trial.variant,
        without_variant=() if trial is tried.as_stated else tried.as_stated.judgement.scores,
        variants_tried=tried.variants,
        guards=tuple(guarded),
        baselines=found.baselines,
        comparisons=found.comparisons,
        details=found.details,
        curves=found.curves,
        left_out=_left_out(tried),
        notes=(*_notes(trial), *found.notes),
    )


def _left_out(tried: Tried) -> tuple[str, ...]:
    """Beside a variant that keeps more rows stands the score without them."""
    shown, stated = tried.stands.design.table.left_out, tried.as_stated.design.table.left_out
    return (*shown, *(f"As stated, {text}" for text in stated if text not in shown))


def _in_words(design: Design) -> str:
    if design.averaged == 1:
        return design.words()
    return f"{design.words()}, the mean of {design.averaged} runs"


def _notes(trial: Trial) -> Iterator[str]:
    yield from trial.design.table.notes
    if trial.design.each_record_once:
        yield "Shown with each copied record once, which suits the paper better."


@dataclass(frozen=True, eq=False)
class Across:
    verdict: Verdict
    reason: str
    shown: Judged
    """The reading most favourable to the authors."""


def across_readings(
    judged: Sequence[Judged], eligible: Sequence[Judged], why: Mapping[str, str]
) -> Across:
    """Only the `eligible` readings can rescue the claim. `why` gives each reading's reason."""
    shown = min(eligible, key=lambda each: harshness(each.result.verdict, each.result.scores))
    best, results = shown.result, [each.result for each in judged]
    if failed := [result for result in results if result.verdict == "error"]:
        return Across("error", failed[0].reason, shown)
    if len({(result.verdict, result.reason) for result in results}) == 1:
        return Across(best.verdict, best.reason, shown)
    reason = best.reason
    if best.reading != AS_STATED:
        reason += f" That is under another reading than the stated one. {why[best.reading]}"
    short = [result for result in results if _falls_short(result) and result is not best]
    untested = any(each.result.verdict == "untestable" for each in eligible)
    if best.verdict == "not_reproduced" and untested:
        return Across("depends_on_reading", f"{reason} Another reading can't be tested.", shown)
    if best.verdict in FALLS_SHORT:
        among = "readings" if len(eligible) == len(judged) else "readings that can give its numbers"
        kindest = f" It is the kindest of {len(eligible)} {among}." if len(eligible) > 1 else ""
        return Across(best.verdict, reason + kindest + _set_aside(judged, eligible), shown)
    if not short:
        return Across(best.verdict, reason, shown)
    verdict = "depends_on_reading" if best.verdict in PASSES else best.verdict
    if short[0].reading == AS_STATED:
        return Across(verdict, f"{reason} As stated, it falls short. {short[0].reason}", shown)
    others = count(len(short), "other reading")
    return Across(
        verdict, f"{reason} It falls short under {others}. {why[short[0].reading]}", shown
    )


def _falls_short(result: ReadingResult) -> bool:
    """Under one reading, only a variant makes a claim depend on how it is read."""
    return result.verdict in (*FALLS_SHORT, "depends_on_reading")


def _set_aside(judged: Sequence[Judged], eligible: Sequence[Judged]) -> str:
    kinder = [j for j in judged if j not in eligible and j.result.verdict not in FALLS_SHORT]
    if not kinder:
        return ""
    return f" It does better under {count(len(kinder), 'reading')} that can't give its numbers."
