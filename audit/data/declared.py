"""What a person declares about a file: its groups, its time, its gaps, and answers to doubts."""

import re
from dataclasses import dataclass, replace

import numpy as np

from audit.data.cells import Cells, read_columns
from audit.data.column import Codes, Column, name_key, renumber
from audit.data.dataset import Dataset
from audit.data.dates import holds_dates, read_times
from audit.data.ids import stems
from audit.errors import InputError, suggestion
from audit.model.data import ABOUT_ROWS, ROW_ORDER, Data, Dated, StemOf

_STEM_IN_WORDS = re.compile(r"stem(?:[ _]of)?(?::? +(.+)|\((.+)\))", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Declared:
    """Groups or times, with the file's column that they were read from, if any."""

    values: Column
    source: Column | None


def groups_of(groups: str | StemOf, dataset: Dataset) -> Declared:
    if isinstance(groups, str):
        in_words = None if _has(dataset, groups) else _STEM_IN_WORDS.fullmatch(groups)
        if in_words is None:
            column = dataset.column(groups, "groups")
            return Declared(column.as_codes(), column)
        groups = StemOf(stem_of=in_words[1] or in_words[2])
    column = dataset.column(groups.stem_of, "groups")
    stem = stems(column.as_codes())
    if set(stem.levels) == set(column.as_codes().as_labels().levels):
        raise InputError(
            f"No value of '{column.name}' has a stem, which is the part before the last "
            f"separator, as S01 is of S01_3. To group by whole values, write "
            f"'groups: {column.name}'.",
            "groups",
        )
    return Declared(stem, column)


def group_codes(column: Column) -> Codes:
    """A row without a group is never used, and its code links it to no other."""
    own = len(column.values) + np.arange(len(column.values))
    return renumber(np.where(column.present, renumber(column.values), own))


def times_of(time: str | Dated, dataset: Dataset) -> Declared:
    dated = Dated(column=time) if isinstance(time, str) else time
    if name_key(dated.column) == ROW_ORDER and not _has(dataset, dated.column):
        return Declared(Column(ROW_ORDER, np.arange(dataset.rows, dtype=float)), None)
    column = dataset.column(dated.column, "time")
    if column.doubt and not holds_dates(column) and ":" not in "".join(column.levels[:1]):
        raise InputError(column.doubt, "time")
    try:
        times = read_times(column, dated.day_first)
    except InputError as error:
        raise InputError(str(error), "time") from None
    if len(times.distinct) < 2:
        message = f"'{column.name}' holds fewer than two times, so it can't order the rows."
        raise InputError(message, "time")
    return Declared(times, column)


def with_gaps(dataset: Dataset, missing_codes: dict[str, tuple[str, ...]]) -> Dataset:
    """The file with an empty cell in place of each code."""
    if not missing_codes:
        return dataset
    codes: dict[Column, list[str]] = {}
    for code, names in missing_codes.items():
        for name in names:
            codes.setdefault(dataset.column(name, "missing_codes", code), []).append(code)
    columns = (_emptied(c, codes[c], dataset) if c in codes else c for c in dataset.columns)
    return replace(dataset, columns=tuple(columns))


def _emptied(column: Column, codes: list[str], dataset: Dataset) -> Column:
    gaps = column.among(codes)
    if not gaps.any():
        return column
    emptied = replace(column.take(np.arange(len(gaps))), integer=False)
    emptied.values[gaps] = np.nan
    if not column.levels:
        return emptied
    # A word such as 'not done' may be all that kept the column from holding numbers.
    texts = ["" if np.isnan(value) else column.label(value) for value in emptied.values]
    cells = Cells(column.name, texts, dataset.lines, str(dataset.path))
    return read_columns([cells], ",")[0] if column.doubt else emptied.as_labels()


def suspect_columns(data: Data, dataset: Dataset) -> dict[str, str]:
    """Each reason, by the column's name in the file."""
    return {dataset.column(name, "suspect", name).name: why for name, why in data.suspect.items()}


def cleared_names(data: Data, dataset: Dataset) -> dict[str, str]:
    """Each reason, by the column's name in the file or by the code of a doubt about rows."""
    cleared = {}
    for name, why in data.cleared.items():
        code = name_key(name).replace(" ", "_")
        if code in ABOUT_ROWS:
            cleared[code] = why
        elif _has(dataset, name):
            cleared[dataset.column(name, "cleared", name).name] = why
        elif code == "target_leak":
            message = "Clear a column by its name, so that a leak in another is still caught."
            raise InputError(message, "cleared", name)
        elif code == "duplicate_rows":
            message = "If the equal rows are different patients, write 'copies: false'."
            raise InputError(message, "cleared", name)
        else:
            raise InputError(
                f"'{name}' is no column of {dataset.name}, and no doubt about rows. "
                f"{suggestion(name, [*ABOUT_ROWS, *dataset.names])}",
                "cleared",
                name,
            )
    return cleared


def inherited(test: Data, train: Data, grouped_by: Column | None, dataset: Dataset) -> Data:
    """An external test set takes the groups and the codes of gaps, for the columns that it has."""
    groups = train.groups if grouped_by and _has(dataset, grouped_by.name) else None
    codes = {
        code: tuple(name for name in names if _has(dataset, name))
        for code, names in train.missing_codes.items()
    }
    taken = {"groups": test.groups or groups, "missing_codes": codes | test.missing_codes}
    return Data(**dict(test) | taken)


def _has(dataset: Dataset, name: str) -> bool:
    return name_key(name) in map(name_key, dataset.names)
