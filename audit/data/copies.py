"""Tell copies of a patient from different patients whose coarse values tie."""

from collections.abc import Sequence

import numpy as np

from audit.data.column import Codes, Column, renumber

LEAST_SHARE = 0.02
TIMES_CHANCE = 5
_SHUFFLES = 5


def equal_rows(columns: Sequence[Column]) -> Codes:
    """A code for each row, the same for rows that agree everywhere, in order of appearance."""
    codes = renumber(columns[0].values)
    for column in columns[1:]:
        if codes.max() + 1 == len(codes):
            break
        codes = _paired(codes, renumber(column.values))
    return by_appearance(codes)


def by_appearance(codes: Codes) -> Codes:
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return renumber(first[inverse])


def repeats(codes: Codes) -> int:
    return len(codes) - len(np.unique(codes))


def shuffled_rows(columns: Sequence[Column]) -> list[Codes]:
    """`equal_rows` after shuffles of the column with the most values, which leave ties only."""
    finest = max(columns, key=lambda column: len(column.distinct))
    values = renumber(finest.values)
    others = [column for column in columns if column is not finest]
    rest = equal_rows(others) if others else np.zeros_like(values)
    rng = np.random.default_rng(0)
    return [_paired(rest, rng.permutation(values)) for _ in range(_SHUFFLES)]


def find_copies(columns: Sequence[Column], declared: bool | None) -> Codes:
    """`equal_rows` where they are copies; otherwise a code of its own for each row."""
    codes = equal_rows(columns)
    copies = _too_many_for_ties(codes, columns) if declared is None else declared
    return codes if copies else np.arange(len(codes), dtype=np.int64)


def connect(*groupings: Codes) -> Codes:
    """The same code for rows that a chain of shared codes links, in any of the groupings."""
    linking = [codes for codes in groupings if repeats(codes)]
    if len(linking) < 2:
        return by_appearance((linking or groupings)[0])
    from scipy.sparse import coo_array  # Slow to import, and most tables need none of it.
    from scipy.sparse.csgraph import connected_components

    rows = len(linking[0])
    starts = np.tile(np.arange(rows), len(linking))
    ends = np.concatenate([renumber(codes) + i * rows for i, codes in enumerate(linking, 1)])
    size = rows * (len(linking) + 1)
    graph = coo_array((np.ones(len(starts)), (starts, ends)), shape=(size, size))
    return by_appearance(connected_components(graph, directed=False)[1][:rows])


def _paired(a: Codes, b: Codes) -> Codes:
    return renumber(a * (b.max() + 1) + b)


def _too_many_for_ties(codes: Codes, columns: Sequence[Column]) -> bool:
    found = repeats(codes)
    if found < LEAST_SHARE * len(codes):
        return False
    return bool(found > TIMES_CHANCE * np.mean([repeats(c) for c in shuffled_rows(columns)]))
