"""One step of each optimiser, over the flat vector of all parameters."""

import numpy as np

from audit.methods.network.compiler import ONE, flush, kernel
from audit.methods.network.layout import Floats, Optimizer

_EPSILON = np.float32(1e-8)
_RMSPROP_DECAY = 0.9
_ADAM_DECAYS = (0.9, 0.999)
_LEAST_SQUARE = np.float32(1e-30)  # keeps a decaying square normal; its root is far below epsilon


@kernel
def update(
    optimizer: int, rate: float, step: int, parameters: Floats, gradient: Floats, state: Floats
) -> None:
    """Take step number `step`, from 1. `state` has two lines like `parameters`, zero at first."""
    if optimizer == Optimizer.SGD:
        _descend(parameters, gradient, np.float32(rate))
    elif optimizer == Optimizer.ADAGRAD:
        _adapt(parameters, gradient, state[1], rate, 1.0, 1.0)
    elif optimizer == Optimizer.RMSPROP:
        _adapt(parameters, gradient, state[1], rate, _RMSPROP_DECAY, 1 - _RMSPROP_DECAY)
    else:
        _adam(parameters, gradient, state[0], state[1], rate, float(step))


@kernel
def _descend(parameters: Floats, gradient: Floats, rate: np.float32) -> None:
    for i in range(len(parameters)):
        parameters[i] -= rate * gradient[i]


@kernel
def _adapt(
    parameters: Floats, gradient: Floats, squares: Floats, rate: float, old: float, new: float
) -> None:
    """Divide by the root of past squared gradients: their sum (Adagrad) or mean (RMSprop)."""
    for i in range(len(parameters)):
        g = flush(gradient[i])
        square = max(np.float32(old) * squares[i] + np.float32(new) * g * g, _LEAST_SQUARE)
        squares[i] = square
        parameters[i] -= np.float32(rate) * g / (np.sqrt(square) + _EPSILON)


@kernel
def _adam(
    parameters: Floats, gradient: Floats, means: Floats, squares: Floats, rate: float, step: float
) -> None:
    """Algorithm 1 of Kingma and Ba (2015)."""
    first, second = _ADAM_DECAYS
    size = np.float32(rate / (1 - first**step))
    unbias = ONE / np.float32(1 - second**step)
    for i in range(len(parameters)):
        g = flush(gradient[i])
        mean = flush(np.float32(first) * means[i] + np.float32(1 - first) * g)
        square = np.float32(second) * squares[i] + np.float32(1 - second) * g * g
        means[i], squares[i] = mean, max(square, _LEAST_SQUARE)
        parameters[i] -= size * mean / (np.sqrt(unbias * square) + _EPSILON)
