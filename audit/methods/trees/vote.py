"""Kernels that send rows down the trees."""

import numpy as np
from numpy.typing import NDArray

from audit.methods.trees.arrays import Floats, Trees
from audit.methods.trees.compiler import kernel

Rows = NDArray[np.float32]
Node = np.uint32


@kernel
def _child(trees: Trees, row: Rows, node: Node) -> Node:
    value = row[trees.column[node]]
    right = (value > trees.threshold[node]) | (np.isnan(value) & trees.missing_right[node])
    return np.uint32(trees.left[node] + right)


@kernel
def _four_leaves(trees: Trees, X: Rows, start: int, root: Node) -> tuple[Node, ...]:
    """The leaves of four rows, which descend in step so that their memory reads overlap."""
    last = len(X) - 1
    rows = X[start], X[min(start + 1, last)], X[min(start + 2, last)], X[min(start + 3, last)]
    a = b = c = d = root
    while True:
        p, q = _child(trees, rows[0], a), _child(trees, rows[1], b)
        r, s = _child(trees, rows[2], c), _child(trees, rows[3], d)
        if (p ^ a) | (q ^ b) | (r ^ c) | (s ^ d) == 0:
            return a, b, c, d
        a, b, c, d = p, q, r, s


@kernel
def _add_votes(trees: Trees, X: Rows, sums: Floats) -> None:
    for root in trees.roots:
        for start in range(0, len(X), 4):
            leaves = _four_leaves(trees, X, start, root)
            for offset in range(min(4, len(X) - start)):
                for label in range(sums.shape[1]):
                    sums[np.uint64(start + offset), label] += trees.shares[leaves[offset], label]


def vote(trees: Trees, X: Rows) -> Floats:
    """Each row's class shares, averaged over the trees."""
    sums = np.zeros((len(X), trees.shares.shape[1]))
    _add_votes(trees, X, sums)
    return sums / len(trees.roots)
