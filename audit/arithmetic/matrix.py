"""A printed confusion matrix against its scores, the test size and the class counts."""

from collections.abc import Sequence
from fractions import Fraction

from audit.arithmetic import words
from audit.arithmetic.cases import Case
from audit.arithmetic.options import options_of
from audit.arithmetic.solver.decide import Scores
from audit.arithmetic.solver.designs import Margins, Mean, Single, Unsized
from audit.arithmetic.solver.matrix import DETERMINED, Counts, gives, value_near
from audit.arithmetic.solver.windows import rounded, windows_of
from audit.model.claim import Matrix
from audit.model.result import ArithmeticResult
from audit.text import sentence


def judge_matrix(matrix: Matrix, scores: Scores, cases: Sequence[Case]) -> ArithmeticResult:
    counts = Counts(**matrix.model_dump())
    rows = _rows(counts)
    if not rows:
        return ArithmeticResult(arithmetic="inconsistent", reason="The matrix holds no rows.")
    testable = {name: printed for name, printed in scores.items() if name in DETERMINED}
    tail = words.left_out([name for name in scores if name not in testable])
    wrong = _not_given(counts, testable, truncation=True)
    right = {name: printed for name, printed in testable.items() if name not in wrong}
    truncated = bool(_not_given(counts, right, truncation=False))
    how = ", if some were truncated rather than rounded" if truncated else ""
    follow = [f"The matrix gives {words.quoted(right, right)}{how}."] if right else []

    faults = {case.reading: _misfits(counts, case) for case in cases}
    suited = [case for case in cases if not faults[case.reading]]
    if suited and not wrong:
        fitting = words.under([case.reading for case in suited]) if cases[1:] else "as stated"
        size = f"Its {rows:,} rows" if follow else f"The matrix's {rows:,} rows"
        reason = " ".join([*follow, f"{size} do not conflict with the design {fitting}."])
        return ArithmeticResult(
            arithmetic="consistent" if right or any(map(_test_sets, suited)) else "not_checked",
            reason=reason + tail,
            matrices=(matrix,),
            truncated=truncated,
        )

    nearest = {
        name: words.reprinted(value_near(counts, name, scores[name].value), scores[name])
        for name in wrong
    }
    sentences = [
        sentence(f"the matrix gives {words.labels([name])} {text}, not {scores[name].text}")
        for name, text in nearest.items()
    ]
    may_be_means = any(map(_may_average, suited))
    if may_be_means:
        sentences.append("The scores may be means over test sets, which no one matrix must give.")
    if not suited:
        sentences += _by_reading(faults)
    return ArithmeticResult(
        arithmetic="not_checked" if may_be_means else "inconsistent",
        reason=" ".join(sentences) + tail,
        conflict=() if may_be_means else tuple(wrong),
        nearest=nearest,
        notes=(*follow, *_one_row_off(counts, scores, wrong)),
        questions=("Which rows does the confusion matrix count, and which scores come from it?",),
    )


def _rows(counts: Counts) -> int:
    return counts.tp + counts.fp + counts.fn + counts.tn


def _not_given(counts: Counts, scores: Scores, truncation: bool) -> list[str]:
    windows = windows_of(scores, truncation, _rows(counts), mean=False)
    return [name for name, window in windows.items() if not gives(counts, name, window)]


def _may_average(case: Case) -> bool:
    designs = [option.design for option in options_of(case)]
    return any(isinstance(d, Mean) or (isinstance(d, Unsized) and d.perhaps_mean) for d in designs)


def _test_sets(case: Case) -> list[Margins]:
    """What one matrix may count: all the test rows, or one fold or run. Empty if unknown."""
    sets = []
    for design in (option.design for option in options_of(case)):
        if isinstance(design, Unsized) or not design.binary:
            return []
        sets += [design.margins] if isinstance(design, Single) else [r.each for r in design.runs]
    return sets


def _sizes(case: Case) -> str:
    """Such as '297 or 303 (29 to 32 in a single fold or run)'."""
    designs = [option.design for option in options_of(case)]
    whole = [design.margins.rows for design in designs if isinstance(design, Single)]
    parts = [margins.rows for margins in _test_sets(case) if margins.rows not in whole]
    if whole and parts:
        return f"{words.spans(whole)} ({words.spans(parts)} in a single fold or run)"
    return words.spans(whole or parts)


def _misfits(counts: Counts, case: Case) -> list[str]:
    """Why the matrix can't count this design's test rows; empty if it can."""
    sets, rows = _test_sets(case), _rows(counts)
    positives, negatives = counts.tp + counts.fn, counts.tn + counts.fp
    if not sets or any(margins.allow(positives, negatives) for margins in sets):
        return []
    faults = []
    sized = [margins for margins in sets if rows in margins.rows]
    if not sized:
        faults.append(f"the matrix sums to {rows:,} rows, where the test set has {_sizes(case)}")
    for label, count, most in (
        ("positives", positives, max(margins.positives.high for margins in sized or sets)),
        ("negatives", negatives, max(margins.negatives.high for margins in sized or sets)),
    ):
        if count > most:
            faults.append(f"the matrix has {count:,} {label}, where at most {most:,} are possible")
    return faults or [f"no test set has {positives:,} positives in {rows:,} rows"]


def _by_reading(faults: dict[str, list[str]]) -> list[str]:
    """Each fault once: first those of every reading, then the rest with their readings."""
    general, particular = [], []
    for fault in dict.fromkeys(fault for found in faults.values() for fault in found):
        readings = [reading for reading in faults if fault in faults[reading]]
        if len(readings) == len(faults):
            general.append(fault)
        else:
            particular.append(f"{words.under(readings)}, {fault}")
    return [sentence(text) for text in (*general, *particular)]


def _one_row_off(counts: Counts, scores: Scores, wrong: Sequence[str]) -> list[str]:
    """An accuracy that one miscounted row would explain."""
    right, rows = counts.tp + counts.tn, _rows(counts)
    nearby = ((right + 1, rows + 1), (right, rows + 1), (right - 1, rows - 1), (right, rows - 1))
    return [
        f"Accuracy {scores['accuracy'].text} is consistent with {top:,}/{bottom:,}, which is one "
        f"row away from the matrix's {right:,}/{rows:,}."
        for top, bottom in nearby
        if "accuracy" in wrong and bottom and Fraction(top, bottom) in rounded(scores["accuracy"])
    ][:1]
