"""Kernels that grow trees one after another, each on the errors of those before it."""

import math
from typing import NamedTuple

import numpy as np

from audit.methods.trees.arrays import Floats, Indices, Limits, Rows, Trees, Workspace
from audit.methods.trees.classes import ALL_UNITS, Classes
from audit.methods.trees.compiler import entry, kernel
from audit.methods.trees.cuts import BestCuts, Cuts
from audit.methods.trees.draws import subsample
from audit.methods.trees.grow import grow_tree
from audit.methods.trees.squares import Squares
from audit.methods.trees.vote import add_votes

_LEAST_WEIGHT = float(np.finfo(float).eps)  # as in scikit-learn


class Descent(NamedTuple):
    """The state of gradient boosting. Two classes have one score, more have one each."""

    X: Rows
    y: Floats  # [row]: a number, or a class
    classifies: bool
    rate: float
    n_drawn: int  # rows in each round
    scores: Floats  # [score, row]
    probabilities: Floats  # [score, row]: at the start of the round
    steps: Floats  # [row, 1]: the last tree's answers, zero between uses


@entry
def softmax(scores: Floats, into: Floats) -> None:
    """Probabilities, from [score, row]. A lone score is the log-odds of the second class."""
    n_scores, n_rows = scores.shape
    for row in range(n_rows):
        if n_scores == 1:
            into[0, row] = 1 / (1 + math.exp(-scores[0, row]))
            continue
        top, total = -np.inf, 0.0
        for k in range(n_scores):
            top = max(top, scores[k, row])
        for k in range(n_scores):
            into[k, row] = math.exp(scores[k, row] - top)
            total += into[k, row]
        for k in range(n_scores):
            into[k, row] /= total


@kernel
def _set_residuals(descent: Descent, k: int, targets: Floats, curvatures: Floats) -> None:
    """The loss's negative gradient and second derivative along score k (Friedman 2001)."""
    n_scores = len(descent.scores)
    label, factor = (1, 1.0) if n_scores == 1 else (k, n_scores / (n_scores - 1))
    for row in range(len(targets)):
        if descent.classifies:
            p = descent.probabilities[k, row]
            targets[row], curvatures[row] = (descent.y[row] == label) - p, factor * p * (1 - p)
        else:
            targets[row] = descent.y[row] - descent.scores[k, row]


@entry
def boost_gradient(
    cuts: BestCuts,
    squares: Squares,
    limits: Limits,
    work: Workspace,
    trees: Trees,
    descent: Descent,
) -> int:
    """Fill `trees`, a tree for each score in turn, and return the number of nodes used."""
    free = 0
    for tree in range(len(trees.roots)):
        k = tree % len(descent.scores)
        if k == 0 and descent.classifies:
            softmax(descent.scores, descent.probabilities)
        if k == 0 and descent.n_drawn < len(descent.y):
            subsample(work.state, descent.n_drawn, squares.weights, work.draws)
        _set_residuals(descent, k, squares.targets, squares.curvatures)
        trees.roots[tree] = free
        free = grow_tree(cuts, squares, limits, work, trees, tree)
        add_votes(trees, trees.roots[tree : tree + 1], descent.X, descent.steps)
        for row in range(len(descent.y)):
            descent.scores[k, row] += descent.rate * descent.steps[row, 0]
            descent.steps[row, 0] = 0.0
    return free


class Reweighting(NamedTuple):
    """The state of AdaBoost."""

    X: Rows
    rate: float
    weights: Floats  # [row]: they add up to 1
    says: Floats  # [tree]: the weight of its vote; zero for a tree that was never kept
    votes: Floats  # [row, class]: the last tree's, zero between uses


@kernel
def _vote_for_one_class(trees: Trees, start: int, stop: int, say: float) -> None:
    """Make each leaf among these nodes give all its say to its first likeliest class."""
    for node in range(start, stop):
        if trees.left[node] == node:
            shares, winner = trees.answers[node], 0
            for label in range(len(shares)):
                winner = label if shares[label] > shares[winner] else winner
            for label in range(len(shares)):
                shares[label] = say if label == winner else 0.0


@kernel
def _error(state: Reweighting, labels: Indices) -> float:
    wrong = total = 0.0
    for row in range(len(labels)):
        wrong += state.weights[row] * (1 - state.votes[row, labels[row]])
        total += state.weights[row]
    return wrong / total


@kernel
def _reweigh(state: Reweighting, labels: Indices, factor: float) -> bool:
    """Multiply the weights of the misjudged rows, and say whether they stayed finite."""
    total = 0.0
    for row in range(len(labels)):
        state.weights[row] *= 1.0 if state.votes[row, labels[row]] else factor
        total += state.weights[row]
        for label in range(state.votes.shape[1]):
            state.votes[row, label] = 0.0
    for row in range(len(labels)):
        state.weights[row] /= total
    return total < np.inf


@entry
def boost_adaptively(
    cuts: Cuts, classes: Classes, limits: Limits, work: Workspace, trees: Trees, state: Reweighting
) -> tuple[int, int]:
    """SAMME (Zhu et al. 2009). Returns the numbers of trees and of nodes that it kept."""
    free, n_classes = 0, len(classes.scale)
    for tree in range(len(trees.roots)):
        for row in range(len(work.draws)):
            state.weights[row] = max(state.weights[row], _LEAST_WEIGHT) * work.draws[row]
            classes.units[row] = np.int64(state.weights[row] * ALL_UNITS)
        root = trees.roots[tree] = free
        free = grow_tree(cuts, classes, limits, work, trees, tree)
        _vote_for_one_class(trees, root, free, 1.0)
        add_votes(trees, trees.roots[tree : tree + 1], state.X, state.votes)
        error = _error(state, classes.labels)
        if error >= 1 - 1 / n_classes:
            return tree, root
        if error == 0:
            state.says[tree] = 1.0
            return tree + 1, free
        say = state.rate * (math.log((1 - error) / error) + math.log(n_classes - 1))
        state.says[tree] = say
        _vote_for_one_class(trees, root, free, say)
        if not _reweigh(state, classes.labels, math.exp(say)):
            return tree + 1, free
    return len(trees.roots), free
