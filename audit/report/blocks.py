"""A report as a tree of blocks. Text in it is raw: each renderer escapes it for its own format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from audit.model.verdicts import Badge
from audit.report.plots import CurvePlot, RangePlot


@dataclass(frozen=True)
class Styled:
    style: Literal["strong", "aside", "code"]
    """An aside is a quieter line of its own."""
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str


Span = str | Styled | Link | Badge
Line = Span | tuple[Span, ...]

_LONG_TABLE = 10
_SHORT_CELL = 24


def strong(text: str) -> Span:
    return text and Styled("strong", text)


def aside(text: str | None) -> Span:
    return Styled("aside", text) if text else ""


def spans(line: Line) -> list[Span]:
    return [span for span in (line if isinstance(line, tuple) else (line,)) if span]


@dataclass(frozen=True)
class Paragraph:
    line: Line
    role: Literal["body", "lede", "note", "notice"] = "body"


@dataclass(frozen=True)
class Items:
    lines: Sequence[Line]
    role: Literal["bullets", "terms", "questions"] = "bullets"


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]
    plot: RangePlot | None = None
    """One strip for each row, drawn from the numbers in that row."""

    @property
    def terse(self) -> bool:
        """Every cell is a word or a number, so the table needs little room."""
        cells = (cell for row in self.rows for cell in row)
        return not self.plot and all(isinstance(c, str) and len(c) <= _SHORT_CELL for c in cells)


@dataclass(frozen=True)
class Figures:
    plots: Sequence[CurvePlot]


@dataclass(frozen=True)
class Fold:
    summary: str
    blocks: Sequence["Block"]
    state: Literal["open", "closed", "minor"] = "closed"
    """Printing opens a closed fold, and leaves a minor one as it is."""


@dataclass(frozen=True)
class Section:
    """Its heading's level is its depth in the tree."""

    title: str
    blocks: Sequence["Block"]
    anchor: str = ""
    role: Literal["plain", "paper", "claim"] = "plain"


Block = Paragraph | Items | Table | Figures | Fold | Section


def section(title: str, blocks: Sequence[Block]) -> list[Block]:
    """Nothing, if there is nothing to put under the title."""
    return [Section(title, blocks)] if blocks else []


def fold(summary: str, blocks: Sequence[Block]) -> list[Block]:
    return [Fold(summary, blocks)] if blocks else []


def items(lines: Sequence[Line]) -> list[Block]:
    filled = [line for line in lines if spans(line)]
    return [Items(filled)] if filled else []


def titled(title: str, table: Table) -> list[Block]:
    """A long table folds away behind its title."""
    if len(table.rows) > _LONG_TABLE:
        return [Fold(f"{title} ({len(table.rows)} rows)", [table])]
    return [Paragraph(strong(title)), table] if table.rows else []
