"""Work backwards from an accuracy to the usual test sets that could have given it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from audit.arithmetic.solver.windows import rounded
from audit.stats.printed import Printed

USUAL_PERCENTS = (10, 15, 20, 25, 30, 33, 40, 50, 100)
_TELLING = Fraction(1, 4)
"""A size that gives more than this share of all printable values is no clue."""


@dataclass(frozen=True)
class Origin:
    dataset: str
    percent: int
    rows: int
    count: int
    chance: float
    """That this size would give an arbitrary value with as many digits."""


@dataclass(frozen=True)
class Origins:
    found: tuple[Origin, ...]
    """The least likely to be coincidence first."""
    sizes_tried: int
    chance: float
    """That some size would give an arbitrary value, taking the sizes as independent."""


def origins(printed: Printed, datasets: Mapping[str, int]) -> Origins:
    """`datasets` gives each one's rows. A bound is taken at its edge."""
    window = rounded(replace(printed, bound=None))
    tried = [
        (name, percent, rows)
        for name, total in datasets.items()
        for percent in USUAL_PERCENTS
        for rows in sorted({total * percent // 100, -(-total * percent // 100)})
        if 0 < rows * printed.unit <= _TELLING
    ]
    found = [
        Origin(name, percent, rows, counts[0], float(rows * printed.unit))
        for name, percent, rows in tried
        if (counts := window.counts(rows))
    ]
    sizes = {rows for *_, rows in tried}
    none_by_chance = math.prod(1 - float(rows * printed.unit) for rows in sorted(sizes))
    return Origins(tuple(sorted(found, key=lambda o: o.rows)), len(sizes), 1 - none_by_chance)
