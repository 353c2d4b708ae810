"""Printed scores against every design that the readings allow."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from audit.arithmetic import words
from audit.arithmetic.cases import Case
from audit.arithmetic.options import Option, options_of
from audit.arithmetic.solver import identities, repair, search
from audit.arithmetic.solver.decide import (
    Fits,
    Impossible,
    Outcome,
    Scores,
    Undecided,
    decide,
    determined,
    windows_for,
)
from audit.arithmetic.solver.designs import Margins, Mean, Single, Unsized
from audit.arithmetic.solver.matrix import DETERMINED, Counts
from audit.arithmetic.solver.work import OutOfWork, Work
from audit.model.claim import Matrix
from audit.model.result import ArithmeticResult
from audit.text import listing, sentence

_MATRICES_SHOWN = 10
_WORK_ON_LISTING = 200_000
_ROOMY = Margins.of(100_000)
"""Stands in for an unknown test set when looking for values that would fit."""


@dataclass(frozen=True)
class _Attempt:
    """The most favourable outcome under one reading."""

    reading: str
    option: Option
    outcome: Outcome
    truncation: bool
    rounding_fails: bool = False

    @property
    def fits(self) -> bool:
        return isinstance(self.outcome, Fits) and not self.outcome.untested

    @property
    def impossible(self) -> bool:
        return isinstance(self.outcome, Impossible)

    @property
    def rank(self) -> tuple[bool, ...]:
        """Lower is more favourable, or more informative."""
        undecided = isinstance(self.outcome, Undecided)
        return not self.fits, self.impossible, undecided, self.rounding_fails, self.truncation


def judge_scores(scores: Scores, cases: Sequence[Case]) -> ArithmeticResult:
    attempts = [_attempt(scores, case) for case in cases]
    best = min(attempts, key=lambda attempt: attempt.rank)
    if best.impossible:
        return _inconsistent(scores, cases)
    others = [name for name in scores if name not in DETERMINED]
    if len(others) == len(scores):
        reason = f"No confusion matrix determines {words.labels(others)}, so none was sought."
        return ArithmeticResult(arithmetic="not_checked", reason=reason)
    failed = [attempt.reading for attempt in attempts if attempt.impossible]
    tail = f" They do not fit {words.under(failed)}." if failed else ""
    tail += words.left_out(others)
    if not best.fits:
        return ArithmeticResult(arithmetic="not_checked", reason=_open(scores, best) + tail)
    truncated = all(attempt.rounding_fails for attempt in attempts)
    reason = f"The scores fit {best.option.words}"
    if len(cases) > 1:
        reason += f" {words.under([best.reading])}"
    if best.rounding_fails:
        reason += ", but only if some were truncated rather than rounded"
    elif best.truncation:
        reason += ", with truncation allowed"
    matrices, count = _matrices(scores, best)
    return ArithmeticResult(
        arithmetic="consistent",
        reason=f"{reason}.{count}{tail}",
        matrices=tuple(Matrix.model_construct(**asdict(counts)) for counts in matrices),
        truncated=truncated,
    )


def _attempt(scores: Scores, case: Case) -> _Attempt:
    options, tried = options_of(case), list[_Attempt]()
    for truncation in (False, True):
        work, rounding_fails = Work(), truncation and all(a.impossible for a in tried)
        # A design that only partly fits rounded scores can do no better with truncation.
        partial = {a.option for a in tried if isinstance(a.outcome, Fits)}
        for option in options:
            if option not in partial:
                outcome = decide(scores, option.design, truncation, work)
                tried.append(_Attempt(case.reading, option, outcome, truncation, rounding_fails))
                if tried[-1].fits:
                    return tried[-1]
    return min(tried, key=lambda attempt: attempt.rank)


def _matrices(scores: Scores, best: _Attempt) -> tuple[list[Counts], str]:
    """The matrices to show, and a sentence on how many there are."""
    design, fit = best.option.design, best.outcome
    if isinstance(fit, Fits) and fit.right_of:
        return [], " That is {:,} right of {:,}.".format(*fit.right_of)
    if not (isinstance(fit, Fits) and fit.matrix and isinstance(design, Single)):
        return [], ""
    windows, found = determined(windows_for(scores, design, best.truncation)), [fit.matrix]
    try:
        for matrix in search.matrices(windows, design.margins, Work(_WORK_ON_LISTING)):
            if matrix != fit.matrix:
                found.append(matrix)
            if len(found) > _MATRICES_SHOWN:
                return found[:-1], f" More than {_MATRICES_SHOWN} confusion matrices give them."
    except OutOfWork:
        return found, " Other confusion matrices may give them too."
    if len(found) == 1:
        return found, " One confusion matrix gives them."
    return found, f" {len(found)} confusion matrices give them."


def _open(scores: Scores, best: _Attempt) -> str:
    """Why scores that are not impossible were not shown to fit either."""
    design, outcome = best.option.design, best.outcome
    if isinstance(outcome, Undecided) and outcome.out_of_work:
        return (
            f"The scores were not found to fit {best.option.words}, but not every possibility "
            "could be ruled out within the work limit."
        )
    if isinstance(design, Unsized):
        sets = "sizes of the test sets are" if design.perhaps_mean else "size of the test set is"
        mean = " and the scores may be means" if design.perhaps_mean else ""
        return (
            f"The {sets} not known{mean}, so only the relations that hold at any size were "
            "checked. None is broken."
        )
    names = [name for name in scores if name in DETERMINED]
    untested = outcome.untested if isinstance(outcome, Fits) else names
    where = "as means" if isinstance(design, Mean) and design.binary else "with several classes"
    reason = f"There is no exact test for {words.labels(untested)} {where}."
    if tested := [name for name in names if name not in untested]:
        reason += f" The rest ({words.labels(tested)}) can come from {best.option.words}."
    return reason


def _inconsistent(scores: Scores, cases: Sequence[Case]) -> ArithmeticResult:
    options = list(dict.fromkeys(option for case in cases for option in options_of(case)))
    designs = [option.design for option in options]
    conflict = repair.smallest_conflict(scores, designs)
    culprits = words.quoted(scores, conflict)
    anywhere = windows_for({name: scores[name] for name in conflict}, Unsized(True), True)
    if relation := identities.broken(anywhere):
        reason = f"{culprits} can't hold together, however they were rounded: {relation}"
    else:
        verb = {1: "can't come", 2: "can't both come"}.get(len(conflict), "can't all come")
        sources = listing((option.words for option in options), "or")
        reason = f"{culprits} {verb} from {sources}, whether rounded or truncated"
    singles = [design for design in designs if isinstance(design, Single)]
    values = repair.nearest(scores, conflict, singles or [Single(_ROOMY, designs[0].binary)])
    others = [name for name in scores if name not in DETERMINED and name not in conflict]
    return ArithmeticResult(
        arithmetic="inconsistent",
        reason=sentence(reason) + words.left_out(others),
        conflict=conflict,
        nearest={name: words.reprinted(value, scores[name]) for name, value in values.items()},
        notes=_if_mirrored(scores, singles),
        questions=(
            f"Could you check {culprits}, and share the confusion matrix and the number of test "
            "rows behind the table?",
        ),
    )


def _if_mirrored(scores: Scores, designs: Sequence[Single]) -> tuple[str, ...]:
    work = Work(_WORK_ON_LISTING)
    for design in designs:
        margins = Margins(design.margins.rows, design.margins.negatives, design.margins.positives)
        if margins != design.margins:
            outcome = decide(scores, replace(design, margins=margins), True, work)
            if isinstance(outcome, Fits):
                return ("The scores would fit if the other class were the positive one.",)
    return ()
