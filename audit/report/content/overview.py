"""The whole report: the first screen, the guide, each paper, and the provenance."""

from textwrap import shorten

from audit.model.result import PaperResult, Result
from audit.report import pick, wording
from audit.report.blocks import (
    Block,
    Items,
    Line,
    Link,
    Paragraph,
    Section,
    Styled,
    Table,
    aside,
    strong,
)
from audit.report.content.paper import paper_section
from audit.report.content.scores import glance
from audit.text import count

_TITLE_LENGTH = 64


def report(result: Result) -> Section:
    claims = [claim for paper in result.papers for claim in paper.claims]
    papers = count(len(result.papers) + len(result.pending), "paper")
    blocks: list[Block] = [
        Paragraph(
            f"An audit of {papers}, re-run so that no step that learns sees a test row.",
            "lede",
        ),
        *notices(result),
        headlines(result, linked=True),
        Paragraph(f"In all, {wording.tally(claims)}.", "note"),
        _guide(),
        *(
            paper_section(paper, _anchor(i), result.provenance.quick)
            for i, paper in enumerate(result.papers)
        ),
        _provenance(result),
    ]
    return Section("Which claims reproduce?", blocks)


def notices(result: Result) -> list[Block]:
    found: list[Block] = []
    if result.provenance.quick:
        found.append(Paragraph((strong("Provisional."), wording.PROVISIONAL), "notice"))
    if result.pending:
        text = f"The run had not finished {', '.join(result.pending)} when this was written."
        found.append(Paragraph((strong("Pending."), text), "notice"))
    return found


def headlines(result: Result, linked: bool) -> Table:
    """One row for each paper: its headline claim."""
    rows = []
    for i, paper in enumerate(result.papers):
        name = Link(paper.id, _anchor(i)) if linked else strong(paper.id)
        rows.append((paper.id, (name, aside(_gist(paper))), pick.headline(paper)))
    return glance("Paper", "The headline claim of each paper", rows, result.pending)


def _anchor(index: int) -> str:
    return f"paper-{index + 1}"


def _gist(paper: PaperResult) -> str:
    claim = pick.headline(paper)
    title = shorten(paper.paper.title, _TITLE_LENGTH, placeholder=" …")
    return wording.dotted(title, "" if claim.scores else claim.statement)


def _guide() -> Section:
    outcomes = [(outcome, outcome.meaning) for outcome in wording.OUTCOMES.values()]
    terms = [(strong(f"{term}."), meaning) for term, meaning in wording.TERMS.items()]
    fairness = (
        "Each method was rebuilt from its paper's description, so a gap may come from something "
        "that the paper leaves unsaid. A verdict is about a number, never about its authors."
    )
    blocks: list[Block] = [
        Paragraph(fairness),
        Items(outcomes, "terms"),
        Paragraph("The tables and plots use these terms."),
        Items(terms, "terms"),
    ]
    return Section("How to read this", blocks)


def _provenance(result: Result) -> Section:
    run = result.provenance
    facts = {
        "Repeat it with": run.command and Styled("code", run.command),
        "Seed": str(run.seed),
        "Budgets": "quick, so the results are provisional" if run.quick else "full",
        "Forests": "scikit-learn's throughout (--reference)" if run.reference else "",
        "Code": run.code and Styled("code", run.code),
        "Versions": ", ".join(f"{name} {version}" for name, version in run.versions.items()),
    }
    sources = {(s.name, s.rows, s.sha256): s for paper in result.papers for s in paper.data}
    inputs: list[tuple[Line, Line]] = [
        *(((paper.id, aside("claim file")), paper.sha256) for paper in result.papers),
        *(((s.name, aside(f"data, {count(s.rows, 'row')}")), s.sha256) for s in sources.values()),
    ]
    listed = Items([(strong(f"{name}:"), fact) for name, fact in facts.items() if fact])
    return Section("Provenance", [listed, Table(("Input", "SHA-256"), inputs)], role="paper")
