"""The true values that a printed number can stand for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from audit.stats.printed import Printed

FLOAT_ERROR = Fraction(1, 2**23)
"""Single precision, in which network libraries compute their scores."""
ENDLESS = 10**15

_ACCURACY = ("accuracy", "sensitivity_weighted", "sensitivity_micro", "precision_micro", "f1_micro")
ACCURACY_NAMES = frozenset({*_ACCURACY, "error_rate"})
"""The scores that the number of right answers settles, for any number of classes."""
_ONE_DIVISION = frozenset({"accuracy", "sensitivity", "specificity", "precision", "npv"})


@dataclass(frozen=True)
class Window:
    """Both ends are included."""

    low: Fraction
    high: Fraction

    def __contains__(self, value: Fraction | int) -> bool:
        return self.low <= value <= self.high

    def __and__(self, other: "Window") -> "Window":
        return Window(max(self.low, other.low), min(self.high, other.high))

    @property
    def empty(self) -> bool:
        return self.low > self.high

    def widened(self, by: Fraction) -> "Window":
        return Window(self.low - by, self.high + by)

    def counts(self, rows: int) -> range:
        """The whole numbers whose share of `rows` lies here."""
        return range(math.ceil(self.low * rows), math.floor(self.high * rows) + 1)


Windows = Mapping[str, Window]
"""By metric name."""


def rounded(printed: Printed) -> Window:
    """A half-way value may go either way."""
    value = printed.exact
    low = Fraction(-ENDLESS) if printed.bound == "below" else value
    high = Fraction(ENDLESS) if printed.bound == "above" else value
    return Window(low, high).widened(printed.unit / 2 + FLOAT_ERROR)


def rounded_or_truncated(printed: Printed, rows: int = ENDLESS, divided: bool = False) -> Window:
    """For a score of at most `rows` rows; `divided` if it is one count over another."""
    window, edge = rounded(printed), printed.exact + printed.unit
    if not _can_fall_short(edge, printed.unit, divided):
        # Less than the gap between the edge and any other score of so few rows.
        edge -= printed.unit / (8 * rows)
    towards_zero = printed.exact - printed.unit if printed.exact <= 0 else window.low
    return Window(min(window.low, towards_zero), max(window.high, edge))


def truncated_only(scores: Mapping[str, Printed], windows: Windows) -> Windows:
    """Windows that allow truncation, without the values that would have to be rounded up."""
    narrowed = dict(windows)
    for name, printed in scores.items():
        if printed.exact > 0 and not printed.bound:
            narrowed[name] &= Window(printed.exact - FLOAT_ERROR, windows[name].high)
    return narrowed


def _can_fall_short(value: Fraction, unit: Fraction, divided: bool) -> bool:
    """Whether floats can truncate an exact value to the digit below: int(0.29 * 100) is 28."""
    if not divided:
        return value != 1
    scale = unit.denominator
    return min(float(value) * scale, float(value) * 100 * (scale / 100)) < value * scale


def windows_of(scores: Mapping[str, Printed], truncation: bool, rows: int, mean: bool) -> Windows:
    if not truncation:
        return {name: rounded(printed) for name, printed in scores.items()}
    return {
        name: rounded_or_truncated(printed, rows, name in _ONE_DIVISION and not mean)
        for name, printed in scores.items()
    }


def accuracy_window(windows: Windows) -> Window:
    """What accuracy must be. Recall weighted by class size is accuracy under another name."""
    window = Window(Fraction(0), Fraction(1))
    for name in _ACCURACY:
        window &= windows.get(name, window)
    if error := windows.get("error_rate"):
        window &= Window(1 - error.high, 1 - error.low)
    return window
