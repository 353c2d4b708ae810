"""How a network lies in memory, as plain arrays that compiled code can take.

A layer's values are laid out as (unit, cell, row). With the batch's rows innermost, every loop runs
over whole SIMD vectors however few units there are. A dense layer is a convolution over one cell.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]

BLOCK = 32  # a batch is padded to a multiple of this many rows
OUTSIDE = -1  # a tap of the kernel that falls off the image


class Curve(IntEnum):
    """A family of activation functions with two constants, a and b."""

    RECTIFIER = 0  # x if x > 0, else a·x
    EXPONENTIAL = 1  # b·x if x > 0, else a·(eˣ − 1)
    LOGISTIC = 2  # a / (1 + exp(−a·x)) − b


class Optimizer(IntEnum):
    ADAGRAD = 0
    ADAM = 1
    RMSPROP = 2
    SGD = 3


ACTIVATIONS = {
    "relu": (Curve.RECTIFIER, 0.0, 0.0),
    "leaky_relu": (Curve.RECTIFIER, 0.01, 0.0),
    "elu": (Curve.EXPONENTIAL, 1.0, 1.0),
    "selu": (Curve.EXPONENTIAL, 1.75809934, 1.05070099),  # λα and λ of Klambauer et al. (2017)
    "sigmoid": (Curve.LOGISTIC, 1.0, 0.0),
    "tanh": (Curve.LOGISTIC, 2.0, 1.0),
}
_IDENTITY = (Curve.RECTIFIER, 1.0, 0.0)

# `weights`, `scales` and `shifts` say where those start among the parameters. The weights are laid
# out as (tap, unit, input). Only a convolution has scales; a dense layer's shifts are its biases.
LAYER = np.dtype(
    [
        ("convolves", np.bool_),
        ("inputs", np.int64),
        ("units", np.int64),
        ("cells", np.int64),
        ("weights", np.int64),
        ("scales", np.int64),
        ("shifts", np.int64),
        ("curve", np.int64),
        ("a", np.float32),
        ("b", np.float32),
    ],
    align=True,
)


class Network(NamedTuple):
    layers: NDArray[np.void]
    parameters: Floats
    moments: Floats  # (layer, unit, 2): the mean and 1/SD that batch normalisation last measured
    sources: Indices  # (cell, tap): the cell that the tap reads
    targets: Indices  # (cell, tap): the cell that reads this one through the tap
    one_cell: Indices  # both of those for a dense layer


class Batch(NamedTuple):
    """Scratch space. Line i of each table is the input of layer i, and the last is the logits."""

    width: int  # rows, with padding
    live: Floats  # (cell, row): 1 for a real row, 0 for padding
    sums: Floats  # weighted sums
    values: Floats  # the sums once normalised, shifted and activated
    deltas: Floats  # the gradient of the loss


class Schedule(NamedTuple):
    optimizer: int
    learning_rate: float
    dropout: float
    batch_size: int
    orders: Indices  # (epoch, position): the row to visit
    seed: int  # of the dropout masks


def new_network(
    shape: tuple[int, int],
    kernel_size: int,
    convolutions: Sequence[tuple[int, str]],
    dense: Sequence[tuple[int, str]],
    classes: int,
    rng: np.random.Generator,
) -> Network:
    """An untrained network; each hidden layer is given as (units, activation)."""
    sources, targets = _wiring(shape, kernel_size)
    hidden = [(units, ACTIVATIONS[name]) for units, name in (*convolutions, *dense)]
    layers = []
    parameters = np.empty(0)
    size = len(sources)
    for depth, (units, activation) in enumerate([*hidden, (classes, _IDENTITY)]):
        convolves = depth < len(convolutions)
        cells, taps = sources.shape if convolves else (1, 1)
        inputs = size // cells
        limit = np.sqrt(6 / (taps * (inputs + units)))  # Glorot and Bengio (2010)
        weights = rng.uniform(-limit, limit, taps * units * inputs)
        scales = np.ones(units if convolves else 0)
        starts = np.cumsum([len(parameters), len(weights), len(scales)])
        layers.append((convolves, inputs, units, cells, *starts, *activation))
        parameters = np.concatenate([parameters, weights, scales, np.zeros(units)])
        size = units * cells
    table = np.array(layers, LAYER)
    moments = np.zeros((len(table), table["units"].max(), 2), np.float32)
    one_cell = np.zeros((1, 1), np.int64)
    return Network(table, parameters.astype(np.float32), moments, sources, targets, one_cell)


def new_batch(network: Network, rows: int) -> Batch:
    """Scratch space for up to `rows` rows at a time."""
    width = rows + -rows % BLOCK
    layers, cells = network.layers, len(network.sources)
    size = width * max(cells, int((layers["units"] * layers["cells"]).max()))
    sums, values, deltas = _aligned_zeros(3 * (len(layers) + 1) * size).reshape(3, -1, size)
    return Batch(width, _aligned_zeros(cells * width), sums, values, deltas)


def _wiring(shape: tuple[int, int], kernel_size: int) -> tuple[Indices, Indices]:
    """The sources and targets of a convolution whose zero padding keeps the image's shape."""
    cells = np.arange(shape[0] * shape[1], dtype=np.int64).reshape(shape)
    padded = np.pad(cells, ((kernel_size - 1) // 2, kernel_size // 2), constant_values=OUTSIDE)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (kernel_size, kernel_size))
    sources = windows.copy().reshape(cells.size, -1)
    targets = np.full_like(sources, OUTSIDE)
    cell, tap = np.nonzero(sources != OUTSIDE)
    targets[sources[cell, tap], tap] = cell
    return sources, targets


def _aligned_zeros(size: int) -> Floats:
    """Zeros that start on a 64-byte cache line, so that no vector straddles two lines."""
    spare = np.zeros(size + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][:size]
