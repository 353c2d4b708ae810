"""Improved squirrel search against the plain search and random search, at an equal budget."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import rosen
from scipy.stats import wilcoxon
from statsmodels.stats.multitest import multipletests
from tabulate import tabulate

from audit.methods.squirrel import IMPROVED, PLAIN, minimise

Objective = Callable[[np.ndarray], float]

DIMENSIONS = 10
POPULATION = 31
# An iteration costs 30 evaluations, or 40 with dimension search: both come to 4831 in all.
ITERATIONS = {IMPROVED: 120, PLAIN: 160}
SEEDS = 20
RIVALS = ("plain", "random")


def sphere(x: np.ndarray) -> float:
    return x @ x


def rosenbrock(x: np.ndarray) -> float:
    return rosen(x + 1)


def rastrigin(x: np.ndarray) -> float:
    return (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum()


def ackley(x: np.ndarray) -> float:
    ripple = np.cos(2 * np.pi * x).sum() / len(x)
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt(x @ x / len(x))) - np.exp(ripple)


def griewank(x: np.ndarray) -> float:
    return 1 + x @ x / 4000 - np.cos(x / np.sqrt(np.arange(1, len(x) + 1))).prod()


# Each is zero at the origin, and is searched within this distance of it on every axis.
RADIUS = {sphere: 100, rosenbrock: 30, rastrigin: 5.12, ackley: 32, griewank: 600}


def table() -> str:
    # Indexed by function, seed and search: improved first, then the rivals.
    found = np.array([[_race(f, RADIUS[f], seed) for seed in range(SEEDS)] for f in RADIUS])
    gaps = found[:, :, :1] - found[:, :, 1:]
    raw = wilcoxon(gaps, axis=1).pvalue
    adjusted = multipletests(raw.ravel(), method="holm")[1].reshape(raw.shape)
    rows = [
        [
            function.__name__.capitalize(),
            *(f"{median:.3g}" for median in np.median(values, axis=0)),
            *(f"{won} of {SEEDS}, p = {p:.2g}" for won, p in zip(wins, ps, strict=True)),
        ]
        for function, values, wins, ps in zip(
            RADIUS, found, (gaps < 0).sum(axis=1), adjusted, strict=True
        )
    ]
    headers = ["Function", "Improved", "Plain", "Random", *(f"Improved beats {r}" for r in RIVALS)]
    evaluations = POPULATION + ITERATIONS[PLAIN] * (POPULATION - 1)
    return (
        f"{tabulate(rows, headers, tablefmt='github', disable_numparse=True)}\n\n"
        f"Median of the least value found (0 is the optimum) in {evaluations} evaluations, in "
        f"{DIMENSIONS} dimensions, over {SEEDS} seeds that each shift the optimum. "
        "p is from Wilcoxon's two-sided signed-rank test, with Holm's adjustment."
    )


def _race(function: Objective, radius: float, seed: int) -> list[float]:
    """The three searches' least values, from the same first points on the same shifted function."""
    shifting, searching = np.random.SeedSequence(seed).spawn(2)
    upper = np.full(DIMENSIONS, radius)
    shift = np.random.default_rng(shifting).uniform(-0.8 * upper, 0.8 * upper)
    improved, plain = (
        minimise(
            lambda x: function(x - shift),
            -upper,
            upper,
            population=POPULATION,
            iterations=iterations,
            rng=np.random.default_rng(searching),
            improvements=improvements,
        )
        for improvements, iterations in ITERATIONS.items()
    )
    assert improved.evaluations == plain.evaluations
    points = np.random.default_rng(searching).uniform(
        -upper, upper, (plain.evaluations, DIMENSIONS)
    )
    return [improved.value, plain.value, min(map(function, points - shift))]
