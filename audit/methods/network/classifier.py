"""The convolutional network as a scikit-learn classifier and feature extractor."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions

from audit.errors import InputError
from audit.methods.network.base import NetworkClassifier
from audit.methods.network.layout import (
    ACTIVATIONS,
    Descent,
    Floats,
    Indices,
    Layer,
    Network,
    Optimizer,
    draw_weights,
    new_network,
)
from audit.methods.network.training import Training

_OPTIMIZERS = {
    "adagrad": Descent(Optimizer.ADAGRAD.value, 0.01, epsilon=1e-8),
    "adam": Descent(Optimizer.ADAM.value, 0.001, momentum=0.9, decay=0.999, epsilon=1e-8),
    "rmsprop": Descent(Optimizer.RMSPROP.value, 0.001, decay=0.9, epsilon=1e-8),
    "sgd": Descent(Optimizer.SGD.value, 0.01),
}
_NORMALISATION_EPSILON = 1e-5


class Plan(NamedTuple):
    """Holds every random choice of a fit."""

    network: Network
    descent: Descent
    orders: Indices  # (epoch, position): the row to visit


class ConvNetClassifier(ClassNamePrefixFeaturesOutMixin, TransformerMixin, NetworkClassifier):
    """A small convolutional network that reads each row as a one-channel image.

    Up to two convolutions, each with batch normalisation, lead to up to two dense layers and a
    softmax, trained on the cross-entropy in float32. Put a scaler before it.

    Parameters
    ----------
    shape : [height, width] or None
        The features fill the image row by row, and cells left over are zero. None takes the
        smallest near-square that holds them.
    filters_1, filters_2, dense_1, dense_2 : int
        The size of each layer; 0 leaves it out.
    kernel_size : int
        The side of the square kernel. Zero padding keeps the image's shape.
    conv_activation, dense_activation : relu, leaky_relu, elu, selu, tanh or sigmoid
    optimizer : adagrad, adam, rmsprop or sgd
    learning_rate : float or None
        None is 0.001 for Adam and RMSprop, and 0.01 for Adagrad and SGD.
    dropout : float
        The share of hidden values that training zeroes on their way into a dense layer or the
        softmax.
    batch_size, epochs : int
        The rows are shuffled for each epoch, whose last batch may be short.
    extract : hidden or outputs
        What `transform` gives: the last hidden layer (the image, if there is none) or the class
        probabilities.
    random_state : int, RandomState or None
        Decides the first weights, the order of the rows and the dropout masks.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns
    shape_ : the image's height and width
    loss_curve_ : the mean training loss of each epoch
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "shape": [list, tuple, None],
        "filters_1": [Interval(Integral, 0, None, closed="left")],
        "filters_2": [Interval(Integral, 0, None, closed="left")],
        "kernel_size": [Interval(Integral, 1, None, closed="left")],
        "dense_1": [Interval(Integral, 0, None, closed="left")],
        "dense_2": [Interval(Integral, 0, None, closed="left")],
        "conv_activation": [StrOptions(set(ACTIVATIONS))],
        "dense_activation": [StrOptions(set(ACTIVATIONS))],
        "optimizer": [StrOptions(set(_OPTIMIZERS))],
        "learning_rate": [Interval(Real, 0, None, closed="neither"), None],
        "dropout": [Interval(Real, 0, 1, closed="left")],
        "batch_size": [Interval(Integral, 1, None, closed="left")],
        "epochs": [Interval(Integral, 1, None, closed="left")],
        "extract": [StrOptions({"hidden", "outputs"})],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        *,
        shape: Sequence[int] | None = None,
        filters_1: int = 16,
        filters_2: int = 16,
        kernel_size: int = 3,
        dense_1: int = 32,
        dense_2: int = 0,
        conv_activation: str = "relu",
        dense_activation: str = "relu",
        optimizer: str = "adam",
        learning_rate: float | None = None,
        dropout: float = 0.0,
        batch_size: int = 32,
        epochs: int = 50,
        extract: str = "hidden",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.shape = shape
        self.filters_1 = filters_1
        self.filters_2 = filters_2
        self.kernel_size = kernel_size
        self.dense_1 = dense_1
        self.dense_2 = dense_2
        self.conv_activation = conv_activation
        self.dense_activation = dense_activation
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.dropout = dropout
        self.batch_size = batch_size
        self.epochs = epochs
        self.extract = extract
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = self._start_fit(X, y)
        self.shape_ = _image_shape(self.shape, table.shape[1])
        network, descent, orders = self._plan(len(table), self.shape_, len(self.classes_))
        training = Training(network, descent, self._images(table), labels)
        for order in orders:
            if not math.isfinite(training.learn(order)):
                break
        training.finish(orders[0], "ConvNetClassifier")
        self.network_, self.loss_curve_ = network, training.losses
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """The learned features that `extract` names."""
        return self._values(X, hidden=True) if self.extract == "hidden" else self.predict_proba(X)

    @property
    def _n_features_out(self) -> int:
        return int(self.network_.layers[-1]["inputs" if self.extract == "hidden" else "units"])

    def _plan(self, rows: int, shape: tuple[int, int], classes: int) -> Plan:
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        rng = np.random.default_rng(seed)
        network = new_network(shape, self._layers(classes), self.kernel_size)
        draw_weights(network, rng)
        usual = _OPTIMIZERS[self.optimizer]
        descent = usual._replace(
            learning_rate=float(self.learning_rate or usual.learning_rate),
            batch_size=int(min(self.batch_size, rows)),
            seed=seed,
        )
        orders = rng.permuted(np.tile(np.arange(rows), (self.epochs, 1)), axis=1)
        return Plan(network, descent, orders)

    def _layers(self, classes: int) -> list[Layer]:
        conv, dense = ACTIVATIONS[self.conv_activation], ACTIVATIONS[self.dense_activation]
        layers = [
            Layer(units, conv, convolves=True, epsilon=_NORMALISATION_EPSILON)
            for units in filter(None, (self.filters_1, self.filters_2))
        ]
        for units in filter(None, (self.dense_1, self.dense_2)):
            layers.append(Layer(units, dense, dropout=self.dropout if layers else 0))
        return [*layers, Layer(classes, dropout=self.dropout if layers else 0)]

    def _images(self, table: Floats) -> Floats:
        images = np.zeros((len(table), math.prod(self.shape_)), np.float32)
        images[:, : table.shape[1]] = table
        return images


def _image_shape(shape: Sequence[int] | None, features: int) -> tuple[int, int]:
    if shape is None:
        width = math.ceil(math.sqrt(features))
        return math.ceil(features / width), width
    if len(shape) != 2 or not all(isinstance(side, Integral) and side > 0 for side in shape):
        raise InputError(
            f"ConvNetClassifier: shape is {shape!r}. Give a height and a width as positive whole "
            "numbers, such as [3, 4]."
        )
    height, width = map(int, shape)
    if features > height * width:
        raise InputError(
            f"ConvNetClassifier: {features} features don't fit the {height * width} cells of shape "
            f"[{height}, {width}]. Select fewer features, enlarge shape or leave it out."
        )
    return height, width
