"""A paper's evidence, for a statistician. Each thing is said once, where it first applies."""

from collections.abc import Iterator

from audit.judge.plain.account import Account
from audit.judge.plain.problems import by_gravity, title_of
from audit.model.answering import advice
from audit.model.paper import AS_STATED
from audit.model.result import DataSource, PaperResult
from audit.report import wording
from audit.report.blocks import Block, Line, Span, Styled, aside, items, section, strong
from audit.report.content.claim import claim_sections
from audit.report.content.curves import curve_blocks
from audit.report.content.flaws import ranking_blocks
from audit.report.content.places import Places
from audit.text import count

_STATES = {
    "open": "an open doubt",
    "confirmed": "a confirmed doubt",
    "harmless": "a doubt that proved harmless",
    "cleared": "a doubt that was cleared",
}


def evidence(account: Account, places: Places) -> list[Block]:
    paper = account.paper
    assumed = ((assumption.what, aside(assumption.why)) for assumption in paper.assumed)
    return [
        *section("Readings", items(_readings(paper))),
        *section("Assumptions", items(assumed)),
        *section("The data", items([*map(_source, paper.data), *paper.verified])),
        *section("Findings", items(_findings(paper))),
        *section("Claim by claim", claim_sections(account, places)),
        *section("Which flaw fits all the scores", ranking_blocks(paper.flaw_ranking)),
        *section("Curves", curve_blocks(account)),
    ]


def _readings(paper: PaperResult) -> Iterator[Line]:
    """A table or a design stands beside the first reading that has it."""
    said: set[str] = set()
    why = {AS_STATED: "", **{note.id: note.why for note in paper.readings}}
    for reading, reason in why.items():
        facts = [fact for fact in _facts(paper, reading) if fact not in said]
        said.update(facts)
        if facts or paper.readings:
            yield strong(f"{wording.reading_label(reading)}:"), reason, *map(aside, facts)


def _facts(paper: PaperResult, reading: str) -> list[str]:
    runs = [r for claim in paper.claims for r in claim.readings if r.reading == reading and r.data]
    designs = (f"Design: {run.design}." for run in runs if run.scores)
    return list(dict.fromkeys([*(f"Data: {run.data}." for run in runs), *designs]))


def _source(source: DataSource) -> Line:
    stand_in = " (a stand-in, not the paper's data)" if source.stand_in else ""
    credit = aside(wording.dotted(source.credit, source.licence))
    return (
        strong(f"{source.name}{stand_in}:"),
        f"{count(source.rows, 'row')}.",
        *source.faults,
        credit,
    )


def _findings(paper: PaperResult) -> Iterator[Line]:
    for alike in by_gravity(paper.findings, paper.claims):
        for finding in alike:
            about = wording.dotted(finding.data, finding.claim, _STATES.get(str(finding.state)))
            line: tuple[Span, ...] = (strong(f"{title_of(finding)}."), finding.message)
            if advised := advice(finding, paper):
                line += (advised.lead, *(Styled("code", each) for each in advised.choices))
            yield *line, aside(about)
