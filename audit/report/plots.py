"""The geometry of the two kinds of plot. `templates/plots.j2` draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from audit.model.result import Interval

_MOST_STEPS = 5
_SHORTEST_AXIS = 0.1
_INSET = 7
"""The percentage of the width left free at each end, for the outer tick labels."""


@dataclass(frozen=True)
class Strip:
    """One row of a range plot. With no values it is left blank."""

    label: str
    printed: float | None = None
    estimate: float | None = None
    interval: Interval | None = None
    chance: Interval | None = None
    flawed: float | None = None

    @property
    def values(self) -> list[float]:
        given = (self.printed, self.estimate, self.flawed, *self.ends)
        return [value for value in given if value is not None]

    @property
    def ends(self) -> tuple[float, ...]:
        return (*(self.interval or ()), *(self.chance or ()))


@dataclass(frozen=True)
class RangePlot:
    """Strips on one axis. Positions are percentages, so text keeps its size on any screen."""

    title: str
    strips: Sequence[Strip]
    percent: bool
    target: float | None = None
    """A value to rule through every strip."""

    @cached_property
    def ticks(self) -> list[float]:
        values = [value for strip in self.strips for value in strip.values]
        low, high = min(values), max(values)
        low = min(low, max(high - _SHORTEST_AXIS, 0))
        length = max(high - low, _SHORTEST_AXIS)
        unit = 10.0 ** math.floor(math.log10(length / _MOST_STEPS))
        step = next(unit * n for n in (1, 2, 5, 10) if length <= unit * n * _MOST_STEPS)
        first, last = math.floor(round(low / step, 6)), math.ceil(round((low + length) / step, 6))
        return [round(n * step, 6) for n in range(first, last + 1)]

    @cached_property
    def marks(self) -> list[str]:
        """The kinds of mark that the key has to explain."""
        kinds = ("printed", "estimate", "flawed", "chance")
        return [kind for kind in kinds if any(getattr(s, kind) is not None for s in self.strips)]

    def x(self, value: float) -> str:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{_INSET + share * (100 - 2 * _INSET):.1f}%"

    def tick_label(self, tick: float) -> str:
        return (f"{100 * tick:g}%" if self.percent else f"{tick:g}").replace("-", "−")


def range_plot(
    title: str, strips: Sequence[Strip], percent: bool, target: float | None = None
) -> RangePlot | None:
    return RangePlot(title, strips, percent, target) if any(s.values for s in strips) else None


@dataclass(frozen=True)
class CurvePlot:
    """A curve on the unit square, with others drawn faintly behind it."""

    title: str
    x_label: str
    y_label: str
    curve: Sequence[Interval]
    others: Sequence[Sequence[Interval]]
    dots: bool = False

    @staticmethod
    def pixels(curve: Sequence[Interval], side: int) -> list[tuple[int, int]]:
        return list(dict.fromkeys((round(side * x), round(side * (1 - y))) for x, y in curve))
