"""`known_copy` and `inverted_labels`: the file against the dataset that its patients come from."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit.data.cards import bundled_cards
from audit.data.column import label_key
from audit.data.dataset import Dataset, open_file
from audit.data.known import Recognition, recognise
from audit.data.sources import DEFAULT_ACCESS, fetch
from audit.findings.kind import FileKind, FileView
from audit.model.card import Card
from audit.model.result import Finding

LEAST_INVERTED = 0.95
_DISEASE_WORDS = {
    "yes", "y", "positive", "present", "presence", "disease", "diseased", "sick", "malignant",
}  # fmt: skip


def known_copy(file: FileView) -> Iterator[Finding]:
    dataset = file.task.dataset
    if (card := dataset.card) and card.name != dataset.name and not card.copy_of:
        message = f"The file is the dataset '{card.name}' ({card.title}), byte for byte."
        yield KNOWN_COPY.finding(message, data=dataset.name, subject=card.name)
    for known in file.recognitions:
        message = (
            f"{known.found.sum()} of the {dataset.rows} rows match {known.patients} patients "
            f"of the dataset '{known.card.name}' ({known.card.title})."
        )
        if (version := _version(dataset, known)) and version.name != dataset.name:
            message += f" They are the rows of '{version.name}' ({version.title})."
        yield KNOWN_COPY.finding(message, data=dataset.name, subject=known.card.name)


def _version(dataset: Dataset, known: Recognition) -> Card | None:
    """The known copy that holds the same patients, each as many times."""
    for card in bundled_cards().values():
        if card.copy_of == known.card.name and card.rows == dataset.rows:
            for copy in recognise(open_file(fetch(card), card), [known.card], DEFAULT_ACCESS):
                if np.array_equal(np.sort(copy.origin), np.sort(known.origin)):
                    return card
    return None


def inverted_labels(file: FileView) -> Iterator[Finding]:
    """The label that a reader would take for disease marks the original's healthy patients."""
    task = file.task
    label = _reads_as_disease(task.target.levels)
    if label is None:
        return
    marked = task.target.among([label])
    for known in file.recognitions:
        rows = known.found & task.target.present
        diseased = known.original.column(known.card.target).among(known.card.disease)
        diseased, ours = diseased[known.origin[rows]], marked[rows]
        if diseased.all() or not diseased.any():
            continue
        if min(np.mean(~ours[diseased]), np.mean(ours[~diseased])) < LEAST_INVERTED:
            continue
        message = (
            f"'{task.target.name}' = {label} marks the patients whom '{known.card.name}' records "
            f"as free of the disease: the label is reversed in {np.sum(ours != diseased)} of the "
            f"{rows.sum()} matching rows."
        )
        if task.positive is not None and not task.positive[marked].any():
            message += " The positive class declared here allows for that."
        else:
            message += f" Taking {label} for disease swaps sensitivity and specificity."
        yield INVERTED_LABELS.finding(message, data=task.dataset.name)
        return


def _reads_as_disease(labels: Sequence[str]) -> str | None:
    by_key = {label_key(label): label for label in labels}
    if len(by_key) != 2:
        return None
    if set(by_key) in ({"0", "1"}, {"-1", "1"}):
        return by_key["1"]
    return next((label for key, label in by_key.items() if key in _DISEASE_WORDS), None)


KNOWN_COPY = FileKind(
    code="known_copy",
    title="The rows come from a known dataset",
    gravity="minor",
    detector=known_copy,
)

INVERTED_LABELS = FileKind(
    code="inverted_labels",
    title="The labels are reversed",
    question="Which label value did you take to mean disease?",
    detector=inverted_labels,
)
