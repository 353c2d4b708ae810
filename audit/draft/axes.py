"""The ways in which a table sorts its numbers: by model, metric, class or dataset."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from audit.draft.headings import Heading

OF_MODELS = re.compile(r"(?i)model|classifier|method|algorithm|technique|approach|learner|^ML$")
OF_CLASSES = re.compile(r"(?i)\b(?:class|classes|labels?|categor\w+|attack|diagnosis)\b")
_NUMBERED = re.compile(r"(?i)(?:(?:fold|run|split|trial|epoch|s?\W*no)s?\W*)?[\d,]+")
TRAINING = re.compile(r"(?i)\b(?:on )?train(?:ing)?(?: ?(?:set|data(?:set)?|phase))?\b")
TEST = re.compile(r"(?i)\b(?:on )?test(?:ing)?(?: ?(?:set|data(?:set)?|phase))?\b")
AVERAGE = re.compile(r"(?i)\b(macro|micro|weighted)\b(?:[ -]?(?:avg|averaged?)\b\.?)?")
CLASS = re.compile(r"(?i)\bclass ?-?(\d+)\b")


@dataclass(frozen=True, eq=False)
class Axis:
    """A column of names, the lines between rows, or the header."""

    title: str
    names: Sequence[Heading]
    across: bool = False

    def at(self, row: int, column: int) -> Heading:
        return self.names[column if self.across else row]

    @cached_property
    def distinct(self) -> set[str]:
        return {name.rest for name in self.names if name.rest}

    @cached_property
    def names_metrics(self) -> bool:
        return any(name.metrics for name in self.names)

    @cached_property
    def name_count(self) -> int:
        return sum(map(_is_a_name, self.distinct))

    @cached_property
    def lists_cases(self) -> bool:
        """Datasets, folds or numbered items, which no model's name is."""
        numbered = [name for name in self.distinct if _NUMBERED.fullmatch(name)]
        return bool(re.search(r"(?i)data", self.title)) or 2 * len(numbered) > len(self.distinct)

    @cached_property
    def lists_classes(self) -> bool:
        if self.across or OF_MODELS.search(self.title):
            return False
        averaged = any(
            re.fullmatch(r"(?i)(macro|weighted) ?av\w+\.?", name) for name in self.distinct
        )
        return averaged or self.distinct == {"0", "1"} or bool(OF_CLASSES.search(self.title))


def _is_a_name(text: str) -> bool:
    """Anything but a word for the rows that were scored, or for an average."""
    for form in (TRAINING, TEST, AVERAGE, CLASS):
        text = form.sub("", text)
    return re.search(r"\w", re.sub(r"(?i)validation|average|avg", "", text)) is not None


def is_a_class(name: str) -> bool:
    return not (AVERAGE.search(name) or re.match(r"(?i)av[eg]|total|overall|mean|accuracy", name))
