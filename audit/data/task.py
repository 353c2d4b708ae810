"""What a `data` section chooses from one file: the target, the features and the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit.data.column import (
    Codes,
    Column,
    Mask,
    codes_among,
    complete_in,
    label_key,
    name_key,
    renumber,
)
from audit.data.copies import find_copies
from audit.data.dataset import Dataset
from audit.data.negatives import Negatives
from audit.data.rows import choose_rows, left_out_sentence, names_of
from audit.errors import InputError, suggestion
from audit.model.data import AnyOf, Data

MAX_CLASSES = 100
MAX_LEVELS = 1000
_AS_LABELS = (
    "To take its labels as they are, list the column under 'categorical' in the claim file."
)


@dataclass(frozen=True, eq=False)
class Task:
    """Every array and column has an entry for each row of the file."""

    data: Data
    dataset: Dataset
    target: Column
    """As labels, before any are merged into a positive class."""
    positive: Mask | None
    """None for a multiclass task."""
    features: tuple[Column, ...]
    measured: tuple[Column, ...]
    """All columns but ids, groups and the target, whether features or not."""
    groups: Column | None
    copy_of: Codes
    usable: Mask
    rows: Codes
    """The usable rows, or the sample of them."""
    notes: tuple[str, ...]
    left_out: tuple[str, ...] = ()
    """Counts of the rows and columns that are not used, with the causes."""

    @property
    def group(self) -> Codes | None:
        return None if self.groups is None else group_codes(self.groups)

    @property
    def complete(self) -> Mask:
        """The rows that lack nothing in any column, used or not."""
        return complete_in(self.dataset.columns)


def choose(data: Data, dataset: Dataset, like: Task | None = None, encode: bool = True) -> Task:
    """`like` is the training file's task, when this file is its external test set.

    Without `encode`, the model gets the user's own frame, so any column can be a feature.
    """
    categorical = [] if like else _named(dataset, data.categorical, "categorical")
    sources, target, positive = _target(data, dataset)
    groups = None if data.groups is None else dataset.column(data.groups, "groups")
    if groups is None and like and like.groups and like.groups.name in dataset.names:
        groups = dataset.column(like.groups.name)
    if groups in sources:
        raise InputError("The target can't also say which rows are one patient.", "groups")
    apart = {*sources, groups, *dataset.ids}
    measured = tuple(column for column in dataset.columns if column not in apart)
    unused: list[Column] = []
    if like:
        features = [_counterpart(feature, dataset) for feature in like.features]
    else:
        features, unused = _features(data, dataset, measured, sources, groups)
    ids = [column for column in unused if column in dataset.ids]
    notes = [_id_note(column, ungrouped=groups is None) for column in ids]
    groups = groups and groups.as_codes()
    if encode and not like:
        features = [_typed(column, column in categorical) for column in features]
    used = (*sources, *features, groups)
    notes += [*dataset.notes, *(column.note for column in used if column and column.note)]

    if positive is not None:
        notes += _check_negatives(data, dataset, sources)
    required = () if data.missing == "keep" else features
    of = " of the test data" if like else ""
    rows = choose_rows(dataset, target, groups, required, data.sample, of)
    usable = rows.usable
    classes = target.values if positive is None else positive
    if len(np.unique(classes[usable])) < (1 if like else 2):
        emptiest = min(features, key=lambda column: column.present.sum())
        raise InputError(
            f"Dropping incomplete rows leaves {usable.sum()} of the {dataset.rows} in "
            f"{dataset.name}, and too few classes; '{emptiest.name}' lacks the most values. "
            "Exclude such columns, or set 'missing: keep' and add an imputer.",
            "missing",
        )
    names = {column.name for column in measured}
    return Task(
        data=data,
        dataset=dataset,
        target=target,
        positive=positive,
        features=tuple(features),
        measured=measured or tuple(features),
        groups=groups,
        copy_of=find_copies(
            measured or features,
            [column for column in features if column.name in names] or measured or features,
            target.values,
            data.copies,
        ),
        usable=usable,
        rows=rows.chosen,
        notes=tuple(notes),
        left_out=(*rows.left_out, *_columns_left_out(dataset, unused)),
    )


def _named(dataset: Dataset, names: Sequence[str], key: str) -> list[Column]:
    return list(dict.fromkeys(dataset.column(name, key, i) for i, name in enumerate(names)))


def _target(data: Data, dataset: Dataset) -> tuple[list[Column], Column, Mask | None]:
    """The columns that it comes from, its labels, and which rows are positive."""
    if isinstance(data.target, AnyOf):
        sources = _named(dataset, data.target.any_of, "target")
    else:
        sources = [dataset.column(str(data.target), "target")]
    for source in sources:
        if source.unreadable:
            raise InputError(str(source.doubt), "target")
        if source.doubt and not _vouched_for(source, data):
            raise InputError(f"{source.doubt} {_AS_LABELS}", "target")
    labels = data.positive or ()
    if isinstance(data.target, AnyOf):
        target, labels = _any_of(sources, labels or ("1",)), ("1",)
    else:
        target = sources[0].as_labels()
    if not 2 <= len(target.levels) <= MAX_CLASSES:
        raise InputError(
            f"A target needs 2 to {MAX_CLASSES} classes, but '{target.name}' has "
            f"{len(target.levels)}. Name the column that holds the class.",
            "target",
        )
    if not labels and set(map(label_key, target.levels)) == {"0", "1"}:
        labels = ("1",)
    if not labels:
        return sources, target, None
    _require_labels(labels, target)
    positive = target.among(labels)
    if positive[target.present].all():
        raise InputError("Every label is positive. Leave out the negative ones.", "positive")
    return sources, target, positive


def _vouched_for(source: Column, data: Data) -> bool:
    return name_key(source.name) in map(name_key, data.categorical)


def _check_negatives(data: Data, dataset: Dataset, sources: list[Column]) -> list[str]:
    """Notes on the labels that merge into the negative class."""
    notes = []
    for source in sources:
        negatives = Negatives(dataset, source, source.among(data.positive or ("1",)))
        if (doubt := negatives.doubt) and not _vouched_for(source, data):
            raise InputError(f"{doubt} {_AS_LABELS}", "target")
        notes.append(negatives.note)
    return [note for note in notes if note]


def _any_of(sources: list[Column], labels: Sequence[str]) -> Column:
    for source in sources:
        if source.levels:
            _require_labels(labels, source)
    positive = np.any([source.among(labels) for source in sources], axis=0)
    known = positive | complete_in(sources)
    name = " or ".join(source.name for source in sources)
    return Column(name, np.where(known, positive, np.nan)).as_labels()


def _require_labels(labels: Sequence[str], target: Column) -> None:
    """A grade that this file happens to lack is fine. A word that it lacks is a slip."""
    absent = [label for label in labels if not codes_among(target.levels, [label])]
    slips = absent if len(absent) == len(labels) else [a for a in absent if not a.isdigit()]
    if slips:
        hint = suggestion(slips[0], target.levels)
        raise InputError(f"No label '{slips[0]}' in column '{target.name}'. {hint}", "positive")


def _features(
    data: Data,
    dataset: Dataset,
    measured: Sequence[Column],
    sources: list[Column],
    groups: Column | None,
) -> tuple[list[Column], list[Column]]:
    """The features, and the columns that the audit itself passes over: ids and empty ones."""
    excluded = _named(dataset, data.exclude, "exclude")
    unused = []
    if data.features is None:
        chosen = [column for column in measured if column.present.any() or column.unreadable]
        placed = {*chosen, *sources, *excluded, groups}
        unused = [column for column in dataset.columns if column not in placed]
    else:
        chosen = _named(dataset, data.features, "features")
        if not isinstance(data.target, AnyOf) and sources[0] in chosen:
            message = f"'{sources[0].name}' is the target. Remove it from the features."
            raise InputError(message, "features")
    chosen = [column for column in chosen if column not in (*excluded, *sources)]
    if not chosen:
        key = "features" if data.features is not None else "exclude" if excluded else "target"
        raise InputError(f"No column of {dataset.name} is left as a feature. Keep one.", key)
    return chosen, unused


def _columns_left_out(dataset: Dataset, unused: Sequence[Column]) -> list[str]:
    ids = [column for column in unused if column in dataset.ids]
    empty = [column for column in unused if column not in ids]
    whole = f"{len(dataset.columns):,} columns"
    return [
        left_out_sentence(len(columns), whole, f"they are {cause}: {names_of(columns)}")
        for columns, cause in ((ids, "taken to name the rows"), (empty, "empty"))
        if columns
    ]


def _id_note(column: Column, ungrouped: bool) -> str:
    note = f"'{column.name}' looks like an id, so it is not a feature unless 'features' lists it."
    if ungrouped and len(column.distinct) < column.present.sum():
        return f"{note} Its values repeat: if they name patients, declare it under 'groups'."
    return note


def _typed(column: Column, categorical: bool) -> Column:
    if column.unreadable:
        raise InputError(f"{column.doubt} Or list it under 'exclude'.", "file")
    if column.doubt and not categorical:
        raise InputError(f"{column.doubt} {_AS_LABELS} Or list it under 'exclude'.", "file")
    typed = (column.literal or column).as_labels() if categorical else column
    if len(typed.levels) > MAX_LEVELS:
        raise InputError(
            f"'{column.name}' has {len(typed.levels):,} categories, past the limit of "
            f"{MAX_LEVELS:,}. List it under 'exclude'.",
            "categorical" if categorical else "file",
        )
    return typed


def _counterpart(feature: Column, dataset: Dataset) -> Column:
    column = dataset.column(feature.name)
    if column.unreadable:
        raise InputError(str(column.doubt))
    if column.literal and set(feature.levels) & (set(column.literal.levels) - set(column.levels)):
        column = column.literal
    if column.levels and not feature.levels:
        cause = f"'{column.name}' holds text in {dataset.name}, but numbers in the training data."
        raise InputError(column.doubt or f"{cause} Code both files alike.")
    if feature.levels and column.present.any() and not column.among(feature.levels).any():
        raise InputError(
            f"'{column.name}' has no label in {dataset.name} that it has in the training data. "
            "Code both files alike, or exclude the column."
        )
    return column


def group_codes(column: Column) -> Codes:
    """A row without a group is never used, and its code links it to no other."""
    own = len(column.values) + np.arange(len(column.values))
    return renumber(np.where(column.present, renumber(column.values), own))
