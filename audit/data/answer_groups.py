"""Which rows of a table of predictions are one patient's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit.data.column import Codes, Column, renumber
from audit.data.dataset import Dataset
from audit.data.ids import stems
from audit.errors import InputError
from audit.text import count, listing

_LEAST_PATIENTS = 10
"""A stem, or a column that the user left out, with fewer values is more likely a site or a fold."""


@dataclass(frozen=True, eq=False)
class Grouping:
    patient: Codes
    note: str


def stated_grouping(dataset: Dataset, column: Column) -> Grouping | None:
    """None where each row is a patient of its own."""
    return _grouping(dataset, column.as_codes(), f"'{column.name}'")


def found_grouping(
    dataset: Dataset, ids: Sequence[Column], excluded: Sequence[Column]
) -> Grouping | None:
    """From the ids that repeat, whole or up to their last separator."""
    found: dict[str, Column] = {}
    for column in ids:
        codes = column.as_codes()
        if _repeats(codes, _LEAST_PATIENTS if column in excluded else 2):
            found[f"'{column.name}'"] = codes
        elif codes.levels and _repeats(stem := stems(codes), _LEAST_PATIENTS):
            found[f"'{column.name}' up to its last separator"] = stem
    if not found:
        return None
    coarsest = min(found, key=lambda what: len(found[what].distinct))
    if not all(_lies_within(column, found[coarsest]) for column in found.values()):
        raise InputError(
            f"{dataset.path}: Rows share values of {listing(found)}. Say which column names the "
            "patients with --groups."
        )
    return _grouping(dataset, found[coarsest], coarsest, " --groups names another column.")


def _repeats(column: Column, least: int) -> bool:
    return bool(least <= len(column.distinct) < column.present.sum())


def _lies_within(fine: Column, coarse: Column) -> bool:
    both = fine.present & coarse.present
    pairs = np.unique(np.column_stack([fine.values[both], coarse.values[both]]), axis=0)
    return len(pairs) == len(np.unique(fine.values[both]))


def _grouping(dataset: Dataset, column: Column, what: str, hint: str = "") -> Grouping | None:
    if not column.present.all():
        raise InputError(
            f"{dataset.place(~column.present)}: '{column.name}' is empty, so this row's patient is "
            "not known. Fill it in, or remove the row."
        )
    patients = len(column.distinct)
    if patients == dataset.rows:
        return None
    note = (
        f"By {what}, the {dataset.rows:,} rows are of {count(patients, 'patient')}. Intervals and "
        f"tests count patients, not rows.{hint}"
    )
    return Grouping(renumber(column.values), note)
