"""Read a table of the truth and models' answers, one column for each model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from audit.data.column import Column, label_key
from audit.data.dataset import open_file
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
        if column.doubt:
            raise InputError(column.doubt)
        if not column.present.all():
            raise InputError(
                f"{path}: '{column.name}' is empty in data row {np.argmin(column.present) + 1}. "
                "Paired tests need every answer: fill it in, remove the row, or --exclude it."
            )
    classes, named = _classes(target, columns, positive)
    y = _codes(target, classes)
    models = [_answers(column, y, classes, named is not None, threshold) for column in columns]
    notes = [f"'{column.name}' numbers the rows, so it is left out." for column in ids]
    return AnswerTable(named, tuple(models), (*notes, *(m.note for m in models if m.note)))


def _labels(column: Column) -> list[str]:
    return [column.label(value) for value in column.distinct]


def _classes(
    target: Column, models: Sequence[Column], positive: Sequence[str]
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
            raise InputError(f"Say which label is positive with --positive: {' or '.join(labels)}.")
        return {key: code for code, key in enumerate(keys)}, None
    for label in positive:
        if label_key(label) not in keys:
            raise InputError(f"No label '{label}' in '{target.name}'. {suggestion(label, labels)}")
    return {key: int(key in map(label_key, positive)) for key in keys}, "/".join(positive)


def _codes(column: Column, classes: dict[str, int]) -> Ints:
    codes = np.array([classes[label_key(label)] for label in _labels(column)])
    return codes[np.searchsorted(column.distinct, column.values)]


def _answers(
    column: Column, y: Ints, classes: dict[str, int], binary: bool, threshold: float | None
) -> Answers:
    strange = [label for label in _labels(column) if label_key(label) not in classes]
    if not strange:
        k = 2 if binary else len(classes)
        return Answers(column.name, Predictions.of_labels(y, _codes(column, classes), k))
    if column.levels or not binary:
        raise InputError(
            f"'{column.name}' holds '{strange[0]}', which is no label of the truth. Correct it or "
            "--exclude the column. Scores need a binary task, set with --positive."
        )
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
