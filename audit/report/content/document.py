"""The whole report, in parts that the HTML and the Markdown each put together."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from audit.judge.plain.account import Account
from audit.model.result import Result
from audit.model.verdicts import badges
from audit.report import wording
from audit.report.blocks import Block, Line, Link, Paragraph, Section, aside, strong, table
from audit.report.content import page
from audit.report.content.evidence import evidence
from audit.report.content.methods import methods
from audit.report.content.places import Places, slugs
from audit.text import count

TITLE = "Which claims reproduce?"
TOP = "overview"

_TITLE_LENGTH = 62


@dataclass(frozen=True)
class PaperParts:
    title: str
    places: Places
    verdict: Sequence[Block]
    summary: Sequence[Block]
    """The rest of the page, down to its claims."""
    claims: Section
    letter: Sequence[Block]
    evidence: Sequence[Block]
    methods: Section
    """For a file that holds this paper alone."""


@dataclass(frozen=True)
class Document:
    overview: Sequence[Block]
    papers: Sequence[PaperParts]
    methods: Section


def document(result: Result) -> Document:
    accounts = [Account(paper) for paper in result.papers]
    names = slugs(paper.id for paper in result.papers)
    places = [
        Places.of(slug, [claim.id for claim in paper.claims])
        for slug, paper in zip(names, result.papers, strict=True)
    ]
    papers = [
        PaperParts(
            title=account.paper.paper.title,
            places=own,
            verdict=page.verdict(account),
            summary=page.summary(account, own),
            claims=page.claims(account, own),
            letter=page.letter_section(account, own),
            evidence=evidence(account, own),
            methods=methods(result.provenance, [account.paper]),
        )
        for account, own in zip(accounts, places, strict=True)
    ]
    overview = _overview(result, accounts, places)
    return Document(overview, papers, methods(result.provenance, result.papers))


def _overview(result: Result, accounts: Sequence[Account], places: Sequence[Places]) -> list[Block]:
    of_papers = all(account.has_authors for account in accounts)
    noun = "paper" if of_papers else "model"
    lede = (
        f"An audit of {count(len(accounts) + len(result.pending), noun)}.",
        "We re-ran what we could, with no step learning from test rows.",
        "Each verdict is about the headline number, never about the authors." if of_papers else "",
    )
    blocks: list[Block] = [Paragraph(lede, "lede")]
    if result.provenance.quick:
        blocks.append(Paragraph((strong("Provisional."), wording.PROVISIONAL), "notice"))
    rows = [_row(account, own) for account, own in zip(accounts, places, strict=True)]
    rows += [
        (name, wording.PENDING, "The run had not finished it when this was written.")
        for name in result.pending
    ]
    return [*blocks, *table((noun.title(), "Verdict", "Why"), rows, "overview")]


def _row(account: Account, places: Places) -> tuple[Line, ...]:
    paper, story = account.paper, account.headline
    title = shorten(paper.paper.title, _TITLE_LENGTH, placeholder=" …")
    return (
        (Link(paper.id, places.part("page")), aside(title)),
        badges(story.claim),
        (story.in_words(), aside(f"{account.besides()} {story.left_out}".strip())),
    )
