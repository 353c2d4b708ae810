"""`synthetic_rows`: rows on the line between two others of their class, as SMOTE makes them."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.data.column import Column, Floats, Mask
from audit.findings.answers import clearing
from audit.findings.doubt import Guard, Suspicion
from audit.findings.kind import DoubtKind
from audit.findings.neighbours import nearest
from audit.findings.view import TableView

LEAST_ROWS = 20
LEAST_SHARE = 0.1
TIMES_OTHERS = 5
_LEAST_COLUMNS = 3
"""In fewer dimensions, rows line up by chance."""
_MOST_COLUMNS = 30
_NEAR_ENDS, _FAR_ENDS = 4, 40
_STRAIGHT = np.cos(0.03)
_CHUNK = 1000


def synthetic_rows(view: TableView) -> Iterator[Suspicion]:
    rows, table = view.distinct, view.table
    columns = _finest([column.take(rows) for column in view.measurements])
    if len(columns) < _LEAST_COLUMNS:
        return
    points = np.column_stack([_standardised(column.values) for column in columns])
    y = table.y[rows]
    sizes = np.bincount(y)
    between = np.zeros(len(y), bool)
    for label in np.flatnonzero(sizes > LEAST_ROWS):
        between[y == label] = _between(points[y == label])
    counts = np.bincount(y, between)
    shares = counts / np.maximum(sizes, 1)
    # Rows line up more often in a larger class, so a small one is no yardstick.
    usual = shares[sizes >= np.sort(sizes)[-2:][0] / 2].min()
    inflated = (counts >= LEAST_ROWS) & (shares >= max(LEAST_SHARE, TIMES_OTHERS * usual))
    made = between & inflated[y]
    if made.any():
        yield Suspicion(
            message=f"{made.sum():,} of the {len(y):,} distinct rows lie on the line between two "
            "other rows of their class, as the rows that SMOTE makes do. A test row that was made "
            "from training rows is easy to predict.",
            question="Were rows added by oversampling before the table was saved?",
            guard=Guard(
                "without the rows that look synthetic",
                without_rows=np.isin(table.copy_of, table.copy_of[rows[made]]),
            ),
            answers=(clearing([SYNTHETIC_ROWS.code]),),
        )


def _finest(columns: Sequence[Column]) -> list[Column]:
    """Whole numbers may have been rounded off the line, so fractions are preferred."""
    numbers = [c for c in columns if not c.levels and len(c.distinct) > 2]
    fractions = [c for c in numbers if np.any(c.distinct % 1)]
    chosen = fractions if len(fractions) >= _LEAST_COLUMNS else numbers
    return sorted(chosen, key=lambda column: -len(column.distinct))[:_MOST_COLUMNS]


def _standardised(values: Floats) -> Floats:
    scaled = values / np.nanmax(np.abs(values))
    return np.asarray(np.nan_to_num((scaled - np.nanmean(scaled)) / np.nanstd(scaled)))


def _between(points: Floats) -> Mask:
    """Whether a row has two neighbours in opposite directions."""
    neighbours = nearest(points, min(_FAR_ENDS, len(points) - 1)).rows
    between = np.zeros(len(points), bool)
    for start in range(0, len(points), _CHUNK):
        rows = slice(start, start + _CHUNK)
        steps = points[neighbours[rows]] - points[rows, None]
        oblique = np.count_nonzero(steps, axis=2) >= _LEAST_COLUMNS
        lengths = np.where(oblique, np.linalg.norm(steps, axis=2), np.inf)
        directions = steps / lengths[:, :, None]
        cosines = directions[:, :_NEAR_ENDS] @ directions.transpose(0, 2, 1)
        between[rows] = cosines.min(axis=(1, 2)) < -_STRAIGHT
    return between


SYNTHETIC_ROWS = DoubtKind(
    code="synthetic_rows",
    title="Rows that look synthetic",
    question="Was the table oversampled before it was split, and is the original available?",
    detector=synthetic_rows,
)
