"""Forward and backward passes over a batch, and the training loop around them."""

import numpy as np
from numpy.typing import NDArray

from audit.methods.network.activations import activate, activate_backward, drop
from audit.methods.network.compiler import ONE, ZERO, flush, kernel
from audit.methods.network.layout import Batch, Floats, Indices, Network, Schedule
from audit.methods.network.normalisation import measure, normalise_backward, rescale, total
from audit.methods.network.optimizers import update
from audit.methods.network.products import convolve, correlate


def train(
    network: Network, batch: Batch, images: Floats, labels: Indices, schedule: Schedule
) -> NDArray[np.float64]:
    """Train in place and return each epoch's mean loss. Stops at a loss that is not finite."""
    losses = np.zeros(len(schedule.orders))
    gradient = np.zeros_like(network.parameters)
    state = np.zeros((2, len(gradient)), np.float32)
    epochs = _descend(network, batch, images, labels, schedule, gradient, state, losses)
    return losses[:epochs]


@kernel
def _descend(
    network: Network,
    batch: Batch,
    images: Floats,
    labels: Indices,
    schedule: Schedule,
    gradient: Floats,
    state: Floats,
    losses: NDArray[np.float64],
) -> int:
    step = 0
    for epoch in range(len(losses)):
        order = schedule.orders[epoch]
        for start in range(0, len(order), schedule.batch_size):
            step += 1
            rows = order[start : start + schedule.batch_size]
            key = schedule.seed + step * len(network.layers)
            forward(network, batch, images, rows, np.bool_(True), schedule.dropout, key)
            losses[epoch] += _cross_entropy(network, batch, labels, rows) / len(order)
            _backward(network, batch, len(rows), schedule.dropout, key, gradient)
            update(
                schedule.optimizer,
                schedule.learning_rate,
                step,
                network.parameters,
                gradient,
                state,
            )
        if not np.isfinite(losses[epoch]):
            return epoch + 1
    return len(losses)


@kernel
def forward(
    network: Network,
    batch: Batch,
    images: Floats,
    rows: Indices,
    measuring: bool | np.bool_,
    dropout: float,
    key: int,
) -> None:
    """Fill `batch.values`. If `measuring`, the rows' own moments replace the network's."""
    _load(batch, images, rows)
    parameters, width = network.parameters, batch.width
    for depth in range(len(network.layers)):
        layer, moments = network.layers[depth], network.moments[depth]
        inputs, units, line = layer.inputs, layer.units, layer.cells * width
        x, sums, values = batch.values[depth], batch.sums[depth + 1], batch.values[depth + 1]
        if dropout > 0 and depth > 0 and not layer.convolves:
            drop(x[: inputs * width], dropout, key + depth)
        wiring = network.sources if layer.convolves else network.one_cell
        strides = (inputs, np.int64(1))
        convolve(parameters[layer.weights :], strides, wiring, x, sums, inputs, units, width)
        for unit in range(units):
            own = slice(unit * line, (unit + 1) * line)
            gain, shift = ONE, parameters[layer.shifts + unit]
            if layer.convolves:
                if measuring:
                    count = np.float32(layer.cells * len(rows))
                    moments[unit, 0], moments[unit, 1] = measure(sums[own], batch.live, count)
                gain = parameters[layer.scales + unit] * moments[unit, 1]
                shift -= gain * moments[unit, 0]
            rescale(sums[own], gain, shift, values[own])
        activate(layer, values[: units * line])


@kernel
def _backward(
    network: Network, batch: Batch, rows: int, dropout: float, key: int, gradient: Floats
) -> None:
    """Fill `gradient`, given the deltas of the logits."""
    parameters, width, kept = network.parameters, batch.width, ONE
    for depth in range(len(network.layers) - 1, -1, -1):
        layer, moments = network.layers[depth], network.moments[depth]
        inputs, units, line = layer.inputs, layer.units, layer.cells * width
        sums, deltas, below = batch.sums[depth + 1], batch.deltas[depth + 1], batch.deltas[depth]
        activate_backward(layer, batch.values[depth + 1][: units * line], kept, deltas)
        for unit in range(units):
            own = slice(unit * line, (unit + 1) * line)
            scale, shift = layer.scales + unit, layer.shifts + unit
            if layer.convolves:
                count = np.float32(layer.cells * rows)
                gradient[scale], gradient[shift] = normalise_backward(
                    sums[own], batch.live, count, moments[unit], parameters[scale], deltas[own]
                )
            else:
                gradient[shift] = total(deltas[own], batch.live)
        wiring = network.sources if layer.convolves else network.one_cell
        x = batch.values[depth]
        correlate(deltas, wiring, x, gradient[layer.weights :], inputs, units, width)
        if depth == 0:
            return
        wiring = network.targets if layer.convolves else network.one_cell
        strides = (np.int64(1), inputs)
        convolve(parameters[layer.weights :], strides, wiring, deltas, below, units, inputs, width)
        kept = ONE
        if dropout > 0 and not layer.convolves:
            drop(below[: inputs * width], dropout, key + depth)
            kept = np.float32(1 - dropout)


@kernel
def _load(batch: Batch, images: Floats, rows: Indices) -> None:
    for cell in range(images.shape[1]):
        for row in range(batch.width):
            at, real = cell * batch.width + row, row < len(rows)
            batch.values[0, at] = images[rows[row], cell] if real else ZERO
            batch.live[at] = ONE if real else ZERO


@kernel
def _cross_entropy(network: Network, batch: Batch, labels: Indices, rows: Indices) -> float:
    """The rows' summed softmax loss. Sets the logits' deltas to the gradient of its mean."""
    classes, width = network.layers[-1].units, batch.width
    loss = 0.0
    for row in range(width):
        logits, deltas = batch.values[-1][row::width], batch.deltas[-1][row::width]
        if row >= len(rows):
            for c in range(classes):
                deltas[c] = ZERO
            continue
        label, top, mass = labels[rows[row]], logits[0], ZERO
        for c in range(classes):
            top = max(top, logits[c])
        for c in range(classes):
            # Maths libraries differ in the last bit, which rounding from float64 hides.
            deltas[c] = flush(np.float32(np.exp(np.float64(logits[c] - top))))
            mass += deltas[c]
        for c in range(classes):
            deltas[c] = (deltas[c] / mass - (ONE if c == label else ZERO)) / len(rows)
        loss += np.log(mass) + (top - logits[label])
    return loss
