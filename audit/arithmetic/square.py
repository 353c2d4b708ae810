"""A confusion matrix of any size against its scores, the test size and the class counts.

Papers put the truth in the rows or in the columns, so both ways are tried.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from audit.arithmetic import words
from audit.arithmetic.context import Context
from audit.arithmetic.options import may_average, options_of
from audit.arithmetic.scenarios import Scenario
from audit.arithmetic.solver.decide import Scores
from audit.arithmetic.solver.layouts import Single, Span, Unsized
from audit.arithmetic.solver.windows import rounded_or_truncated
from audit.model.claim import Square
from audit.model.result import ArithmeticResult
from audit.stats.arrays import Floats
from audit.stats.metrics import METRICS, Metric
from audit.stats.one_class import for_class
from audit.stats.printed import Printed
from audit.text import sentence


@dataclass(frozen=True)
class _Way:
    """One way to read the matrix, and what is wrong with it then."""

    words: str
    nearest: dict[str, str]
    """For each printed score that it doesn't give, the one that it does."""
    misfits: dict[str, str | None]
    """By reading: why it can't count the test rows."""


def judge_square(
    square: Square, scores: Scores, scenarios: Sequence[Scenario], context: Context
) -> ArithmeticResult:
    matrix = np.array(square.root, dtype=float)
    if not square.rows:
        return ArithmeticResult(arithmetic="inconsistent", reason="The matrix holds no rows.")
    testable = {name: p for name, p in scores.items() if METRICS[name].needs == "labels"}
    tail = words.left_out([name for name in scores if name not in testable])
    ways = [
        _way("", matrix, testable, scenarios),
        _way(", with the true classes in its columns", matrix.T, testable, scenarios),
    ]
    impossible_under = tuple(
        s.reading
        for s in scenarios
        if s.reading
        and all(way.misfits[s.reading] or (way.nearest and not may_average(s)) for way in ways)
    )
    way = min(ways, key=lambda way: (all(way.misfits.values()), len(way.nearest)))
    suited = [s for s in scenarios if not way.misfits[s.reading]]
    if suited and not way.nearest:
        gives = f"The matrix gives {words.quoted(testable, testable)}. " if testable else ""
        size = f"The matrix's {square.rows:,} rows do not conflict with the design"
        return ArithmeticResult(
            arithmetic="consistent" if testable or any(map(_sizes, suited)) else "not_checked",
            reason=f"{gives}{size}{way.words}.{tail}",
            impossible_under=impossible_under,
        )
    faults = [
        sentence(f"the matrix gives {words.labels([name])} {text}, not {scores[name].text}")
        for name, text in way.nearest.items()
    ]
    if not suited:
        faults.append(sentence(way.misfits[scenarios[0].reading] or ""))
    possible = any(map(may_average, suited))
    means = " The scores may be means over test sets, which no one matrix must give."
    question = "Which rows does the confusion matrix count, and which scores come from it?"
    return ArithmeticResult(
        arithmetic="not_checked" if possible else "inconsistent",
        reason=" ".join(faults) + (means if possible else "") + tail,
        conflict=() if possible else tuple(way.nearest),
        nearest=way.nearest,
        questions=(context.ask(" ".join([*faults, question])),),
        impossible_under=impossible_under,
    )


def _way(about: str, matrix: Floats, scores: Scores, scenarios: Sequence[Scenario]) -> _Way:
    nearest = {}
    for name, printed in scores.items():
        values = [float(form.of_matrix(matrix)) for form in _forms(METRICS[name], len(matrix))]
        if (value := _nearest_miss(values, printed)) is not None:
            nearest[name] = words.reprinted(value, printed)
    return _Way(about, nearest, {s.reading: _misfit(matrix, s) for s in scenarios})


def _forms(metric: Metric, classes: int) -> Iterator[Metric]:
    """A plain 'precision' beside a matrix may be any class's, or any average."""
    if metric.binary_only:
        yield from (for_class(metric, position, "") for position in range(classes))
        for name, average in METRICS.items():
            if average.average and name == f"{metric.name}_{average.average}":
                yield from _forms(average, classes)
        if metric.name in ("precision", "sensitivity", "f1"):
            yield METRICS["accuracy"]  # Their micro average.
    else:
        yield from (metric, *metric.others)


def _nearest_miss(values: list[float], printed: Printed) -> float | None:
    """None if one of them could be printed so. An undefined score is printed as anything."""
    window = rounded_or_truncated(printed)
    if not np.isfinite(values).all() or any(Fraction(value) in window for value in values):
        return None
    return min(values, key=lambda value: abs(value - printed.value))


def _sizes(scenario: Scenario) -> list[Span]:
    """Of all the test rows, or of one fold or run. Empty if unknown."""
    sizes: list[Span] = []
    for layout in (option.layout for option in options_of(scenario)):
        if isinstance(layout, Unsized):
            return []
        sets = [layout.margins] if isinstance(layout, Single) else [r.each for r in layout.runs]
        sizes += [margins.rows for margins in sets]
    return sizes


def _misfit(matrix: Floats, scenario: Scenario) -> str | None:
    rows, sizes = int(matrix.sum()), _sizes(scenario)
    if sizes and not any(rows in size for size in sizes):
        return f"the matrix sums to {rows:,} rows, where the test set has {words.spans(sizes)}"
    population, runs = scenario.population, scenario.protocol.repeats or 1
    if population.counts and not population.other_rows:
        # The classes may stand in any order, so the largest is held against the largest.
        totals = sorted(map(int, matrix.sum(axis=1)), reverse=True)
        counts = [*sorted(population.counts, reverse=True), *[0] * len(totals)]
        for total, most in zip(totals, counts, strict=False):
            if total > most * runs:
                return (
                    f"the matrix has a class of {total:,} rows, where the data's classes leave "
                    f"room for {most * runs:,}"
                )
    return None
