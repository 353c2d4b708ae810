"""The compiled kernels against a plain float64 network and the optimisers' formulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, log_softmax, softmax

from audit.methods.network import ConvNetClassifier
from audit.methods.network.activations import activate, drop
from audit.methods.network.classifier import _OPTIMIZERS
from audit.methods.network.layout import BLOCK
from audit.methods.network.optimizers import update
from audit.methods.network.training import Training

FUNCTIONS = {
    "relu": lambda x: np.maximum(x, 0),
    "leaky_relu": lambda x: np.where(x > 0, x, 0.01 * x),
    "elu": lambda x: np.where(x > 0, x, np.expm1(x)),
    "selu": lambda x: 1.0507009874 * np.where(x > 0, x, 1.6732632424 * np.expm1(x)),
    "sigmoid": expit,
    "tanh": np.tanh,
}
SMALL = {"shape": (3, 4), "filters_1": 5, "filters_2": 2, "dense_1": 7, "dense_2": 3}


def convolution(x, weights, side):
    """x is (row, input, height, width) and weights is (tap, unit, input)."""
    edge = ((side - 1) // 2, side // 2)
    padded = np.pad(x, [(0, 0), (0, 0), edge, edge])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), axis=(2, 3))
    return np.einsum("rihwab,abui->ruhw", windows, weights.reshape(side, side, *weights.shape[1:]))


def reference(model, layers, parameters, table, masks=None):
    """The last hidden layer and the logits, normalised by the table's own moments."""
    x = table.astype(float).reshape(len(table), 1, *model.shape)
    for depth, layer in enumerate(layers):
        units, inputs = layer["units"], layer["inputs"]
        weights = parameters[layer["weights"] : layer["scales"]].reshape(-1, units, inputs)
        scales = parameters[layer["scales"] : layer["shifts"]]
        shifts = parameters[layer["shifts"] :][:units]
        if layer["convolves"]:
            x = convolution(x, weights, model.kernel_size)
            x -= x.mean((0, 2, 3), keepdims=True)
            x /= np.sqrt(x.var((0, 2, 3), keepdims=True) + 1e-5)
            x = FUNCTIONS[model.conv_activation](x * scales[:, None, None] + shifts[:, None, None])
        else:
            hidden = x.reshape(len(x), -1) * (masks[depth] if masks and depth else 1)
            logits = hidden @ weights[0].T + shifts
            x = FUNCTIONS[model.dense_activation](logits)
    return hidden, logits


def first_masks(layers, seed, rows):
    masks = [np.ones((layer["inputs"], rows + -rows % BLOCK), np.float32) for layer in layers]
    for depth, mask in enumerate(masks):
        drop(mask.ravel(), layers[depth]["dropout"], seed + len(layers) + depth)
    return [mask[:, :rows].T for mask in masks]


def check_gradient(rows=11, classes=3, **settings):
    """One step of SGD at rate 1 subtracts the gradient; compare it with central differences."""
    model = ConvNetClassifier(
        optimizer="sgd", learning_rate=1, epochs=1, batch_size=rows, random_state=0
    ).set_params(**SMALL | settings)
    rng = np.random.default_rng(1)
    table = rng.normal(size=(rows, np.prod(model.shape))).astype(np.float32)
    labels = rng.integers(classes, size=rows)
    network, descent, (order,) = model._plan(rows, model.shape, classes)
    network.parameters[:] += rng.normal(0, 0.1, len(network.parameters))
    start = network.parameters.astype(float)
    masks = first_masks(network.layers, descent.seed, rows)

    def loss(parameters):
        _, logits = reference(model, network.layers, parameters, table[order], masks)
        return -log_softmax(logits, axis=1)[np.arange(rows), labels[order]].mean()

    found = Training(network, descent, table, labels).learn(order)

    numerical = [(loss(start + h) - loss(start - h)) / 2e-6 for h in 1e-6 * np.eye(len(start))]
    assert_allclose(found, loss(start), rtol=1e-5)
    assert_allclose(start - network.parameters, numerical, rtol=1e-3, atol=2e-6)


@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_gradient_is_the_numerical_one_for_each_activation(name, dropout):
    check_gradient(conv_activation=name, dense_activation=name, dropout=dropout)


@pytest.mark.parametrize(
    "settings",
    [
        {"rows": 32, "classes": 2, "filters_2": 1},
        {"rows": 37, "filters_1": 2, "filters_2": 4},
        {"rows": 1},
        {"kernel_size": 1},
        {"kernel_size": 2},
        {"kernel_size": 5, "shape": (1, 2), "filters_2": 2},
        {"filters_1": 0},
        {"dense_1": 0, "dense_2": 0, "dropout": 0.5},
        {"filters_1": 0, "filters_2": 0, "dropout": 0.5},
        {"filters_1": 0, "filters_2": 0, "dense_1": 0, "dense_2": 0},
    ],
    ids=str,
)
def test_the_gradient_is_the_numerical_one_for_each_architecture(settings):
    check_gradient(conv_activation="selu", dense_activation="tanh", **settings)


@pytest.mark.parametrize("epochs", [1, 10])
def test_prediction_normalises_by_the_training_rows_under_the_final_weights(epochs):
    rng = np.random.default_rng(0)
    table, labels = rng.normal(5, 3, (75, 12)), rng.integers(3, size=75)
    model = ConvNetClassifier(**SMALL, dropout=0.2, epochs=epochs, random_state=0)
    network = model.fit(table, labels).network_

    hidden, logits = reference(model, network.layers, network.parameters, table)

    assert_allclose(model.transform(table), hidden, atol=1e-4)
    assert_allclose(model.predict_proba(table), softmax(logits, axis=1), atol=1e-4)


def test_a_short_last_batch_keeps_nothing_of_the_batch_before():
    rng = np.random.default_rng(0)
    table, labels = rng.normal(size=(25, 12)).astype(np.float32), rng.integers(2, size=25)
    model = ConvNetClassifier(**SMALL, optimizer="sgd", batch_size=20, epochs=1, random_state=0)
    network, descent, (order,) = model._plan(25, model.shape, 2)
    first, last = (
        Training(network, descent, table, labels).learn(rows) for rows in np.split(order, [20])
    )

    model.fit(table, labels)

    assert_array_equal(model.network_.parameters, network.parameters)
    assert model.loss_curve_ == pytest.approx([(20 * first + 5 * last) / 25])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_activation_follows_its_formula_far_into_the_tails(name):
    network = ConvNetClassifier(conv_activation=name)._plan(1, (1, 1), 2).network
    values = np.linspace(-120, 120, 20001, dtype=np.float32)
    expected = FUNCTIONS[name](values.astype(float))

    activate(network.layers[0], values)

    assert_allclose(values, expected, rtol=1e-6, atol=1e-6)


def test_dropout_keeps_the_mean_and_draws_an_independent_mask_for_each_key():
    masks = np.ones((2, 100_000), np.float32)
    drop(masks[0], 0.3, 1)
    drop(masks[1], 0.3, 2)

    assert_allclose((masks == 0).mean(axis=1), 0.3, atol=0.005)
    assert_allclose(masks.mean(axis=1), 1, atol=0.01)
    correlations = np.corrcoef([masks[0, 1:], masks[0, :-1], masks[1, 1:], masks[1, :-1]])
    assert_allclose(correlations, np.eye(4), atol=0.015)


def decayed_mean(history, decay):
    return (1 - decay) * decay ** np.arange(len(history))[::-1] @ history


def adam(g):
    mean = decayed_mean(g, 0.9) / (1 - 0.9 ** len(g))
    return mean / (np.sqrt(decayed_mean(g**2, 0.999) / (1 - 0.999 ** len(g))) + 1e-8)


DIRECTIONS = {  # of a step, from all gradients so far
    "sgd": lambda g: g[-1],
    "adagrad": lambda g: g[-1] / (np.sqrt((g**2).sum(axis=0)) + 1e-8),
    "rmsprop": lambda g: g[-1] / (np.sqrt(decayed_mean(g**2, 0.9)) + 1e-8),
    "adam": adam,
}


@pytest.mark.parametrize("optimizer", DIRECTIONS)
def test_an_optimizer_steps_by_its_formula(optimizer):
    gradients = np.random.default_rng(0).normal(size=(20, 45)) * np.logspace(-10, 1, 45)
    state = np.zeros((2, 45), np.float32)
    for step, gradient in enumerate(gradients.astype(np.float32), 1):
        moved = np.zeros(45, np.float32)
        update(_OPTIMIZERS[optimizer]._replace(learning_rate=0.05), step, moved, gradient, state)
        assert_allclose(moved, -0.05 * DIRECTIONS[optimizer](gradients[:step]), rtol=1e-3)


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop"])
def test_the_state_of_a_dead_unit_never_becomes_subnormal(optimizer):
    parameters, state = np.zeros(1, np.float32), np.ones((2, 1), np.float32)
    for step in range(1, 1200):
        update(_OPTIMIZERS[optimizer], step, parameters, np.float32([1e-21]), state)
        assert ((state == 0) | (state >= np.finfo(np.float32).tiny)).all()
