"""GitHub-flavoured Markdown: the report, the README's table and the gate's step summary."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from tabulate import DataRow, TableFormat, tabulate

from audit.model.gate import GateEntry, GateFinding, GateResult
from audit.model.result import Result
from audit.model.verdicts import Badge
from audit.report import escaping, gate_words, wording
from audit.report.blocks import (
    Block,
    Figures,
    Fold,
    Items,
    Line,
    Link,
    Paragraph,
    Section,
    Span,
    Styled,
    Table,
    aside,
    fold,
    spans,
    strong,
)
from audit.report.content.overview import headlines, notices
from audit.report.plots import CurvePlot, RangePlot
from audit.report.templating import TEMPLATES
from audit.text import count

FIGURES = "figures"

_ROW = DataRow("| ", " | ", " |")
_UNPADDED = TableFormat(
    lineabove=None,
    linebelowheader=lambda widths, _: "|" + "---|" * len(widths),
    linebetweenrows=None,
    linebelow=None,
    headerrow=_ROW,
    datarow=_ROW,
    padding=0,
    with_header_hide=None,
)


def markdown_report(report: Section) -> tuple[str, dict[str, str]]:
    """The text, and the SVG of each figure by its path beside it."""
    writer = _Writer()
    return writer.document([report]), writer.figures


def figure_path(svg: str) -> str:
    """Named by its content, so that a new run never alters a figure that the last report shows."""
    return f"{FIGURES}/plot-{sha256(svg.encode()).hexdigest()[:12]}.svg"


def headline_table(result: Result) -> str:
    """One row for each paper, with no link or figure, so that it can stand in any file."""
    table = replace(headlines(result, linked=False), plot=None)
    return _Writer().document([table, *notices(result)])


def step_summary(gate: GateResult) -> str:
    """Failures first, then what else changed and the findings; the rest folds away."""
    notable = [entry for entry in gate.entries if entry.failures or entry.changes]
    notable.sort(key=lambda entry: not entry.failures)
    rest = [entry for entry in gate.entries if not (entry.failures or entry.changes)]
    blocks: list[Block] = []
    if gate.quick:
        blocks.append(Paragraph((strong("Provisional."), wording.PROVISIONAL), "notice"))
    blocks += _gate_table(notable)
    blocks += _findings_table(gate.findings)
    state = "unchanged" if gate.against_baseline else "without a failure"
    blocks += fold(f"{count(len(rest), 'claim')} {state}", _gate_table(rest))
    return _Writer().document([Section(gate_words.headline(gate), blocks)], level=2)


def _gate_table(entries: Sequence[GateEntry]) -> list[Block]:
    rows = [
        (
            strong(gate_words.status(entry).upper())
            if entry.failures
            else gate_words.status(entry),
            (f"{entry.paper} / {entry.claim}", aside(entry.statement)),
            (gate_words.outcome(entry), *map(aside, gate_words.evidence(entry))),
            " ".join(gate_words.remarks(entry)),
        )
        for entry in entries
    ]
    return [Table(("Gate", "Claim", "Verdict", "Why"), rows)] if rows else []


def _findings_table(findings: Sequence[GateFinding]) -> list[Block]:
    rows = [
        (strong("FAIL") if f.fails else "note", f"{f.paper}: {gate_words.finding(f)}", f.message)
        for f in sorted(findings, key=lambda finding: not finding.fails)
    ]
    return [Table(("Gate", "Finding", "What was found"), rows)] if rows else []


class _Writer:
    def __init__(self) -> None:
        self.figures: dict[str, str] = {}

    def document(self, blocks: Iterable[Block], level: int = 1) -> str:
        return self._blocks(blocks, level, plots=True) + "\n"

    def _blocks(self, blocks: Iterable[Block], level: int, plots: bool) -> str:
        return "\n\n".join(filter(None, (self._block(block, level, plots) for block in blocks)))

    def _block(self, block: Block, level: int, plots: bool) -> str:
        match block:
            case Paragraph(line, role):
                return f"> {_line(line)}" if role == "notice" else _line(line)
            case Items(lines, "questions"):
                return "\n".join(f"{i}. {_line(line)}" for i, line in enumerate(lines, 1))
            case Items(lines):
                return "\n".join(f"- {_line(line)}" for line in lines)
            case Table(columns, rows, plot):
                table = _table(columns, rows)
                return f"{table}\n\n{self._figure(plot)}" if plot and plots else table
            case Figures(curves):
                return " ".join(map(self._figure, curves))
            case Fold(summary, blocks, state):
                is_open = state == "open"
                # A table's plot repeats its numbers; in a closed fold it isn't worth a file.
                inside = self._blocks(blocks, level, plots and is_open)
                opening = "<details open>" if is_open else "<details>"
                title = f"<summary>{escaping.markdown_in_tag(summary)}</summary>"
                return f"{opening}\n{title}\n\n{inside}\n\n</details>"
            case Section(title, blocks, anchor):
                target = f'<a name="{anchor}"></a>' if anchor else ""
                heading = f"{'#' * level} {target}{escaping.markdown(title)}"
                return f"{heading}\n\n{self._blocks(blocks, level + 1, plots)}"

    def _figure(self, plot: RangePlot | CurvePlot) -> str:
        svg = TEMPLATES.get_template("figure.svg.j2").render(plot=plot)
        path = figure_path(svg)
        self.figures[path] = svg
        return f"![{escaping.markdown(plot.title)}]({path})"


def _table(columns: Sequence[str], rows: Sequence[Sequence[Line]]) -> str:
    """Unpadded: padding would swell a long report, and GitHub renders only so much of a file."""
    cells = [[_line(cell) for cell in row] for row in rows]
    headers = [escaping.markdown(column) for column in columns]
    return str(tabulate(cells, headers, tablefmt=_UNPADDED, disable_numparse=True, stralign=None))


@lru_cache(maxsize=20_000)
def _line(line: Line) -> str:
    written = ""
    previous: Span = ""
    for span in spans(line):
        if isinstance(span, Styled) and span.style == "aside":
            written += "<br>" if written else ""
        elif isinstance(previous, Badge):
            written += "<br>" if isinstance(span, Badge) else ". "
        elif written:
            written += " "
        written += _span(span)
        previous = span
    return written


def _span(span: Span) -> str:
    match span:
        case Badge(symbol, label):
            return f"{symbol} **{label}**"
        case Link(label, anchor):
            return f"[{escaping.markdown(label)}](#{anchor})"
        case Styled("strong", content):
            return f"**{escaping.markdown(content)}**"
        case Styled("code", content):
            return escaping.markdown_code(content)
        case Styled(_, content):
            return f"<sub>{escaping.markdown(content)}</sub>"
        case str():
            return escaping.markdown(span)
