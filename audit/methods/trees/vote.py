"""Kernels that send rows down the trees."""

import numpy as np

from audit.methods.trees.arrays import Floats, Indices, Rows, Trees
from audit.methods.trees.compiler import entry, kernel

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


@entry
def add_votes(trees: Trees, roots: Indices, X: Rows, sums: Floats) -> None:
    """Add the answers of the trees with these roots to each row's sums."""
    for root in roots:
        for start in range(0, len(X), 4):
            leaves = _four_leaves(trees, X, start, root)
            for offset in range(min(4, len(X) - start)):
                row, leaf = np.uint64(start + offset), leaves[offset]
                for output in range(sums.shape[1]):
                    sums[row, output] += trees.answers[leaf, output]


def votes(trees: Trees, X: Rows, which: slice = slice(None)) -> Floats:
    """[row, output]: the sum of the trees' answers."""
    sums = np.zeros((len(X), trees.answers.shape[1]))
    add_votes(trees, trees.roots[which].copy(), X, sums)
    return sums
