"""The terminal's building blocks, and the views of commands that tell no paper's story.

Text wraps and is never cut off, however narrow the terminal.
"""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.constrain import Constrain
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from audit.model.gate import GateResult
from audit.model.result import ArithmeticResult, Finding
from audit.report import gate_words, wording
from audit.report.escaping import line, plain
from audit.text import count

_WIDEST = 100
_MATRICES_SHOWN = 5
_ARITHMETIC_COLOURS = {"consistent": "green", "inconsistent": "red", "not_checked": "default"}
_GATE_COLOURS = {"pass": "green", "skipped": "default", "fail": "bold red", "error": "bold red"}


def arithmetic_view(result: ArithmeticResult) -> RenderableType:
    matrices = [text(wording.matrix(cells)) for cells in result.matrices[:_MATRICES_SHOWN]]
    return page(
        *_arithmetic(result),
        *section("Among the matrices that fit", matrices),
        *section("Questions for the authors", [bullet(q) for q in result.questions]),
    )


def findings_view(findings: Sequence[Finding]) -> RenderableType:
    return page(*map(_finding, findings)) if findings else Text("No findings.")


def _finding(finding: Finding) -> RenderableType:
    """A doubt ends in its question."""
    question = finding.question if finding.state else None
    said = [text(each) for each in (finding.message, question) if each]
    return _labelled(wording.dotted(finding.code, finding.data, finding.claim), said)


def gate_view(gate: GateResult) -> RenderableType:
    """Against a baseline, only the claims that changed or fail. Findings are always shown."""
    parts: list[RenderableType] = []
    shown = [e for e in gate.entries if e.failures or e.changes or not gate.against_baseline]
    for entry in sorted(shown, key=lambda entry: bool(entry.failures)):
        status = gate_words.status(entry)
        title, *said = gate_words.entry_lines(entry)
        remarks = Group(text(title, "bold"), *map(text, said))
        parts.append(hanging(text(status.upper(), _GATE_COLOURS[status]), 8, remarks))
    if unchanged := len(gate.entries) - len(shown):
        parts.append(Text(f"{count(unchanged, 'claim')} unchanged."))
        parts += map(text, gate_words.left_out_by_paper(e for e in gate.entries if e not in shown))
    for finding in sorted(gate.findings, key=lambda finding: finding.fails):
        label = Text("FAIL", _GATE_COLOURS["fail"]) if finding.fails else Text("NOTE", "yellow")
        name = text(f"{finding.paper}: {gate_words.finding(finding)}", "bold")
        told = map(text, (finding.message, *finding.advice))
        parts.append(hanging(label, 8, Group(name, *told)))
    closing = text(f"{gate_words.headline(gate)}.", "bold green" if gate.passed else "bold red")
    return page(*parts, Text(), *provisional(gate.quick), closing)


def _arithmetic(result: ArithmeticResult) -> list[RenderableType]:
    colour = _ARITHMETIC_COLOURS[result.arithmetic]
    return [
        Text.assemble((result.arithmetic, f"bold {colour}"), ": ", text(result.reason)),
        *map(text, wording.arithmetic_remarks(result)),
    ]


def provisional(quick: bool) -> list[RenderableType]:
    return [Text(f"Provisional. {wording.PROVISIONAL}", "yellow")] if quick else []


def text(content: str, style: str = "") -> Text:
    """The one way in for a stranger's words: `Text` reads no markup."""
    return Text(plain(line(content)), style, overflow="fold")


def page(*parts: RenderableType) -> RenderableType:
    return Constrain(Group(*parts), _WIDEST)


def section(title: str, parts: Sequence[RenderableType]) -> list[RenderableType]:
    return [Text(), Text(title, "bold"), indented(Group(*parts))] if parts else []


def hanging(label: Text, width: int, body: RenderableType) -> Table:
    grid = Table.grid(Column(width=width), Column(ratio=1, overflow="fold"), expand=True)
    grid.add_row(label, body)
    return grid


def _labelled(label: str, parts: Sequence[RenderableType]) -> Group:
    return Group(text(label, "bold"), indented(Group(*parts)))


def bullet(content: str) -> Table:
    return hanging(Text("-"), 2, text(content))


def indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)
