"""One step of each optimiser, over the flat vector of all parameters."""

import numpy as np

from audit.methods.network.compiler import ONE, entry, flush, kernel
from audit.methods.network.layout import Descent, Floats, Optimizer

_LEAST_SQUARE = np.float32(1e-30)  # keeps a decaying square normal; its root is far below epsilon


@entry
def update(
    descent: Descent, step: int, parameters: Floats, gradient: Floats, state: Floats
) -> None:
    """Take step number `step`, from 1. `state` has two lines like `parameters`: means, squares."""
    if descent.optimizer == Optimizer.SGD:
        _descend(descent, parameters, gradient, state[0])
    elif descent.optimizer == Optimizer.ADAGRAD:
        _adapt(descent, parameters, gradient, state[1], 1.0, 1.0)
    elif descent.optimizer == Optimizer.RMSPROP:
        _adapt(descent, parameters, gradient, state[1], descent.decay, 1 - descent.decay)
    else:
        _adam(descent, parameters, gradient, state[0], state[1], float(step))


@kernel
def _descend(descent: Descent, parameters: Floats, gradient: Floats, velocities: Floats) -> None:
    rate, momentum = np.float32(descent.learning_rate), np.float32(descent.momentum)
    for i in range(len(parameters)):
        push = rate * gradient[i]
        velocity = momentum * velocities[i] - push
        velocities[i] = flush(velocity)
        parameters[i] += momentum * velocity - push if descent.nesterov else velocity


@kernel
def _adapt(
    descent: Descent, parameters: Floats, gradient: Floats, squares: Floats, old: float, new: float
) -> None:
    """Divide by the root of past squared gradients: their sum (Adagrad) or mean (RMSprop)."""
    rate = np.float32(descent.learning_rate)
    under_root, epsilon = np.float32(descent.under_root), np.float32(descent.epsilon)
    for i in range(len(parameters)):
        g = flush(gradient[i])
        square = max(np.float32(old) * squares[i] + np.float32(new) * g * g, _LEAST_SQUARE)
        squares[i] = square
        parameters[i] -= rate * g / (np.sqrt(square + under_root) + epsilon)


@kernel
def _adam(
    descent: Descent,
    parameters: Floats,
    gradient: Floats,
    means: Floats,
    squares: Floats,
    step: float,
) -> None:
    """Algorithm 1 of Kingma and Ba (2015), or with `biased_epsilon` the form in their section 2."""
    first, second = descent.momentum, descent.decay
    size = np.float32(descent.learning_rate / (1 - first**step))
    unbias = ONE / np.float32(1 - second**step)
    epsilon = np.float32(descent.epsilon) * (np.sqrt(unbias) if descent.biased_epsilon else ONE)
    for i in range(len(parameters)):
        g = flush(gradient[i])
        mean = flush(np.float32(first) * means[i] + np.float32(1 - first) * g)
        square = np.float32(second) * squares[i] + np.float32(1 - second) * g * g
        means[i], squares[i] = mean, max(square, _LEAST_SQUARE)
        parameters[i] -= size * mean / (np.sqrt(unbias * square) + epsilon)
