"""Recognise a column of dates, and read it as times."""

import re
import warnings
from collections.abc import Sequence

import numpy as np

from audit.data.column import Column, Floats
from audit.errors import InputError

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/.](\d{1,2})[-/.](?:\d{4}|\d\d)\b")
_DATE = re.compile(
    r"(?:[a-z]{3,9},? )?(?:"  # A weekday may lead.
    r"(?:1[6-9]|2[01])\d\d(?:[-/.]\d{1,2}[-/.]\d{1,2}|[-/](?:0[1-9]|1[0-2])|-?q[1-4])"
    r"|[0-3]?\d[-/.][0-3]?\d[-/.](?:\d{4}|\d\d)|[01]?\d/\d{4}"
    rf"|{_DAY}[-/. ]*{_MONTH}[-/, ]*(?:\d{{4}}|\d\d)|{_MONTH}[-/ ]*{_DAY}[-/, ]+(?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[-/, ]*\d{{4}}|\d{{4}}[-/ ]{_MONTH}(?:[-/ ]{_DAY})?"
    r")(?:(?:t|,? +(?:at )?)\d{1,2}[:.]?\d\d.*)?",
    re.IGNORECASE,
)
_LEAST_SHARE = 0.9
_SAMPLE = 200
_MONTHS = 12


def holds_dates(column: Column) -> bool:
    """Nearly every cell is spelled like a date, year included."""
    cells = column.values[column.present] if column.levels else ()
    sample = [column.label(cell) for cell in cells[:: max(len(cells) // _SAMPLE, 1)]]
    dated = sum(_DATE.fullmatch(text) is not None for text in sample)
    return dated > 0 and dated >= _LEAST_SHARE * len(sample)


def read_times(column: Column, day_first: bool | None = None) -> Column:
    """Numbers as they are, and dates as seconds. What can't be read is an error."""
    if not column.levels:
        return column
    texts = column.levels
    choices = _day_first_choices(texts)
    if not choices:
        raise InputError(
            f"'{column.name}' has the day first in some dates and the month first in others. "
            "Write them all one way, best as 2024-01-31."
        )
    if day_first is not None and any(map(_DAY_AND_MONTH.match, texts)):
        if day_first not in choices:
            said = f"day_first: {str(day_first).lower()}"
            raise InputError(f"'{said}' does not fit the dates in '{column.name}'. Remove it.")
        choices = [day_first]
    seconds, *others = (_seconds(texts, choice) for choice in choices)
    if np.isnan(seconds).any():
        raise InputError(
            f"{texts[int(np.argmax(np.isnan(seconds)))][:60]!r} in column '{column.name}' is not "
            "a date or a number. Correct it, or empty the cell if it is missing."
        )
    if others and not np.array_equal(np.argsort(seconds), np.argsort(others[0])):
        example = texts[int(np.argmax(seconds != others[0]))]
        raise InputError(
            f"Does {example!r} in column '{column.name}' start with the day or the month? Write "
            f"'time: {{column: {column.name}, day_first: true}}', or false for the month."
        )
    return _spread(column, seconds)


def likely_times(column: Column) -> Column:
    """Like `read_times`, with a guess where that would ask, and gaps where it would refuse."""
    choices = _day_first_choices(column.levels) or [False]
    readings = [_spread(column, _seconds(column.levels, choice)) for choice in choices]
    return min(readings, key=lambda times: np.nansum(np.abs(np.diff(times.values))))


def _spread(column: Column, seconds: Floats) -> Column:
    codes = np.nan_to_num(column.values, nan=-1).astype(int)
    return Column(column.name, np.append(seconds, np.nan)[codes])


def _day_first_choices(texts: Sequence[str]) -> list[bool]:
    """The orders of day and month that fit every date. pandas would decide cell by cell."""
    starts = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
    if not starts:
        return [False]
    month_at = {False: 1, True: 2}
    return [
        day_first
        for day_first, place in month_at.items()
        if all(int(match[place]) <= _MONTHS for match in starts)
    ]


def _seconds(texts: Sequence[str], day_first: bool) -> Floats:
    import pandas as pd  # Slow to import, and most tables need none of it.

    cells = pd.Series(texts, dtype=object)
    seconds = np.full(len(cells), np.nan)
    # None is the first cell's spelling, which is many times quicker than 'mixed'.
    for spelling in ("ISO8601", None, "mixed"):
        unread = np.isnan(seconds)
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(
                cells[unread], format=spelling, dayfirst=day_first, utc=True, errors="coerce"
            )
        seconds[unread] = (times - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    return seconds
