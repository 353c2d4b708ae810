"""Arrange a table's scores as a claim file holds them, and mark those that are in doubt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.draft.scores import Score
from audit.errors import InputError
from audit.stats.metrics import METRICS
from audit.stats.printed import Printed


@dataclass(frozen=True)
class Cell:
    text: str
    doubt: str = ""


@dataclass(frozen=True)
class Part:
    """The scores that share a dataset or a setting. Most tables have one part."""

    name: str
    columns: list[str]
    rows: dict[str, list[Cell | None]]
    asides: dict[str, str]
    """What each row says besides its model's name."""

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows.values() for cell in row if cell]


def parts_of(scores: Sequence[Score]) -> Iterator[Part]:
    grouped: dict[str, dict[str, list[Score]]] = defaultdict(lambda: defaultdict(list))
    asides: dict[str, dict[str, str]] = defaultdict(dict)
    for score in scores:
        asides[score.part][score.model] = score.aside
        grouped[score.part][score.column].append(score)
    in_percent = any(_is_over_one(score) or "%" in score.text for score in scores)
    for name, columns in grouped.items():
        models = asides[name]
        rows: dict[str, list[Cell | None]] = {model: [] for model in models}
        headings = []
        places = {(s.model, s.column, s.text) for own in columns.values() for s in own}
        clashes = len(places) > len({place[:2] for place in places})
        in_percents = _scales(columns)
        for column, own in columns.items():
            percent = in_percents[_without_class(column)]
            headings.append(f"{column} (%)" if percent else column)
            by_model = defaultdict(list)
            for score in own:
                by_model[score.model].append(score)
            for model, row in rows.items():
                row.append(_cell(by_model[model], percent, in_percent, clashes))
        yield Part(name, headings, rows, models)


def _without_class(column: str) -> str:
    return "".join(column.partition(" of ")[:2])


def _scales(columns: dict[str, list[Score]]) -> dict[str, bool]:
    """Whether each is in percent. The classes of one metric share its scale."""
    pooled: dict[str, list[Score]] = defaultdict(list)
    for column, own in columns.items():
        pooled[_without_class(column)] += own
    return {column: _is_percent(own) for column, own in pooled.items()}


def _size(score: Score) -> float:
    number = re.search(r"\d*[.,·]?\d+", score.text)
    return float(re.sub("[,·]", ".", number[0])) if number else 0


def _is_over_one(score: Score) -> bool:
    metric = METRICS[score.metric]
    return metric.limits[1] == 1 and metric.needs != "probabilities" and _size(score) > 1


def _is_percent(column: Sequence[Score]) -> bool:
    """Papers leave the sign out, and also write 'Accuracy (%)' over 0.85."""
    bare = [score for score in column if "%" not in score.text and not score.doubt]
    if not bare:
        return False
    if 2 * sum(map(_is_over_one, bare)) > len(bare):
        return True
    metric = METRICS[bare[0].metric]
    if metric.sign < 0 and metric.limits[1] == 1 and metric.needs == "labels":
        return bare[0].percent
    return metric.name == "rae" and (bare[0].percent or max(map(_size, bare)) > 5)


def _cell(scores: Sequence[Score], percent: bool, in_percent: bool, clashes: bool) -> Cell | None:
    """Where a part's numbers clash, a heading was missed, so equal ones are in doubt too."""
    texts = [score.text for score in scores]
    if len(texts) > 1 and clashes:
        return Cell(" or ".join(texts), "the table has several numbers for this place")
    if not scores:
        return None
    return Cell(texts[0], scores[0].doubt or _doubt(scores[0], percent, in_percent))


def _doubt(score: Score, percent: bool, in_percent: bool) -> str:
    metric, text = METRICS[score.metric], score.text
    signed = re.search(r"%(?! ?CI)", text) is not None
    if percent and not signed:
        text = re.sub(r"\d[\d.,·]*", r"\g<0>%", text, count=1)
    try:
        Printed.parse(text)
    except InputError:
        return "it can't be read as one number"
    try:
        metric.read(text)
    except InputError:
        return f"{metric.label} can't have that value, unless its scale differs from its column's"
    if metric.limits[1] == 1 and 0 < _size(score) <= 1:
        too_small = metric.sign > 0 and (percent or signed)
        is_rate = metric.sign < 0 and metric.needs == "labels"
        unsaid = is_rate and in_percent and not (percent or signed)
        if too_small or unsaid:
            return "it may be a fraction or a percentage"
    return ""
