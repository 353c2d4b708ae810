"""Kernels that send rows down the trees."""

import numpy as np

from audit.methods.trees.arrays import Floats, Indices, Rows, Trees
from audit.methods.trees.compiler import entry, kernel, u64


@kernel
def find_leaves(trees: Trees, root: int, X: Rows, nodes: Indices, moving: Indices) -> None:
    """Write each row's leaf into `nodes`. `moving` is room to list the rows still on their way.

    All rows descend a level at a time, so that their memory reads overlap.
    """
    for row in range(len(X)):
        nodes[row], moving[row] = root, row
    n_moving = len(X)
    while n_moving:
        n_before, n_moving = n_moving, 0
        for place in range(n_before):
            row = moving[place]
            node = nodes[row]
            value = X[row, trees.column[node]]
            right = (value > trees.threshold[node]) | (np.isnan(value) & trees.missing_right[node])
            child = nodes[row] = np.uint32(trees.left[node] + right)
            moving[u64(n_moving)] = row
            n_moving += trees.left[child] != child


@entry
def _add_votes(trees: Trees, X: Rows, leaves: Indices, moving: Indices, sums: Floats) -> None:
    for tree in range(len(trees.roots)):
        find_leaves(trees, trees.roots[tree], X, leaves, moving)
        group = sums[tree % len(sums)]
        for output in range(trees.answers.shape[1]):
            for row in range(len(X)):
                group[row, output] += trees.answers[leaves[row], output]


def votes(trees: Trees, X: Rows, groups: int = 1) -> Floats:
    """[group, row, output]: the sum of the trees' answers. Trees belong to the groups in turn."""
    sums = np.zeros((groups, len(X), trees.answers.shape[1]))
    _add_votes(trees, X, *np.empty((2, len(X)), np.uint32), sums)
    return sums
