"""Kernels that send rows down the trees."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from audit.methods.forest.arrays import Floats, Indices, Trees

BLOCK = 16


@njit(cache=True, nogil=True, _nrt=False, forceinline=True)
def _descend(trees: Trees, X: NDArray[np.float32], nodes: Indices) -> None:
    """Move each row's node down to its leaf.

    The rows step together and without branches, so that their memory reads overlap.
    """
    moving = True
    while moving:
        moving = False
        for row in range(len(X)):
            node = nodes[row]
            value = X[row, trees.column[node]]
            right = trees.missing_right[node] if np.isnan(value) else value > trees.threshold[node]
            nodes[row] = trees.left[node] + right
            moving |= nodes[row] != node


@njit(cache=True, nogil=True)
def vote(trees: Trees, X: NDArray[np.float32]) -> Floats:
    """Each row's class shares, averaged over the trees."""
    sums = np.zeros((len(X), trees.shares.shape[1]))
    nodes = np.empty(BLOCK, np.uint32)
    for root in trees.roots:
        for start in range(0, len(X), BLOCK):
            block = X[start : start + BLOCK]
            nodes[:] = root
            _descend(trees, block, nodes)
            for row in range(len(block)):
                for label in range(sums.shape[1]):
                    sums[np.uint64(start + row), label] += trees.shares[nodes[row], label]
    return sums / len(trees.roots)
