"""`near_copies`: rows that are all but equal, and share a label where their neighbours don't."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.data.column import Codes, Column, Floats, Mask, renumber
from audit.data.copies import connect, linked
from audit.findings.answers import clearing
from audit.findings.doubt import Guard, Suspicion
from audit.findings.kind import DoubtKind
from audit.findings.neighbours import Neighbours, nearest, ranks
from audit.findings.view import TableView

LEAST_ROWS = 50
LEAST_SHARE = 0.2
LEAST_CONTRAST = 0.1
TIMES_RARER = 3
_REACHES = (10, 30)
"""A near copy is nearer than half this neighbour. The second finds sets of ten and more."""
_LARGEST_SET = 0.2
_MOST_LEVELS = 12


def near_copies(view: TableView) -> Iterator[Suspicion]:
    rows, table = view.distinct, view.table
    if len(rows) < LEAST_ROWS or not view.measurements:
        return
    found = nearest(_points([c.take(rows) for c in view.measurements]), max(_REACHES))
    patient = view.patient[rows]
    apart = patient[found.rows] != patient[:, None]
    differs = table.y[rows][found.rows] != table.y[rows][:, None]
    for reach in _REACHES:
        close = _close(found, reach) & apart
        with_copy = close.any(axis=1)
        if with_copy.mean() < LEAST_SHARE:
            continue
        near, far = differs[close].mean(), differs[with_copy, reach // 2 : reach].mean()
        if far < LEAST_CONTRAST or TIMES_RARER * near > far:
            continue
        sets = _sets(found, close, view)
        if np.bincount(sets).max() > _LARGEST_SET * len(sets):
            continue
        yield Suspicion(
            message=f"{with_copy.sum():,} of the {len(rows):,} distinct rows have a near copy. "
            f"Near copies differ in their label {near:.0%} of the time, and other close rows "
            f"{far:.0%}.",
            question="Are the rows that are nearly equal records of the same subject?",
            guard=Guard("when near copies stay together", groups=sets),
            answers=("groups: <the column that names the subject>", clearing([NEAR_COPIES.code])),
        )
        return


def _points(columns: Sequence[Column]) -> Floats:
    """Ranks, and an indicator for each of the commoner labels of a text column."""
    parts = []
    for column in columns:
        if column.levels:
            codes = renumber(column.values)
            common = np.argsort(-np.bincount(codes), kind="stable")[:_MOST_LEVELS]
            parts += [(codes == code) / np.sqrt(8) for code in common]
        else:
            parts.append(ranks(column.values))
    return np.column_stack(parts)


def _close(found: Neighbours, reach: int) -> Mask:
    """Seen from both ends, so that an outlier is no copy of the crowd that it is nearest to."""
    radius = found.distances[:, reach - 1] / 2
    return np.asarray(found.distances + 1e-6 < np.minimum(radius[:, None], radius[found.rows]))


def _sets(found: Neighbours, close: Mask, view: TableView) -> Codes:
    rows, patient = view.distinct, view.table.patient
    pairs = linked(rows[np.nonzero(close)[0]], rows[found.rows[close]], len(patient))
    return connect(pairs, patient)


NEAR_COPIES = DoubtKind(
    code="near_copies",
    title="Rows that are nearly copies",
    question="Are some rows repeated measurements of one subject, or altered copies of others?",
    detector=near_copies,
)
