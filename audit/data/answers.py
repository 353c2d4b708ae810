"""Read a table of the truth and models' answers, one column for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from audit.data.column import Column, label_key
from audit.data.dataset import Dataset, open_file
from audit.data.negatives import Negatives
from audit.errors import InputError, suggestion
from audit.stats.arrays import Ints
from audit.stats.predictions import Predictions

MAX_MODELS = 100


@dataclass(frozen=True, eq=False)
class Answers:
    name: str
    predictions: Predictions
    has_labels: bool = True
    has_scores: bool = False
    note: str | None = None


@dataclass(frozen=True, eq=False)
class AnswerTable:
    positive: str | None
    models: tuple[Answers, ...]
    notes: tuple[str, ...]


def read_answers(
    path: Path, truth: str, positive: Sequence[str], exclude: Sequence[str], threshold: float | None
) -> AnswerTable:
    dataset = open_file(path)
    target = dataset.column(truth)
    skipped = [target, *map(dataset.column, exclude)]
    ids = [column for column in dataset.ids if column not in skipped]
    columns = [column for column in dataset.columns if column not in (*skipped, *ids)]
    if not 1 <= len(columns) <= MAX_MODELS:
        raise InputError(f"{path}: Give 1 to {MAX_MODELS} columns of predictions beside '{truth}'.")
    for column in (target, *columns):
        otherwise = "" if column is target else " Or leave the column out with --exclude."
        if column.doubt:
            raise InputError(column.doubt + otherwise)
        if not column.present.all():
            raise InputError(
                f"{dataset.place(~column.present)}: '{column.name}' is empty, but paired tests "
                f"need every answer. Fill it in, or remove the row.{otherwise}"
            )
    classes, named = _classes(path, target, columns, positive)
    y = _codes(target, classes)
    notes = [f"'{column.name}' numbers the rows, so it is left out." for column in ids]
    if named is not None:
        negatives = Negatives(dataset, target, y == 1)
        if negatives.doubt:
            fix = "If it is a negative, give it the label of the other negatives."
            raise InputError(f"{negatives.doubt} {fix}")
        notes += filter(None, [negatives.note])
    for column in columns:
        _check_answers(dataset, column, target, classes, named is not None)
    models = [_answers(column, y, classes, named is not None, threshold) for column in columns]
    return AnswerTable(named, tuple(models), (*notes, *(m.note for m in models if m.note)))


def _labels(column: Column) -> list[str]:
    return [column.label(value) for value in column.distinct]


def _classes(
    path: Path, target: Column, models: Sequence[Column], positive: Sequence[str]
) -> tuple[dict[str, int], str | None]:
    """Each label's class, and the name of the positive one."""
    labels = _labels(target)
    keys = [label_key(label) for label in labels]
    if len(keys) == 1:
        # Only the models can then name the other class.
        keys = (
            list({label_key(s): 0 for c in (target, *models) if c.levels for s in _labels(c)})
            or keys
        )
    if set(keys) <= {"0", "1"}:
        keys, positive = ["0", "1"], positive or [s for s in labels if label_key(s) == "1"] or ["1"]
    if not positive:
        if len(keys) <= 2:
            raise InputError(
                f"{path}: Say which label of '{target.name}' is positive with --positive: "
                f"{' or '.join(labels)}."
            )
        return {key: code for code, key in enumerate(keys)}, None
    for label in positive:
        if label_key(label) not in keys:
            hint = suggestion(label, labels)
            raise InputError(f"{path}: No label '{label}' in '{target.name}'. {hint}")
    return {key: int(key in map(label_key, positive)) for key in keys}, "/".join(positive)


def _codes(column: Column, classes: dict[str, int]) -> Ints:
    codes = np.array([classes[label_key(label)] for label in _labels(column)])
    return codes[np.searchsorted(column.distinct, column.values)]


def _strange(column: Column, classes: dict[str, int]) -> list[str]:
    return [label for label in _labels(column) if label_key(label) not in classes]


def _check_answers(
    dataset: Dataset, column: Column, target: Column, classes: dict[str, int], binary: bool
) -> None:
    """A column holds the truth's labels, or else scores for a binary task."""
    strange = _strange(column, classes)
    if not strange:
        return
    whole = not np.any(column.distinct % 1)
    if column.levels:
        fix = "Correct it"
    elif whole and len(column.distinct) == 2 and len(strange) == 1:
        # Read as a score, 0/1 against a truth of 1/2 could have its classes swapped.
        fix = f"Its values, {' and '.join(_labels(column))}, match only in part. Code both alike"
    elif not binary:
        fix = "If it is a score, name its class with --positive. Otherwise correct it"
    else:
        return
    raise InputError(
        f"{dataset.place(column.among(strange[:1]))}: {strange[0]!r} in column '{column.name}' is "
        f"no label of the truth, '{target.name}'. {fix}, or leave the column out with --exclude."
    )


def _answers(
    column: Column, y: Ints, classes: dict[str, int], binary: bool, threshold: float | None
) -> Answers:
    if not _strange(column, classes):
        k = 2 if binary else len(classes)
        return Answers(column.name, Predictions.of_labels(y, _codes(column, classes), k))
    score = column.values
    probable = bool(score.min() >= 0 and score.max() <= 1)
    cut = threshold if threshold is not None else 0.5 if probable else None
    both = np.column_stack([1 - score, score])
    labels = Predictions.of_labels(y, (score >= (cut or 0)).astype(int), 2)
    rule = "with no --threshold it has no labels" if cut is None else f"positive from {cut:g}"
    return Answers(
        column.name,
        replace(labels, score=both, probability=both if probable else None),
        has_labels=cut is not None,
        has_scores=True,
        note=f"'{column.name}' is read as a score for the positive class; {rule}.",
    )
