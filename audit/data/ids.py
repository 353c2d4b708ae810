"""Columns that name or number the rows, and the subjects that they may name."""

import re
from collections import Counter

import numpy as np

from audit.data.column import Column, Floats, renumber
from audit.data.dates import holds_dates

_ID_WORDS = {
    "id", "uid", "uuid", "guid", "pid", "mrn", "identifier", "identification", "patientid",
    "subjectid", "randid", "userid", "customerid",
}  # fmt: skip
_PEOPLE = {"patient", "subject", "participant"}
_SUBJECTS = _PEOPLE | {
    "subj", "person", "individual", "user", "customer", "client", "account", "speaker", "writer",
    "author", "student", "player", "driver", "animal", "donor", "family", "household", "device",
    "machine", "session", "recording", "batch", "name", "file", "filename",
}  # fmt: skip
_NUMBER_WORDS = {"no", "nr", "num", "number", "code", "key", "name", "ref"}
_COUNTER_WORDS = _PEOPLE | {
    "unnamed", "index", "idx", "row", "rownames", "no", "nr", "number", "serial", "sno",
    "record", "case", "sample", "key", "s", "sl", "sr",
}  # fmt: skip
_ORDERED_WORDS = {"year", "day", "days", "week", "month", "date", "time", "age", "rank"}
_MANY = 20
"""Fewer distinct values than this may be categories, or distinct by chance."""
_EXPECTED_TIES = 10
_WINDOW = 5
_LAST_PART = re.compile(r"(?<=\w)[-_./\\:#\s]+[^\W_]+(?:\.[A-Za-z]\w{1,3})?$")


def name_words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold()) or ["no" if name == "#" else ""]


def is_id(column: Column) -> bool:
    """Sure enough to leave the column out of the features."""
    if not _is_discrete(column):
        return False
    values, rows, distinct = column.values, len(column.values), len(column.distinct)
    words = name_words(column.name)
    if _is_named_id(words):
        return distinct == rows or distinct >= _MANY
    if column.levels:
        return not column.doubt and distinct >= _MANY and 2 * distinct > rows
    if words == ["unnamed"] and distinct >= _MANY and column.name.endswith(" 0"):
        return True
    if set(words) <= _COUNTER_WORDS:
        return distinct == rows
    if distinct < rows or rows < _MANY:
        return False
    from_the_start = values[0] in (0, 1) or not _ORDERED_WORDS & set(words)
    return from_the_start and bool(np.all(np.diff(values) == 1))


def never_ties(column: Column) -> bool:
    """Whole numbers that all differ, though a measurement in so small a range would often tie.

    That is an id or a rank, so it is enough to ask about, but the column stays a feature.
    """
    rows = len(column.values)
    if column.levels or len(column.distinct) < rows or not _is_discrete(column):
        return False
    return bool(rows * (rows - 1) / 2 >= _EXPECTED_TIES * (np.ptp(column.values) + 1))


def may_name_subjects(column: Column) -> bool:
    """Enough to ask about. Such a column stays a feature unless it `is_id`."""
    if not _is_discrete(column):
        return False
    words = name_words(column.name)
    named = set(words) & _SUBJECTS and set(words) <= _SUBJECTS | _NUMBER_WORDS
    if named or _is_named_id(words):
        return True
    # A number that is an id for any other reason counts the rows, though two files may share it.
    return bool(column.levels) and (is_id(column) or _is_serial(column))


def stems(column: Column) -> Column:
    """Each label up to its last separator: 'S01' of 'S01_3', and of 'S01_3.wav'."""
    labels = column.as_labels()
    levels, codes = np.unique([_LAST_PART.sub("", t) for t in labels.levels], return_inverse=True)
    values = np.append(codes, np.nan)[np.nan_to_num(labels.values, nan=-1).astype(int)]
    return Column(column.name, values, tuple(levels.tolist()))


def class_by_order(ids: Column, classes: Floats) -> float:
    """The balanced accuracy of giving each id the class of the ids just before and after it."""
    rows = np.flatnonzero(ids.present & ~np.isnan(classes))
    y = renumber(classes[rows[np.unique(ids.values[rows], return_index=True)[1]]])
    sizes = np.bincount(y)
    common = np.flatnonzero(sizes >= 2 * _WINDOW)
    if len(common) < 2:
        return 0.0
    window = np.ones(2 * _WINDOW + 1)
    window[_WINDOW] = 0
    votes = [np.convolve(y == label, window, "same") / sizes[label] for label in common]
    predicted = common[np.argmax(votes, axis=0)]
    return float(np.mean([np.mean(predicted[y == label] == label) for label in common]))


def is_whole(column: Column) -> bool:
    values = column.values[column.present]
    return bool(np.all(np.isfinite(values) & (values == np.floor(values))))


def _is_discrete(column: Column) -> bool:
    if column.levels:
        return not holds_dates(column)
    return is_whole(column)


def _is_named_id(words: list[str]) -> bool:
    if words[-1] in _NUMBER_WORDS and len(words) > 1:
        return words[-2] in _ID_WORDS | _PEOPLE or words[0] in _ID_WORDS
    return bool(_ID_WORDS & {words[0], words[-1]}) or " ".join(words) in _PEOPLE


def _is_serial(column: Column) -> bool:
    """Many labels that differ in their digits alone, such as S01, S02..."""
    if len(column.levels) < _MANY:
        return False
    shape, labels = Counter(re.sub(r"\d+", "0", t) for t in column.levels).most_common(1)[0]
    return shape[0].isalpha() and labels >= 0.9 * len(column.levels)
