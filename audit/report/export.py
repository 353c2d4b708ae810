"""Out-of-fold predictions and splits as CSV, so that anyone can check the statistics."""

from collections.abc import Iterable, Iterator, Sequence

from audit.engine.export import OutOfFold
from audit.report.escaping import cell

_WHERE = ("experiment", "reading", "table", "method", "repeat", "fold")
EXPORT_HEADER = ",".join(_WHERE)
"""How both files begin."""


def export_names(paper: str) -> tuple[str, str]:
    return f"{paper}-predictions.csv", f"{paper}-splits.csv"


def export_files(paper: str, found: Sequence[OutOfFold]) -> dict[str, str]:
    """By file name. `row` counts a file's data rows from 1."""
    answers = ("row", "patient", "truth", "predicted", "scores")
    predictions, splits = export_names(paper)
    return {
        predictions: _csv((*_WHERE, *answers), _predictions(found)),
        splits: _csv((*_WHERE, "role", "rows"), _splits(found)),
    }


def _where(item: OutOfFold) -> tuple[str, ...]:
    case, table = item.case, item.design.table.name
    table += " (stand-in)" if item.case.source.absent else ""
    table += " (one row for each record)" if item.design.each_record_once else ""
    return tuple(map(cell, (case.claim.experiment or "", case.reading, table, item.method)))


def _predictions(found: Sequence[OutOfFold]) -> Iterator[tuple[object, ...]]:
    for item in found:
        table, where = item.design.table, _where(item)
        names = ("0", "1") if table.binary else tuple(map(cell, table.classes))
        for repeat, run in enumerate(item.runs, 1):
            for number, fold in enumerate(run, 1):
                p = fold.predictions
                scores = (p.score[:, 1:] if table.binary else p.score).tolist()
                for i, row in enumerate(table.row[fold.split.test]):
                    answer = (names[p.truth[i]], names[p.label[i]], " ".join(map(str, scores[i])))
                    yield *where, repeat, number, row + 1, p.patient[i], *answer


def _splits(found: Sequence[OutOfFold]) -> Iterator[tuple[object, ...]]:
    for item in found:
        for repeat, run in enumerate(item.runs, 1):
            for number, fold in enumerate(run, 1):
                for role, rows in ("train", fold.split.train), ("test", fold.split.test):
                    listed = " ".join(map(str, item.design.table.row[rows] + 1))
                    yield *_where(item), repeat, number, role, listed


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    import pandas as pd  # Slow to import, and most runs export nothing.

    return str(pd.DataFrame(rows, columns=header).to_csv(index=False, lineterminator="\n"))
