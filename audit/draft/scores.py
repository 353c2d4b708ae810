"""Say of each number in a grid whose score it is, and of which metric."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from audit.draft.axes import AVERAGE, CLASS, OF_CLASSES, OF_MODELS, TEST, TRAINING, Axis, is_a_class
from audit.draft.cells import is_blank, is_numeric, without_marks
from audit.draft.grid import CAPTION, Found, joined
from audit.draft.headings import OTHER_MEASURE, Heading, heading, headings
from audit.draft.models import is_model
from audit.stats.metrics import METRICS

CITATION = re.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\](?<!, \d\d\])|\bet\.? al\b")
_OF_OTHER_NUMBERS = re.compile(r"(?i)^[^.]*\.?[^.]*\b(?:p-?values?|differences?|gains?|ranks?)\b")
_OF_COUNTS = re.compile(r"(?i)\b(?:confusion|matrix|[TF][PN]|actual|predicted|support|time)\b|^$")
_OF_RUNS = re.compile(r"(?i)\b(?:folds?|cross.validation|runs?|splits?|iterations?|trials?)\b")
_SERIAL = re.compile(r"(?i)(?:s[lr]?\W{0,2})?(?:no?\W?|#|id|rank)|")


@dataclass(frozen=True)
class Score:
    model: str
    column: str
    """As a claim file heads it, such as 'training accuracy'."""
    metric: str
    aside: str
    """What its row says besides the model's name."""
    part: str
    """What else tells it from the table's other numbers, such as a dataset's name."""
    text: str
    percent: bool
    """The table says that it is a percentage."""
    doubt: str


@dataclass(frozen=True)
class Reading:
    scores: list[Score]
    unread: list[str]
    """The headings over numbers that are no score that the audit knows."""


def read_scores(found: Found) -> Reading:
    table = _Reader(found)
    scores = list(table.scores())
    return Reading(scores, list(dict.fromkeys(table.unread)))


class _Reader:
    def __init__(self, found: Found) -> None:
        self._grid = found.grid
        # In a caption in capitals, FOR is a word, not the false omission rate.
        caption = (
            found.caption.replace(" FOR ", " for ") if found.caption.isupper() else found.caption
        )
        self._caption = CAPTION.sub("", caption, count=1)
        self._unnamed = f"the model of {found.name or 'the table'}"
        self.unread: list[str] = []
        self._doubts = [row.doubt for row in found.grid.rows]
        titles = headings(found.grid.headings)
        self._numeric = [j for j, title in enumerate(titles) if self._holds_scores(j, title)]
        names = [t if j in self._numeric else heading("") for j, t in enumerate(titles)]
        self._header = Axis("", names, across=True)
        worded = [j for j in range(len(titles)) if j not in self._numeric]
        sides = [self._side(j) for j in worded if not self._is_remark(j)]
        sections = Axis("", headings([row.section for row in found.grid.rows]))
        self._sides = [side for side in sides if side]
        self._axes = [*self._sides, self._header, sections]
        self._metrics = next(
            (axis for axis in (self._header, *self._axes) if axis.names_metrics), None
        )
        self._models = self._model_axis()

    def _column(self, j: int) -> list[str]:
        return [row[j] for row in self._grid.cells]

    def _holds_scores(self, j: int, title: Heading) -> bool:
        filled = [cell for cell in self._column(j) if not is_blank(cell)]
        numbers = list(filter(is_numeric, filled))
        if not numbers or (not title.metrics and 2 * len(numbers) <= len(filled)):
            return False
        whole = all(re.fullmatch(r"\d+[.)]?|\d+ ?[:/-] ?\d+", cell) for cell in numbers)
        if j == 0 and not title.metrics:
            return not whole and len(self._grid.headings) == 1
        named = any(heading(text).metrics for text in self._grid.headings[j:])
        return bool(title.metrics) or not (whole and named)

    def _is_remark(self, j: int) -> bool:
        """Words to the right of the scores, such as a time or a verdict, seldom name anything."""
        if not self._numeric or not 0 < self._numeric[0] < j:
            return False
        title, cells = self._grid.headings[j], self._column(j)
        titled = OF_MODELS.search(title) or OF_CLASSES.search(title) or "data" in title.casefold()
        return not (titled or any(CITATION.search(cell) or is_model(cell) for cell in cells))

    def _side(self, j: int) -> Axis | None:
        """A name that serves several rows stands in the first of them, or in their middle."""
        cells, title = self._column(j), self._grid.headings[j]
        filled = [i for i, cell in enumerate(cells) if cell]
        counts_up = [c.rstrip(".)").lstrip("0") for c in cells] == [str(i + 1) for i in filled]
        if not filled or (counts_up and _SERIAL.fullmatch(title)):
            return None
        if j > 0 and _OF_COUNTS.search(title) and all(is_numeric(cells[i][:9]) for i in filled):
            return None
        size = len(cells) // len(filled)
        even = size * len(filled) == len(cells)
        if even and all(i // size == k for k, i in enumerate(filled)):
            cells = [cells[filled[i // size]] for i in range(len(cells))]
        if not cells[0]:
            for i in (i for i, cell in enumerate(cells) if not cell):
                self._doubts[i] = "it is unclear which name this row has"
        for i in range(1, len(cells)):
            cells[i] = cells[i] or cells[i - 1]
        named = headings(cells)
        if not self._header.names_metrics and any(name.metrics for name in named):
            return Axis(title, named)
        if not (OF_CLASSES.search(title) or not title):
            cells = [f"{title} {cell}" if re.fullmatch(r"[\d.]+", cell) else cell for cell in cells]
        return Axis(title, [Heading((), cell, False) for cell in cells])

    def _model_axis(self) -> Axis | None:
        def known(axis: Axis) -> float:
            return sum(map(is_model, axis.distinct)) / len(axis.distinct)

        def titled(axis: Axis) -> bool:
            if len(axis.distinct) > 1 and all(map(OF_MODELS.search, axis.distinct)):
                return not any(
                    OF_MODELS.search(side.title) for side in self._sides if side is not axis
                )
            return OF_MODELS.search(axis.title) is not None and axis is not self._metrics

        axes = [axis for axis in self._axes if axis.name_count]
        axes = [axis for axis in axes if not (axis.lists_classes or _OF_RUNS.search(axis.title))]
        if likely := [axis for axis in axes if known(axis) or titled(axis)]:
            return max(likely, key=lambda axis: known(axis) + titled(axis) / 2)
        axes = [axis for axis in axes if not axis.lists_cases]
        if self._metrics is None:  # Then the header has the models, if the rows can't be any.
            only_cases = self._sides and all(side.lists_cases for side in self._sides)
            compares = re.search(r"(?i)compar", self._caption)
            return self._header if only_cases and compares and self._header in axes else None
        if others := [axis for axis in axes if axis is not self._metrics]:
            return others[0]
        scored = [name for name in self._metrics.names if name.metrics]
        return self._metrics if self._metrics in axes and all(n.rest for n in scored) else None

    def _sole_model(self) -> str:
        """Of a table about one model: the caption may name it."""
        words = re.findall(r"[^\s,.:;()]+", self._caption)[:40]
        for size in (4, 3, 2, 1):
            runs = (" ".join(words[i : i + size]) for i in range(len(words) - size + 1))
            if len(names := set(filter(is_model, runs))) == 1:
                return names.pop()
        return self._unnamed

    def scores(self) -> Iterator[Score]:
        corner = [title for j, title in enumerate(self._grid.headings) if j not in self._numeric]
        around = heading(joined([*corner, self._caption]))
        other = OTHER_MEASURE.search(joined([*self._grid.headings, self._caption]))
        vague = len(around.metrics) != 1 or other or _OF_OTHER_NUMBERS.search(self._caption)
        if self._metrics is None and (vague or self._models is None):
            return
        if _lists_settings(self._caption) and len(self._numeric) == 1:
            return
        sole = "" if self._models else self._sole_model()
        for i, row in enumerate(self._grid.cells):
            for j in (j for j in self._numeric if not is_blank(row[j])):
                named = self._metrics.at(i, j) if self._metrics else around
                said = [
                    axis.at(i, j) for axis in self._axes if axis in (self._metrics, self._header)
                ]
                if not named.metrics or any(each.is_no_score for each in said):
                    across = self._metrics is None or self._metrics.across or named.metrics
                    self.unread.append(self._grid.headings[j] if across else named.rest)
                    continue
                yield self._score(i, j, named, sole, around.percent)

    def _score(self, i: int, j: int, named: Heading, sole: str, percent: bool) -> Score:
        model = self._models.at(i, j).rest if self._models else sole
        others = [axis for axis in self._axes if axis is not self._models]
        words, aside, label = [], [], ""
        for axis in others:
            name = axis.at(i, j).rest
            if axis.lists_classes and is_a_class(name):
                label = CLASS.sub(r"\1", name)
            elif self._names_each_row(self._models) and self._is_aside(axis):
                aside.append(name)
            elif self._models in self._sides and self._names_each_row(axis):
                model = f"{model} ({name})"
            elif axis is not self._metrics or axis.at(i, j).metrics:
                words.append(name)
        rest, metric, doubt = joined(words), named.metrics[0], self._doubts[i]
        if (said := TRAINING.search(model) or TEST.search(model)) and not is_model(model):
            bare = " ".join(model.replace(said[0], "").replace("()", "").split())
            apart = self._models not in self._sides or self._models is self._metrics
            if bare and (apart or f"({said[0]})" in model or is_model(bare)):
                model, rest = bare, joined([rest, said[0]])
        if found := CLASS.search(rest):
            label, rest = found[1], CLASS.sub("", rest)
        average = AVERAGE.search(rest)
        if average and (averaged := f"{metric}_{average[1].casefold()}") in METRICS:
            metric, rest = averaged, AVERAGE.sub("", rest)
        elif average and metric == "accuracy":  # It is the same however the others are averaged.
            rest = AVERAGE.sub("", rest)
        if not label and heading(rest).metrics == ("accuracy",) and not heading(rest).rest:
            metric, rest = "accuracy", ""  # The line of a classification report.
        column = metric
        if self._on_training_rows(rest):
            column, rest = f"training {metric}", TRAINING.sub("", rest)
        elif not TRAINING.search(rest):
            rest = TEST.sub("", rest)
        if label and column == metric and METRICS[metric].binary_only:
            column = f"{metric} of {label}"
        elif label and METRICS[metric].binary_only:
            doubt = f"it is a training score of the class {label}, which no claim can hold"
        elif label:
            # One accuracy beside a model's several classes is that of them all.
            rest = joined([rest, f"class {label}"]) if all(self._column(j)) else rest
        if len(named.metrics) > 1:
            doubt = "its heading names several metrics"
        text = without_marks(self._grid.cells[i][j])
        part = " ".join(rest.replace("()", "").split()).strip(" ,-")
        model = re.sub(r"\^\w+|[*\u2217†‡]+$", "", model).strip()
        model = re.sub(r"^\(([^()]*)\)$", r"\1", model) or self._unnamed
        if CITATION.search(joined(aside)):
            model, aside = f"{model} ({joined(aside)})", []
        return Score(
            model, column, metric, joined(aside), part, text, named.percent or percent, doubt
        )

    def _on_training_rows(self, words: str) -> bool:
        """Not for '80% training', which is a split's size."""
        if TRAINING.search(words) or TEST.search(words):
            return not TEST.search(words) and not re.search(r"\d ?%", words)
        caption = self._caption
        on_training = re.search(r"(?i)training (?:set|data|accuracy|results|performance)", caption)
        return bool(on_training) and not re.search(r"(?i)test|validat|\d ?%", caption)

    def _is_aside(self, axis: Axis) -> bool:
        """Such as a model's settings or its family. These make no parts, as datasets do."""
        if axis.across or axis is self._metrics or re.search(r"(?i)data", axis.title):
            return False
        return 1 < len(axis.distinct) == axis.name_count

    def _names_each_row(self, axis: Axis | None) -> bool:
        if axis not in self._sides or axis is None or axis is self._metrics:
            return False
        return len(axis.distinct) == len(axis.names) and axis.name_count > 0


def _lists_settings(caption: str) -> bool:
    """Such a table may have a line that reads 'Metric: accuracy', over its number of epochs."""
    of_results = heading(caption).metrics or re.search(r"(?i)result|perform|compar|effect", caption)
    return not of_results and bool(
        re.search(r"(?i)parameter|setting|set-?up|configuration", caption)
    )
