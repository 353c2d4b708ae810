"""Kernels that draw random numbers, and a tree's rows."""

import numpy as np

from audit.methods.trees.arrays import Floats, Indices, Words
from audit.methods.trees.compiler import kernel, u64


@kernel
def _random_bits(state: Words) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    state[0] += u64(0x9E3779B97F4A7C15)
    bits: np.uint64 = state[0]
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@kernel
def random_below(state: Words, limit: int) -> np.uint64:
    return u64((_random_bits(state) >> u64(32)) * u64(limit) >> u64(32))


@kernel
def random_share(state: Words) -> float:
    return float((_random_bits(state) >> u64(11)) * 2.0**-53)


@kernel
def bootstrap(state: Words, cumulative: Floats, draws: Indices) -> None:
    """Count how often each row is drawn. As in scikit-learn, weights set the odds of a draw.

    `cumulative` is the running sum of the weights, and empty when they are all equal.
    """
    n_rows = len(draws)
    for row in range(n_rows):
        draws[row] = 0
    for _ in range(n_rows):
        if len(cumulative) == 0:
            draws[random_below(state, n_rows)] += 1
        else:
            draws[_first_above(cumulative, random_share(state) * cumulative[-1])] += 1


@kernel
def _first_above(ascending: Floats, point: float) -> int:
    """`np.searchsorted`, which takes most of a second to compile."""
    low, high = 0, len(ascending) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if ascending[middle] > point else (middle + 1, high)
    return low


@kernel
def subsample(state: Words, wanted: int, weights: Floats, draws: Indices) -> None:
    """Draw that many rows without replacement, by selection sampling (Knuth's algorithm S)."""
    for row in range(len(draws)):
        taken = random_below(state, len(draws) - row) < u64(wanted)
        draws[row] = taken & (weights[row] > 0)
        wanted -= taken
