"""Kernels that count a node's rows by rank and class, which takes the place of sorting."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from audit.methods.trees.arrays import Indices, Training, Workspace
from audit.methods.trees.compiler import HALF, ONE, WORD, kernel, u64

_FEW_ROWS = 12  # for so few, mispredicting the kind of column costs more than a shortcut saves


@kernel
def _list_bits(word: np.uint64, offset: np.uint64, into: Indices, count: int) -> int:
    while word:
        into[u64(count)] = offset + trailing_zeros(word)
        count += 1
        word &= word - ONE
    return count


@kernel
def _fill_two_ranks(work: Workspace, rows: Indices, ranks: Indices) -> int:
    """With two ranks and two classes, one sum in a register settles all four cells."""
    high = u64(0)
    for row in rows:
        high += work.paired_draws[row] * ranks[row]
    low = (u64(work.totals[0]) | u64(work.totals[1]) << HALF) - high
    work.pairs[0], work.pairs[1] = low, high
    work.occupied[0], work.occupied[1] = low == 0, 1
    return int(low > 0) + int(high > 0)


@kernel
def _count_row(data: Training, work: Workspace, row: int, rank: int, paired: bool) -> None:
    if paired:
        work.pairs[rank] += work.paired_draws[row]
    else:
        work.histogram[rank * u64(data.n_classes) + data.labels[row]] += work.draws[row]


@kernel
def _list_filled(work: Workspace, n_ranks: int, n_classes: int, paired: bool) -> int:
    count = 0
    for rank in range(n_ranks):
        filled = paired and work.pairs[rank] > 0
        for label in range(0 if paired else n_classes):
            filled |= work.histogram[u64(rank * n_classes + label)] > 0
        work.occupied[u64(count)] = rank
        count += filled
    return count


@kernel
def _list_marked(work: Workspace) -> int:
    count = 0
    for block in range(len(work.marked_words)):
        words, work.marked_words[block] = work.marked_words[block], 0
        while words:
            place = u64(block) * WORD + trailing_zeros(words)
            count = _list_bits(work.marks[place], place * WORD, work.occupied, count)
            work.marks[place] = 0
            words &= words - ONE
    return count


@kernel
def fill_histogram(
    data: Training, work: Workspace, rows: Indices, column: int, paired: bool
) -> int:
    """Count the rows' draws by rank and class, list the occupied ranks, and return their number.

    Reading the ranks off a bit set puts them in order without a sort, and without a walk over
    the many ranks that a small node leaves empty.
    """
    ranks, n_ranks = data.ranks[column], data.n_ranks[column]
    if paired and (n_ranks == 2) & (len(rows) > _FEW_ROWS):
        return int(_fill_two_ranks(work, rows, ranks))
    if n_ranks <= WORD:
        word = u64(0)
        for row in rows:
            rank = ranks[row]
            _count_row(data, work, row, rank, paired)
            word |= ONE << rank
        return int(_list_bits(word, u64(0), work.occupied, 0))
    if n_ranks <= 2 * len(rows):
        for row in rows:
            _count_row(data, work, row, ranks[row], paired)
        return int(_list_filled(work, n_ranks, data.n_classes, paired))
    for row in rows:
        rank = ranks[row]
        _count_row(data, work, row, rank, paired)
        work.marks[rank // WORD] |= ONE << (rank % WORD)
        work.marked_words[rank // WORD // WORD] |= ONE << (rank // WORD % WORD)
    return int(_list_marked(work))
