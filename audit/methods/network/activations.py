"""What is done to each value on its own: activation functions and dropout."""

from typing import Any

import numpy as np

from audit.methods.network.compiler import ONE, ZERO, entry, flush, kernel
from audit.methods.network.layout import Curve, Floats

_SATURATED = np.float32(20)  # every activation is flat beyond this, to float32's precision
_LOG2_E = np.float32(np.log2(np.e))
# Chebyshev interpolation of 2^f on [−½, ½], within 3e-7. The constant term is 1 to that precision.
_, _C1, _C2, _C3, _C4, _C5 = (
    np.polynomial.Chebyshev.interpolate(np.exp2, 5, domain=(-0.5, 0.5))
    .convert(kind=np.polynomial.Polynomial)
    .coef.astype(np.float32)
)


@entry
def activate(layer: Any, values: Floats) -> None:
    """Apply the layer's activation in place."""
    a, b = layer.a, layer.b
    if layer.curve == Curve.RECTIFIER:
        for i in range(len(values)):
            # As a sum, because a choice that may keep x compiles to a slow masked store.
            values[i] = max(values[i], ZERO) + a * min(values[i], ZERO)
    elif layer.curve == Curve.EXPONENTIAL:
        for i in range(len(values)):
            x = values[i]
            values[i] = a * (_exp(x) - ONE) if x <= ZERO else b * x
    else:
        for i in range(len(values)):
            values[i] = a / (ONE + _exp(-a * values[i])) - b


@kernel
def activate_backward(layer: Any, values: Floats, kept: np.float32, deltas: Floats) -> None:
    """Multiply `deltas` by the activation's slope, which follows from its output.

    Dropout divided the outputs by `kept`, the share that it keeps.
    """
    a, b = layer.a, layer.b
    if layer.curve == Curve.RECTIFIER:
        for i in range(len(values)):
            deltas[i] = flush(deltas[i] * (ONE if values[i] > ZERO else a))
    elif layer.curve == Curve.EXPONENTIAL:
        for i in range(len(values)):
            y = values[i] * kept
            deltas[i] = flush(deltas[i] * (b if y > ZERO else y + a))
    else:
        for i in range(len(values)):
            y = values[i] * kept + b
            deltas[i] = flush(deltas[i] * y * (a - y))


@entry
def drop(values: Floats, rate: float, key: int) -> None:
    """Zero a share `rate` of the values and scale up the rest. Equal keys give equal masks."""
    threshold, gain = np.uint32(rate * 2.0**32), np.float32(1 / (1 - rate))
    start = _scramble(np.uint32(key))
    for i in range(len(values)):
        values[i] *= ZERO if _scramble(np.uint32(start + i)) < threshold else gain


@kernel
def _exp(x: np.float32) -> np.float32:
    """eˣ = 2ⁿ·2ᶠ. Unlike a call to the C library, this vectorises."""
    power = min(max(x, -_SATURATED), _SATURATED) * _LOG2_E
    n = np.rint(power)
    f = power - n
    whole = np.int32((np.int32(n) + 127) << 23).view(np.float32)
    return np.float32(whole * (ONE + f * (_C1 + f * (_C2 + f * (_C3 + f * (_C4 + f * _C5))))))


@kernel
def _scramble(x: np.uint32) -> np.uint32:
    """MurmurHash3's finaliser: random bits from a counter, with no state to carry along a loop."""
    x = np.uint32((x ^ (x >> 16)) * 0x85EBCA6B)
    x = np.uint32((x ^ (x >> 13)) * 0xC2B2AE35)
    return np.uint32(x ^ (x >> 16))
