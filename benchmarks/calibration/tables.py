"""The figures of docs/calibration.md, as Markdown."""

from collections.abc import Iterable, Sequence

import numpy as np
from tabulate import tabulate

from benchmarks.calibration import rates
from benchmarks.calibration.rates import Rate, Records, by, coverage, flagged


def figures(records: Records, seed: int) -> str:
    minutes = sum(r.seconds for r in records) / 60
    origin = (
        f"From `python -m benchmarks.calibration --papers {len(records)} --seed {seed}`: "
        f"{len(rates.honest(records)):,} honest and {len(rates.flawed(records)):,} flawed papers "
        f"in {minutes:.0f} CPU-minutes. Each rate has its 95% Wilson interval and its number of "
        "papers."
    )
    sections = {
        "Against the targets": f"{origin}\n\n{summary(records)}",
        "Beside the naive rules": _naive(records),
        "Honest papers by design": _honest("split", records),
        "Honest papers by scenario": _honest("scenario", records),
        "Honest papers by learner": _honest("learner", records),
        "Flawed papers by design": _detection(records),
        "Flawed papers by flaw": _flaws(records),
    }
    return "\n\n".join(f"### {title}\n\n{text}" for title, text in sections.items())


def summary(records: Records) -> str:
    rows = (
        (t.name, t.goal, t.rate, "met" if t.met else "**missed**") for t in rates.targets(records)
    )
    return _table(("Rate", "Target", "Measured", "Result"), rows)


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    return str(tabulate(cells, headers, "github", disable_numparse=True))


def _points(value: float) -> str:
    return "–" if np.isnan(value) else f"{100 * value:.1f}"


def _naive(records: Records) -> str:
    sound, clear = rates.honest(records), rates.beyond_chance(records)
    seeds, mean = rates.across_seeds, rates.audited
    rules = _table(
        ("Flag a paper when", "Honest papers flagged", "Flagged at the margin plus three SDs"),
        [
            ("the audit says `not_reproduced`", flagged(sound), flagged(clear)),
            (
                "a score is above the interval of the mean",
                rates.above(sound, mean),
                rates.above(clear, mean),
            ),
            ("a score is above the interval across seeds", rates.above(sound, seeds), "not run"),
        ],
    )
    intervals = _table(
        ("95% interval", "Covers the true score", "Mean width, points"),
        [
            (name, coverage(sound, of), _points(rates.mean_width(sound, of)))
            for name, of in (("the audit's", mean), ("across seeds", seeds))
        ],
    )
    return f"{rules}\n\n{intervals}"


def _honest(field: str, records: Records) -> str:
    return _table(
        (field.capitalize(), "`not_reproduced`", "`inconsistent`", "Coverage", "Width, points"),
        (
            (
                name,
                flagged(group),
                sum(r.inconsistent for r in group),
                coverage(group),
                _points(rates.mean_width(group)),
            )
            for name, group in by(field, rates.honest(records)).items()
        ),
    )


def _detection(records: Records) -> str:
    return _table(
        ("Split", "Flagged: margin + 3 SDs", "Flagged: 20 points, 100 patients", "Flaw reaches"),
        (
            (name, flagged(rates.beyond_chance(g)), flagged(rates.gross(g)), rates.explained(g))
            for name, g in by("split", rates.flawed(records)).items()
        ),
    )


def _flaws(records: Records) -> str:
    return _table(
        ("Flaw", "Median inflation, points", "Flagged", "Flaw reaches", "Another reaches"),
        (
            (
                f"`{code}`",
                _points(float(np.median([r.inflation.mean for r in group if r.inflation]))),
                flagged(group),
                rates.explained(group),
                Rate.of(bool(set(r.reaching) - {code}) for r in group if r.flagged),
            )
            for code, group in by("flaw", rates.flawed(records)).items()
        ),
    )
