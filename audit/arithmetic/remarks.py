"""What is worth saying about printed scores, though it proves nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from audit.arithmetic import words
from audit.arithmetic.cases import Case, KnownDataset
from audit.arithmetic.options import options_of
from audit.arithmetic.solver.backwards import origins
from audit.arithmetic.solver.decide import Scores, determined, windows_for
from audit.arithmetic.solver.designs import Mean, Single, Unsized
from audit.arithmetic.solver.search import implied_prevalence
from audit.arithmetic.solver.windows import rounded_or_truncated
from audit.text import listing, sentence

_WIDEST_PREVALENCE = 0.2
"""Scores that leave the prevalence more room than this say little about it."""
_STANDARD_ERRORS = 3
_ORIGINS_SHOWN = 3


@dataclass(frozen=True)
class Remark:
    note: str
    question: str | None = None


def on_prevalence(scores: Scores, cases: Sequence[Case]) -> list[Remark]:
    """The share of positives that the scores imply, against the data's."""
    windows = determined(windows_for(scores, Unsized(False), truncation=True))
    binary = [case for case in cases if case.population.n_classes == 2]
    implied = implied_prevalence(windows) if binary and len(windows) > 2 else None
    if not implied or implied[1] - implied[0] > _WIDEST_PREVALENCE:
        return []
    low, high = math.floor(implied[0] * 1000) / 1000, math.ceil(implied[1] * 1000) / 1000
    note = (
        f"Read as one confusion matrix, the scores imply that {low:.1%} to {high:.1%} of the test "
        "rows are positive."
    )
    real = [(case, share) for case in binary if (share := _prevalence(case)) is not None]
    if not real:
        return [Remark(note)]
    by_reading = len({share for _, share in real}) > 1
    shares = listing(
        f"{share:.1%} {words.under([case.reading])}" if by_reading else f"{share:.1%}"
        for case, share in real
    )
    note += f" In the data it is {shares}."
    if all(max(low - share, share - high) <= _sampling_room(share, case) for case, share in real):
        return [Remark(note)]
    question = (
        f"The scores suggest test rows that are about {(low + high) / 2:.0%} positive, and the "
        f"data has {shares}. Which target was used, and were the classes rebalanced?"
    )
    return [Remark(note, question)]


def _prevalence(case: Case) -> float | None:
    data = case.population
    if data.test_rows and data.test_positives is not None:
        return data.test_positives / data.test_rows
    if data.rows and data.positives is not None and case.protocol.split != "external":
        return data.positives / data.rows
    return None


def _sampling_room(prevalence: float, case: Case) -> float:
    """How far a random test set's prevalence may stray from the data's."""
    design = options_of(case)[0].design
    if isinstance(design, Single | Mean):
        rows = design.most_rows // (case.protocol.repeats or 1)
    else:
        rows = math.ceil((case.population.rows or 1) / 10)
    # Copies of a patient count as fewer rows; four to a patient is generous.
    independent = rows / 4 if case.population.grouped else rows
    return _STANDARD_ERRORS * math.sqrt(prevalence * (1 - prevalence) / independent)


def on_errors(scores: Scores, cases: Sequence[Case]) -> list[Remark]:
    """MAE, RMSE and RAE against each other. The limits assume a 0/1 label, so they only ask."""
    if "mae" not in scores or any(case.population.n_classes != 2 for case in cases):
        return []
    mae, remarks = rounded_or_truncated(scores["mae"]), []
    if "rmse" in scores and rounded_or_truncated(scores["rmse"]).low > math.sqrt(mae.high):
        remarks.append(
            Remark(
                f"With {words.quoted(scores, ('mae', 'rmse'))}, some errors exceed 1. That can't "
                "happen with a 0/1 label and predictions between 0 and 1.",
                "Were MAE and RMSE computed from the same predictions, and on what scale?",
            )
        )
    if "rae" in scores and scores["rae"].exact > 0:
        rae = rounded_or_truncated(scores["rae"])
        if 2 * mae.low > rae.high:
            baseline = scores["mae"].value / scores["rae"].value
            remarks.append(
                Remark(
                    sentence(
                        f"{words.quoted(scores, ('mae', 'rae'))} imply a baseline error of "
                        f"{baseline:.3f}. Predicting the mean of a 0/1 label errs by at most 0.5"
                    ),
                    "Which target and which baseline were MAE and RAE computed on?",
                )
            )
    return remarks


def on_origins(scores: Scores, known: Sequence[KnownDataset]) -> list[Remark]:
    """The usual test sets of known datasets that give the printed accuracy."""
    name = next((name for name in ("accuracy", "error_rate") if name in scores), None)
    if name is None:
        return []
    result = origins(scores[name], {dataset.name: dataset.rows for dataset in known})
    if not result.found:
        return []
    shown = result.found[:_ORIGINS_SHOWN]
    found = [
        f"{o.count:,}/{o.rows:,} ({'all' if o.percent == 100 else f'{o.percent}%'} of {o.dataset})"
        for o in shown
    ]
    if more := len(result.found) - len(shown):
        found.append(f"{more} more")
    weight = "could easily be" if result.chance > 0.05 else "is unlikely to be"
    note = (
        f"{words.quoted(scores, [name])} is consistent with {listing(found)}. This {weight} "
        f"coincidence: an arbitrary value with as many digits would fit {shown[0].rows:,} rows "
        f"about {_chance(shown[0].chance)} of the time, and one of the {result.sizes_tried} sizes "
        f"tried about {_chance(result.chance)} of the time"
    )
    return [Remark(sentence(note))]


def _chance(share: float) -> str:
    return f"{float(f'{100 * share:.2g}'):g}%"
