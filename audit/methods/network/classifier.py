"""The network as a scikit-learn classifier and feature extractor."""

import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from audit.errors import InputError
from audit.methods.network.layout import (
    ACTIVATIONS,
    Floats,
    Network,
    Optimizer,
    Schedule,
    new_batch,
    new_network,
)

_LEARNING_RATES = {"adagrad": 0.01, "adam": 0.001, "rmsprop": 0.001, "sgd": 0.01}
_MOMENT_ROWS = 4096  # bounds the memory, and leaves a standard error under 2% of an SD
_PREDICTION_ROWS = 32  # few enough to stay in the processor's cache


class ConvNetClassifier(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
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
        "optimizer": [StrOptions(set(_LEARNING_RATES))],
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
        from audit.methods.network.passes import forward, train

        self._validate_params()
        self.__dict__.pop("network_", None)  # a refit that fails must not leave the old network
        table, y = validate_data(self, X, y, dtype=np.float32)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.shape_ = _image_shape(self.shape, table.shape[1])
        images = self._images(table)
        network, schedule = self._prepare(len(images), self.shape_, len(self.classes_))
        losses = train(network, new_batch(network, schedule.batch_size), images, labels, schedule)

        # Running averages lag behind the weights, badly so after few epochs. Measuring the
        # training rows as one batch gives prediction the moments of the final weights.
        rows = schedule.orders[0, :_MOMENT_ROWS]
        batch = new_batch(network, len(rows))
        forward(network, batch, images, rows, True, 0.0, 0)
        if not all(np.isfinite(a).all() for a in (losses, network.parameters, batch.values[-1])):
            raise InputError(
                f"ConvNetClassifier: training diverged by epoch {len(losses)} ({self.optimizer}, "
                f"learning_rate {schedule.learning_rate:g}). Lower learning_rate, or scale the "
                "features first."
            )
        self.network_, self.loss_curve_ = network, losses.tolist()
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(softmax(self._values(X, hidden=False), axis=1))

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """The learned features that `extract` names."""
        return self._values(X, hidden=True) if self.extract == "hidden" else self.predict_proba(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    @property
    def _n_features_out(self) -> int:
        return int(self.network_.layers[-1]["inputs" if self.extract == "hidden" else "units"])

    def _prepare(self, rows: int, shape: tuple[int, int], classes: int) -> tuple[Network, Schedule]:
        """The untrained network and its schedule, which hold every random choice of a fit."""
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        rng = np.random.default_rng(seed)
        network = new_network(
            shape,
            self.kernel_size,
            [(units, self.conv_activation) for units in (self.filters_1, self.filters_2) if units],
            [(units, self.dense_activation) for units in (self.dense_1, self.dense_2) if units],
            classes,
            rng,
        )
        return network, Schedule(
            optimizer=Optimizer[self.optimizer.upper()].value,
            learning_rate=float(self.learning_rate or _LEARNING_RATES[self.optimizer]),
            dropout=float(self.dropout),
            batch_size=int(min(self.batch_size, rows)),
            orders=rng.permuted(np.tile(np.arange(rows), (self.epochs, 1)), axis=1),
            seed=seed,
        )

    def _images(self, table: Floats) -> Floats:
        images = np.zeros((len(table), math.prod(self.shape_)), np.float32)
        images[:, : table.shape[1]] = table
        return images

    def _values(self, X: ArrayLike, *, hidden: bool) -> NDArray[np.float64]:
        """The last layer's inputs if `hidden`, else its logits."""
        from audit.methods.network.passes import forward

        check_is_fitted(self)
        images = self._images(validate_data(self, X, dtype=np.float32, reset=False))
        network = Network._make(map(np.array, self.network_))  # copied: a memory map is read-only
        line, size = (-2, "inputs") if hidden else (-1, "units")
        values = np.empty((len(images), network.layers[-1][size]))
        batch = new_batch(network, _PREDICTION_ROWS)
        by_row = batch.values[line].reshape(-1, batch.width).T
        for start in range(0, len(images), _PREDICTION_ROWS):
            rows = np.arange(start, min(start + _PREDICTION_ROWS, len(images)))
            forward(network, batch, images, rows, False, 0.0, 0)
            values[rows] = by_row[: len(rows), : values.shape[1]]
        if not np.isfinite(values).all():
            raise InputError(
                "ConvNetClassifier: these rows overflow the network. Scale the features first."
            )
        return values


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
