"""One column of a table, and how names and labels are matched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from audit.errors import InputError, suggestion

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]
Mask = NDArray[np.bool_]

_TRUTH = {"true": "1", "false": "0"}


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spaces, underscores or a full stop."""
    return " ".join(normalize("NFKC", name).casefold().replace("_", " ").split()).rstrip(".")


def label_key(label: str) -> str:
    """Like `name_key`, and equal for 1, 1.0 and true."""
    key = name_key(label)
    try:
        return number_label(float(key)) if len(key) <= 15 or "." in key else key
    except ValueError:
        return _TRUTH.get(key, key)


def number_label(value: float) -> str:
    return f"{value + 0.0:.15g}"  # Adding zero turns -0 into 0.


def find_name(name: str, names: Sequence[str], owner: str, *at: str | int) -> int:
    if name in names:
        return names.index(name)
    keys = [name_key(known) for known in names]
    if keys.count(name_key(name)) != 1:
        raise InputError(f"No column '{name}' in {owner}. {suggestion(name, names)}", *at)
    return keys.index(name_key(name))


def codes_among(levels: Sequence[str], labels: Iterable[str]) -> list[int]:
    """A label that is spelt just as a level means that one alone, since hid is not hId."""
    exact = {label.strip() for label in labels}
    loose = set(map(label_key, exact.difference(levels)))
    return [i for i, level in enumerate(levels) if level in exact or label_key(level) in loose]


def renumber(values: NDArray[Any]) -> Codes:
    """0, 1, 2... in the order of the values."""
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats
    """Numbers, or positions in `levels`. NaN is missing."""
    levels: tuple[str, ...] = ()
    doubt: str | None = None
    """Why it could not be read as the numbers that it seems to hold. It is then held as text."""
    integer: bool = False
    """Whether pandas would hold it as integers: no cell has a decimal mark or is missing."""
    note: str | None = None
    """A choice that was made in reading it, and that the user should hear of."""
    literal: "Column | None" = None
    """Its reading once it is declared to hold labels, where that keeps more values apart."""

    @property
    def unreadable(self) -> bool:
        """Whether the file lacks its values altogether. `doubt` says why."""
        return self.doubt is not None and not self.levels

    @property
    def present(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def distinct(self) -> Floats:
        return np.unique(self.values[self.present])

    def label(self, value: float) -> str:
        return self.levels[int(value)] if self.levels else number_label(value)

    def take(self, rows: Codes) -> Self:
        return replace(self, values=self.values[rows], literal=None)

    def as_labels(self) -> "Column":
        """As categories, with a level for each value that occurs."""
        distinct = self.distinct
        codes = np.where(self.present, np.searchsorted(distinct, self.values), np.nan)
        return Column(self.name, codes, tuple(map(self.label, distinct)), note=self.note)

    def as_codes(self) -> "Column":
        """For ids: 007 and 7 are two, but NA is none."""
        return self.literal if self.literal and not self.levels else self

    def labels_in(self, rows: Mask) -> tuple[str, ...]:
        return self.take(np.flatnonzero(rows)).as_labels().levels

    def among(self, labels: Iterable[str]) -> Mask:
        labelled = self.as_labels()
        return np.isin(labelled.values, codes_among(labelled.levels, labels))


def complete_in(columns: Sequence[Column]) -> Mask:
    """The rows that have a value in each of these columns."""
    return np.asarray(np.all([column.present for column in columns], axis=0))


def stack(parts: Sequence[Column]) -> Column:
    """One column below another, with the same code for the same label."""
    if len(parts) == 1 or not any(part.levels for part in parts):
        values = np.concatenate([part.values for part in parts])
        integer = all(part.integer for part in parts)
        return replace(parts[0], values=values, integer=integer, literal=None)
    codes: dict[str, int] = {}
    levels: dict[int, str] = {}
    coded = []
    parts = [part.as_labels() for part in parts]
    # Where one file tells AA from Aa, or 07 from 7, spelling counts in both.
    strict = any(len(set(map(label_key, part.levels))) < len(part.levels) for part in parts)
    for part in parts:
        keys = part.levels if strict else map(label_key, part.levels)
        shared = [codes.setdefault(key, len(codes)) for key in keys]
        levels = dict(zip(shared, part.levels, strict=True)) | levels
        coded.append(np.array([*shared, np.nan])[np.nan_to_num(part.values, nan=-1).astype(int)])
    return Column(parts[0].name, np.concatenate(coded), tuple(levels[i] for i in sorted(levels)))
