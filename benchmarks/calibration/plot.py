"""Detection against inflation."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.calibration import rates
from benchmarks.calibration.rates import Records


def draw(records: Records, path: Path) -> None:
    flawed = rates.flawed(records)
    points = [100 * r.inflation.mean for r in flawed if r.inflation]
    sds = [rates.sds_past_margin(r) for r in flawed]
    # Text stays text, and the same records give the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "calibration", "font.size": 9}):
        figure = Figure(figsize=(9, 3.6), layout="constrained")
        left, right = figure.subplots(1, 2, sharey=True)
        _panel(left, records, points, (2, 5, 10, 20, 30, 50))
        _panel(right, records, sds, (0, 1, 2, 3, 5, 10))
        left.set(xlabel="Inflation, points", ylabel="Papers flagged, %")
        right.set(xlabel="Inflation beyond the margin, in SDs of the chance range")
        left.legend(loc="lower right", frameon=False)
        figure.savefig(path, metadata={"Date": None})


def _panel(axes: Axes, records: Records, inflation: list[float], edges: Sequence[int]) -> None:
    """The honest papers, then the flawed ones in bins."""
    binned = list(zip(np.digitize(inflation, edges), rates.flawed(records), strict=True))
    groups = [rates.honest(records)]
    groups += [[r for at, r in binned if at == i] for i in range(len(edges) + 1)]
    inner = (f"{low}–{high}" for low, high in pairwise(edges))
    axes.set_xticks(range(len(groups)), ["honest", f"< {edges[0]}", *inner, f"≥ {edges[-1]}"])
    rules = (
        ("the audit", "#0b5cad", [rates.flagged(g) for g in groups]),
        ("above the mean's interval", "#c4651a", [rates.above(g, rates.audited) for g in groups]),
    )
    for shift, (name, colour, found) in zip((-0.08, 0.08), rules, strict=True):
        x = np.arange(len(groups)) + shift
        low, high = 100 * np.array([rate.interval for rate in found]).T
        axes.vlines(x, low, high, color=colour, alpha=0.4)
        axes.plot(x, [100 * rate.value for rate in found], "o-", color=colour, label=name)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
