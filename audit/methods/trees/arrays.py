"""The flat arrays that the kernels read and write.

The kernels allocate nothing, so that they can run without reference counting. Indices are
unsigned, which spares Numba's check for a negative index on every access.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Indices = NDArray[np.uint32]
Words = NDArray[np.uint64]


class Training(NamedTuple):
    """Training rows with each value replaced by its rank, so that no node has to sort."""

    ranks: Indices  # [column, row]: the value's place among the column's distinct values
    values: NDArray[np.float32]  # [column, rank]
    n_ranks: Indices  # [column]
    labels: Indices  # [row]
    weights: Floats  # [row]
    n_classes: int

    @classmethod
    def encode(cls, X: NDArray[np.float32], labels: NDArray[np.intp], weights: Floats) -> Self:
        columns = np.ascontiguousarray(X.T)
        starts = np.arange(0, columns.size, len(X))[:, None]
        order = starts + columns.argsort(axis=1)
        ascending = columns.take(order)
        rising = np.zeros(columns.shape, np.uint32)
        np.cumsum(ascending[:, 1:] > ascending[:, :-1], axis=1, out=rising[:, 1:])
        ranks, values = np.empty_like(rising), np.zeros_like(columns)
        ranks.put(order, rising)
        values.put(starts + rising, ascending)
        n_classes = int(labels.max()) + 1
        return cls(ranks, values, rising[:, -1] + 1, labels.astype(np.uint32), weights, n_classes)


class Settings(NamedTuple):
    """The forest's parameters, with every share and name resolved to a count."""

    n_trees: int
    entropy: bool
    max_depth: int
    min_split: int
    min_leaf: int
    max_features: int
    bootstrap: bool
    balance_each_tree: bool


class Trees(NamedTuple):
    """The nodes of all trees. A leaf is its own left child and has an infinite threshold."""

    roots: Indices  # [tree]
    column: Indices  # [node]
    threshold: Floats  # [node]: larger values go right
    left: Indices  # [node]: the right child is the next node
    missing_right: NDArray[np.bool_]  # [node]: a missing value follows the larger child
    shares: Floats  # [node, class]: set for leaves only
    gains: Floats  # [tree, column]: the weighted fall in impurity

    @classmethod
    def allocate(cls, data: Training, settings: Settings) -> Self:
        """Room for the largest possible trees; pages that stay untouched cost no memory."""
        n_columns, n_rows = data.ranks.shape
        leaves = min(max(1, n_rows // settings.min_leaf), 2 ** min(settings.max_depth, 32))
        nodes = settings.n_trees * (2 * leaves - 1)
        return cls(
            roots=np.empty(settings.n_trees, np.uint32),
            column=np.empty(nodes, np.uint32),
            threshold=np.empty(nodes),
            left=np.empty(nodes, np.uint32),
            missing_right=np.empty(nodes, np.bool_),
            shares=np.empty((nodes, data.n_classes)),
            gains=np.zeros((settings.n_trees, n_columns)),
        )

    def trim(self, n_nodes: int) -> None:
        for array in (self.column, self.threshold, self.left, self.missing_right, self.shares):
            array.resize((n_nodes, *array.shape[1:]), refcheck=False)

    def importances(self) -> Floats:
        """Each tree's gains as shares, averaged over the trees that gained anything."""
        totals = self.gains.sum(axis=1, keepdims=True)
        useful = totals[:, 0] > 0
        shares: Floats = (self.gains[useful] / totals[useful]).sum(axis=0)
        return shares / max(1, int(useful.sum()))


class Workspace(NamedTuple):
    """Buffers that every node of every tree reuses."""

    state: Words  # [1]: the random generator
    columns: Indices  # the columns that may be split on, shuffled in place
    cumulative: Floats  # [row]: running sum of the weights; empty when they are all equal
    draws: Indices  # [row]: how often the current tree drew it
    paired_draws: Words  # [row]: of two classes, the draws in their class's half of a word
    scale: Floats  # [class]: the weight of one draw
    rows: Indices  # [depth % 2, place]: the current tree's rows; each node owns a slice
    pending: Counts  # a stack of (node, start, stop, depth)
    pending_totals: Counts  # [place on the stack, class]: draws
    totals: Counts  # [class]: draws in the current node
    below: Counts  # [class]: draws left of the current cut
    histogram: Indices  # [rank × class]: draws, zero between uses
    pairs: Words  # [rank]: sums of `paired_draws`, in place of `histogram` for binary Gini
    sizes: Indices  # [rank]: rows, zero between uses
    marks: Words  # a bit for each occupied rank, zero between uses
    marked_words: Words  # a bit for each word of `marks` in use, zero between uses
    occupied: Indices  # the current node's ranks, ascending

    @classmethod
    def allocate(cls, data: Training, columns: NDArray[np.intp], seed: int) -> Self:
        n_rows, n_ranks = len(data.labels), int(data.n_ranks.max())
        equal = data.weights.min() == data.weights.max()
        return cls(
            state=np.array([seed], np.uint64),
            columns=columns.astype(np.uint32),
            cumulative=np.empty(0) if equal else data.weights.cumsum(),
            draws=np.empty(n_rows, np.uint32),
            paired_draws=np.empty(n_rows, np.uint64),
            scale=np.ones(data.n_classes),
            rows=np.empty((2, n_rows), np.uint32),
            pending=np.empty((n_rows + 1, 4), np.int64),
            pending_totals=np.empty((n_rows + 1, data.n_classes), np.int64),
            totals=np.empty(data.n_classes, np.int64),
            below=np.empty(data.n_classes, np.int64),
            histogram=np.zeros(n_ranks * data.n_classes, np.uint32),
            pairs=np.zeros(max(2, n_ranks), np.uint64),
            sizes=np.zeros(n_ranks, np.uint32),
            marks=np.zeros(n_ranks // 64 + 1, np.uint64),
            marked_words=np.zeros(n_ranks // 64**2 + 1, np.uint64),
            occupied=np.empty(n_ranks + 1, np.uint32),
        )
