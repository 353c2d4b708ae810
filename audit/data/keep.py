"""The rows that a paper's criteria of inclusion keep."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from audit.data.column import Column, Mask, codes_among
from audit.data.dataset import Dataset
from audit.errors import InputError, Problems, suggestion

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)"
_COMPARISONS = {
    **dict.fromkeys((">=", "≥", "at least"), np.greater_equal),
    **dict.fromkeys(("<=", "≤", "at most"), np.less_equal),
    **dict.fromkeys((">", "over", "above"), np.greater),
    **dict.fromkeys(("<", "under", "below"), np.less),
}
_BOUND = re.compile(rf"({'|'.join(_COMPARISONS)})\s*({_NUMBER})")
_RANGE = re.compile(rf"({_NUMBER})\s*(?:to|-|–)\s*({_NUMBER})")
_NOT = re.compile(r"(?:not\s|!=)\s*(.+)", re.IGNORECASE)
_FORMS = (
    "Write a number, 'over 30', 'at least 30', 'under 30', 'at most 30', '18 to 65' or 'not 0'."
)


def rows_kept(criteria: Mapping[str, Sequence[str]], dataset: Dataset) -> Mask:
    """A row must meet the criterion of every column, which it can't where it has no value."""
    kept, problems = np.ones(dataset.rows, dtype=bool), Problems()
    for name, conditions in criteria.items():
        with problems.noting("keep", name):
            kept &= _meeting(dataset.column(name), conditions)
    problems.raise_any()
    if not kept.any():
        raise InputError(f"No row of {dataset.name} meets all of these.", "keep")
    return kept


def _meeting(column: Column, conditions: Sequence[str]) -> Mask:
    """Any of the values and ranges, and none of those after 'not'."""
    wanted, refused = [], []
    for text in conditions:
        negated = None if codes_among(column.levels, [text]) else _NOT.fullmatch(text)
        if negated:
            refused.append(_matching(column, negated[1]))
        else:
            wanted.append(_matching(column, text))
    met = np.any(wanted, axis=0) if wanted else column.present
    bounds = [text for text in conditions if _BOUND.fullmatch(text.casefold())]
    if len(bounds) > 1 and not column.levels and np.array_equal(met, column.present):
        raise InputError("Every row meets one of these. Write a range as '18 to 65'.")
    return np.asarray(met & ~np.any(refused, axis=0))


def _matching(column: Column, text: str) -> Mask:
    if column.levels:
        if not codes_among(column.levels, [text]):
            hint = column.doubt or suggestion(text, column.levels)
            raise InputError(f"'{column.name}' holds labels, and none is '{text}'. {hint}")
        return column.among([text])
    values, words = column.values, text.strip().casefold()
    if bound := _BOUND.fullmatch(words):
        return np.asarray(_COMPARISONS[bound[1]](values, float(bound[2])))
    if ends := _RANGE.fullmatch(words):
        return np.asarray((values >= float(ends[1])) & (values <= float(ends[2])))
    if not (re.fullmatch(_NUMBER, words) or column.among([text]).any()):
        raise InputError(f"'{column.name}' holds numbers. {_FORMS}")
    return column.among([text])
