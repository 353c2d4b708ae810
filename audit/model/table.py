"""The `tables` section: a paper's table of results, whose rows become ordinary claims."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from audit.errors import InputError, suggestion
from audit.model.base import Id, Model, Text, Texts, problem
from audit.model.claim import Claim, Margin, Ranking
from audit.stats.metrics import Metric, metric
from audit.stats.printed import Printed

_BLANKS = {"", "-", "--", "–", "—", "−", "_", "na", "n/a", "nr", "nan", "none"}
_IN_PERCENT = re.compile(r"\s*(\(%\)|%)$")
_ID_PART = 30


def _cells(row: Any) -> Any:
    """In a list, YAML cuts `0.95 (0.93, 0.97)` at its comma."""
    cells: list[Any] = []
    for cell in row if isinstance(row, list | tuple) else [row]:
        if cells and isinstance(cells[-1], str) and cells[-1].count("(") > cells[-1].count(")"):
            cells[-1] += f", {getattr(cell, 'text', cell)}"
        else:
            cells.append(cell)
    return cells


Row = Annotated[tuple[Text | None, ...], BeforeValidator(_cells)]


class ResultTable(Model):
    id: Id | None = None
    """Starts the id of each of its claims. By default it is made from `where`."""
    where: Text | None = None
    metrics: Texts = Field(min_length=1)
    """The columns. Write `accuracy (%)` where the cells are percentages with no sign."""
    rows: dict[Id, Row] = Field(min_length=1)
    """Each method's scores as printed, with `-` for a blank cell."""
    best: Id | None = None
    """The method that the paper puts forward: the headline, and a ranking over the other rows."""
    experiment: Id | None = None
    note: Text | None = None
    margin: Margin | None = None
    test_set: Text | None = None
    """Tables and claims with the same name here were scored on the same rows."""

    @model_validator(mode="after")
    def _readable(self) -> Self:
        names: list[str] = []
        for j, heading in enumerate(self.metrics):
            try:
                names.append(_metric(heading).name)
            except InputError as error:
                raise problem(str(error), "metrics", j) from None
            if names[-1] in names[:-1]:
                raise problem(f"'{heading}' is {names[-1]}, which is given already.", "metrics", j)
        for name, row in self.rows.items():
            if len(row) != len(names):
                message = f"{len(row)} values for {len(names)} metrics. Write - for a blank cell."
                raise problem(message, "rows", name)
            try:
                self._scores(name)
            except InputError as error:
                raise problem(str(error), "rows", name, *error.at) from None
        if not any(map(self._scores, self.rows)):
            raise problem("Every cell is blank. Type the printed scores.", "rows")
        if self.best and self.best not in self.rows:
            raise problem(f"No row '{self.best}'. {suggestion(self.best, self.rows)}", "best")
        return self

    def _scores(self, name: str) -> dict[str, str]:
        scores = {}
        for j, (heading, cell) in enumerate(zip(self.metrics, self.rows[name], strict=True)):
            if cell is None or cell.strip().casefold() in _BLANKS:
                continue
            text = _as_percentage(cell) if _IN_PERCENT.search(heading) else cell
            try:
                _metric(heading).read(text)
            except InputError as error:
                raise InputError(str(error), j) from None
            scores[_metric(heading).name] = text
        return scores

    def prefix(self, position: int) -> str:
        """`Table 4` gives table-4, so that ids outlast added rows and added tables."""
        words = re.findall(r"[a-z0-9]+", re.split(r"[,(:]", self.where or "")[0].casefold())
        return self.id or "-".join(words)[:_ID_PART] or f"table-{position + 1}"

    def row_claims(self, prefix: str) -> dict[str, Claim]:
        return {
            name: self._claim(
                f"{prefix}-{name}", method=name, scores=scores, test_set=self.test_set
            )
            for name in self.rows
            if (scores := self._scores(name))
        }

    def ranking_claim(self, prefix: str, unavailable: Collection[str]) -> Claim | None:
        """Only what the table shows: the first metric on which `best` leads the most rows."""
        best = self.best
        if best is None:
            return None
        ours = self._scores(best)

        def behind(name: str) -> list[str]:
            theirs = {row: self._scores(row).get(name) for row in self.rows}
            return [
                row
                for row, text in theirs.items()
                if text and row not in unavailable and _leads(metric(name), ours[name], text)
            ]

        name = max(ours, key=lambda name: len(behind(name)), default=None)
        if name is None or not behind(name):
            return None
        ranking = Ranking(best=best, over=tuple(behind(name)), metric=name)
        return self._claim(f"{prefix}-ranking", ranking=ranking)

    def _claim(self, id: str, **keys: Any) -> Claim:
        return Claim(
            id=id[:80],
            where=self.where,
            experiment=self.experiment,
            note=self.note,
            margin=self.margin,
            **keys,
        )


def _metric(heading: str) -> Metric:
    return metric(_IN_PERCENT.sub("", heading))


def _as_percentage(cell: str) -> str:
    return (
        cell if re.search(r"%(?!\s*CI)", cell) else re.sub(r"\d[\d.,·]*", r"\g<0>%", cell, count=1)
    )


def _leads(measure: Metric, ours: str, theirs: str) -> bool:
    return measure.sign * (Printed.parse(ours).exact - Printed.parse(theirs).exact) > 0
