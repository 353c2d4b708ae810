"""Batch normalisation (Ioffe and Szegedy 2015) of one unit, and a dense layer's plain shift.

`live` masks the batch's padding out of every statistic, and `count` is the number of real values.
"""

import numpy as np

from audit.methods.network.compiler import ONE, ZERO, kernel, reduction
from audit.methods.network.layout import Floats

_EPSILON = np.float32(1e-5)


@reduction
def measure(sums: Floats, live: Floats, count: np.float32) -> tuple[np.float32, np.float32]:
    """The mean and 1/SD, in two passes: one would lose a small variance beside a large mean."""
    mean = squares = ZERO
    for i in range(len(sums)):
        mean += live[i] * sums[i]
    mean /= count
    for i in range(len(sums)):
        deviation = sums[i] - mean
        squares += live[i] * deviation * deviation
    return mean, ONE / np.sqrt(squares / count + _EPSILON)


@kernel
def rescale(sums: Floats, gain: np.float32, shift: np.float32, out: Floats) -> None:
    for i in range(len(sums)):
        out[i] = gain * sums[i] + shift


@reduction
def total(deltas: Floats) -> np.float32:
    result = ZERO
    for i in range(len(deltas)):
        result += deltas[i]
    return result


@kernel
def normalise_backward(
    sums: Floats,
    live: Floats,
    count: np.float32,
    moments: Floats,
    scale: np.float32,
    deltas: Floats,
) -> tuple[np.float32, np.float32]:
    """Carry `deltas` back to the sums, and return the gradients of the scale and the shift."""
    mean, precision = moments[0], moments[1]
    by_scale, by_shift = precision * _centred_dot(sums, mean, deltas), total(deltas)
    gain, slope, offset = scale * precision, precision * by_scale / count, by_shift / count
    for i in range(len(sums)):
        deltas[i] = live[i] * gain * (deltas[i] - offset - slope * (sums[i] - mean))
    return by_scale, by_shift


@reduction
def _centred_dot(sums: Floats, mean: np.float32, deltas: Floats) -> np.float32:
    result = ZERO
    for i in range(len(sums)):
        result += (sums[i] - mean) * deltas[i]
    return result
