"""Flaws in how the table is prepared and split."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from audit.data.column import Codes, Mask
from audit.data.table import Table
from audit.engine.designs import Design, Holdout, design_of
from audit.engine.plan import Plan, outcomes_of
from audit.engine.recipe import Recipe
from audit.flaws.flaw import Twin, Way
from audit.flaws.leaks import LeakyFit, all_rows
from audit.learners.named import named
from audit.learners.steps import read_steps
from audit.methods.outliers import OutlierClipper
from audit.stats.arrays import Floats, Ints

_LEAST_SHARE = 0.02
"""Fewer incomplete or outlying rows than this can't move a score."""
_MOST_ROWS_FOR_NEIGHBOURS = 20_000


def under(design: Design, twin: Twin, recipe: Recipe, retune: bool) -> Plan[Floats]:
    """With `retune`, a search runs again to be misled too, unless the method is expensive."""
    if isinstance(design, Holdout) and design.protocol.test_rows:
        design = replace(design, scale=min(design.scale, 1.0))
    runs = yield from twin.rerun(design, recipe, retune and not recipe.expensive)
    return replace(twin, design=design).scores(runs)


def copies_apart(twin: Twin) -> Iterator[Way]:
    table = twin.design.table
    if table.has_copies:
        description = "splitting the rows at random, so that copies of a record fall on both sides"
        yield Way(description, partial(_regrouped, np.arange(len(table.y))))


def groups_apart(twin: Twin) -> Iterator[Way]:
    table = twin.design.table
    if table.group is not None and len(np.unique(table.patient)) < len(np.unique(table.copy_of)):
        description = "splitting by row, so that a patient's rows fall on both sides"
        yield Way(description, partial(_regrouped, table.copy_of))


def _regrouped(patient: Codes, twin: Twin) -> Plan[Floats]:
    design = twin.design.on(replace(twin.design.table, patient=patient))
    return under(design, twin, twin.recipe, retune=True)


def time_shuffled(twin: Twin) -> Iterator[Way]:
    design = twin.design
    if design.table.time is not None and design.protocol.split not in ("fixed", "external"):
        yield Way("splitting at random, so that later rows train for earlier ones", _in_any_order)


def _in_any_order(twin: Twin) -> Plan[Floats]:
    ordered, protocol = twin.design, twin.design.protocol
    if not protocol.random:
        split = "kfold" if protocol.folds else "holdout"
        protocol = protocol.model_copy(update={"split": split})
    table = replace(ordered.table, time=None, external=np.zeros_like(ordered.table.external))
    design = design_of(table, protocol, ordered.folds, ordered.seed)
    design = replace(design, target=ordered.target, ordinal=ordered.ordinal, own=ordered.own)
    return under(design, twin, twin.recipe, retune=True)


def filled_by_class(twin: Twin) -> Iterator[Way]:
    if np.isnan(twin.with_gaps.table.X).any(axis=1).mean() >= _LEAST_SHARE:
        yield Way("filling each gap with the median of the row's own class", _filled_by_class)


def _filled_by_class(twin: Twin) -> Plan[Floats]:
    design = twin.with_gaps
    table = design.table
    donors = np.column_stack([_donors(table, column) for column in range(len(table.columns))])
    filled = replace(table, X=np.take_along_axis(table.X, donors, axis=0))
    own = None if design.own is None else _filled(design.rows.own, table, donors)
    design = replace(design, table=replace(filled, row=np.arange(len(table.y))), own=own)
    return under(design, twin, twin.recipe, retune=False)


def _donors(table: Table, column: int) -> Ints:
    """The row that each takes its value from: itself, or a typical one of its class."""
    values = table.X[:, column]
    donors, known = np.arange(len(values)), ~np.isnan(values)
    for label in np.unique(table.y[~known]):
        alike = table.y == label
        rows = np.flatnonzero(known & alike if (known & alike).any() else known)
        if not len(rows):
            break
        if table.columns[column] in table.levels:
            typical = np.argmax(values[rows] == np.bincount(values[rows].astype(int)).argmax())
        else:
            typical = np.argsort(values[rows])[len(rows) // 2]
        donors[alike & ~known] = rows[typical]
    return donors


def _filled(own: Any, table: Table, donors: Ints) -> Any:
    """A user's own frame or array keeps its types."""
    if own.ndim == 1:
        return own.take(donors[:, 0])
    filled = own.copy()
    is_frame = hasattr(own, "iloc")
    names = [str(name) for name in (own.columns if is_frame else range(own.shape[1]))]
    for name, rows in zip(table.columns, donors.T, strict=True):
        place = names.index(name)
        if is_frame:
            filled.isetitem(place, own.iloc[rows, place].set_axis(own.index))
        else:
            filled[:, place] = own[rows, place]
    return filled


def filtered(twin: Twin) -> Iterator[Way]:
    table = twin.design.table
    usual = _within_fences(table)
    if 1 - usual.mean() >= _LEAST_SHARE:
        description = "dropping the rows that have an outlying value, test rows included"
        yield Way(description, partial(_only, usual), "outliers")

    def hard(key: str, rows: str, judge: Any, keeps: Callable[[Floats, Ints], Mask]) -> Way:
        return Way(f"dropping {rows}, test rows included", partial(_easy, judge, keeps), key)

    linear = {"LogisticRegression": {"max_iter": 1000}}
    yield hard("tenth", "the tenth of the rows that a linear model fits worst", linear, _likeliest)
    yield hard("wrong", "the rows that a linear model gets wrong", linear, _right)
    if len(table.y) <= _MOST_ROWS_FOR_NEIGHBOURS:
        nearest = {"KNeighborsClassifier": {"n_neighbors": 4}}  # The row itself is one of them.
        yield hard("outvoted", "the rows that their three neighbours outvote", nearest, _backed)


def _within_fences(table: Table) -> Mask:
    X = table.X[:, [name not in table.levels for name in table.columns]]
    if not X.size:
        return np.ones(len(table.y), dtype=bool)
    fences = OutlierClipper().fit(X)
    return np.asarray(~((fences.lower_ > X) | (fences.upper_ < X)).any(axis=1))


def _likeliest(probability: Floats, y: Ints) -> Mask:
    own = probability[np.arange(len(y)), y]
    return np.asarray(own >= np.quantile(own, 0.1))


def _right(probability: Floats, y: Ints) -> Mask:
    return np.asarray(probability.argmax(axis=1) == y)


def _backed(probability: Floats, y: Ints) -> Mask:
    return np.asarray(probability[np.arange(len(y)), y] > 0.5)


def _easy(judge: Any, keeps: Callable[[Floats, Ints], Mask], twin: Twin) -> Plan[Floats]:
    design, steps = twin.design, named(read_steps(["SimpleImputer", "StandardScaler", judge]))
    (outcome,) = yield from outcomes_of([LeakyFit(design.rows, all_rows(design), steps)])
    return (yield from _only(keeps(outcome.arrays["probability"], design.table.y), twin))


def _only(kept: Mask, twin: Twin) -> Plan[Floats]:
    design = twin.design.on(twin.design.table.take(kept))
    if (np.bincount(design.table.y) >= design.folds).sum() < 2:
        raise ValueError("It leaves too few rows of all classes but one.")
    return under(design, twin, twin.recipe, retune=False)
