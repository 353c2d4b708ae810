"""A report as a tree of blocks. Text in it is raw: each renderer escapes it for its own format."""

from collections.abc import Iterable, Iterator, Sequence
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
TableRole = Literal["figures", "overview", "claims"]


def strong(text: str) -> Span:
    return text and Styled("strong", text)


def aside(text: str | None) -> Span:
    return Styled("aside", text) if text else ""


def spans(line: Line) -> list[Span]:
    return [span for span in (line if isinstance(line, tuple) else (line,)) if span]


@dataclass(frozen=True)
class Paragraph:
    line: Line
    role: Literal["body", "lede", "note", "notice", "links"] = "body"


@dataclass(frozen=True)
class Items:
    lines: Sequence[Line]
    role: Literal["bullets", "terms", "numbered"] = "bullets"


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]
    role: TableRole = "figures"
    """On a phone, figures scroll sideways, and each row of the others becomes a card."""


@dataclass(frozen=True)
class Curves:
    plots: Sequence[CurvePlot]


@dataclass(frozen=True)
class Section:
    """Its heading's level is its depth in the tree."""

    title: str
    blocks: Sequence["Block"]
    anchor: str = ""
    role: Literal["plain", "page", "evidence", "letter", "claim"] = "plain"


Block = Paragraph | Items | Table | RangePlot | Curves | Section


def section(title: str, blocks: Sequence[Block]) -> list[Block]:
    """Nothing, if there is nothing to put under the title."""
    return [Section(title, blocks)] if blocks else []


def items(lines: Iterable[Line]) -> list[Block]:
    filled = [line for line in lines if spans(line)]
    return [Items(filled)] if filled else []


def table(
    columns: Sequence[str],
    rows: Sequence[Sequence[Line]],
    role: TableRole = "figures",
) -> list[Block]:
    """Without the columns that are empty in every row, and nothing if there is no row."""
    kept = [i for i in range(len(columns)) if any(spans(row[i]) for row in rows)]
    cells = [[row[i] for i in kept] for row in rows]
    return [Table([columns[i] for i in kept], cells, role)] if rows else []


def anchors(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Section):
            yield from filter(None, (block.anchor, *anchors(block.blocks)))
