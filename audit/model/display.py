"""A paper's result at the prompt and in a notebook."""

from collections.abc import Iterator
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING

from tabulate import tabulate

from audit.model.answering import advice
from audit.model.verdicts import badges
from audit.text import Style, metric_label

if TYPE_CHECKING:
    from audit.model.result import PaperResult

_HEADINGS = ("Claim", "Score", "Claimed", "Re-run (95% interval)", "Verdict")
_WIDTH = 88


def as_text(paper: "PaperResult") -> str:
    table = tabulate(_rows(paper), _HEADINGS, disable_numparse=True)
    return "\n\n".join([paper.paper.title, table, *(fill(text, _WIDTH) for text in _said(paper))])


def as_html(paper: "PaperResult") -> str:
    table = tabulate(_rows(paper), _HEADINGS, "html", disable_numparse=True)  # It escapes cells.
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in _said(paper))
    return f"<h4>{escape(paper.paper.title)}</h4>{table}{paragraphs}"


def _rows(paper: "PaperResult") -> Iterator[tuple[str, ...]]:
    for claim in paper.claims:
        verdict = ", ".join(badge.label for badge in badges(claim))
        for score in claim.scores:
            estimate = Style.of(score.metric, [score]).estimate(score)
            yield claim.id, metric_label(score.metric, claim.kind), score.printed, estimate, verdict
        if not claim.scores:
            yield claim.id, "", "", "", verdict


def _said(paper: "PaperResult") -> Iterator[str]:
    yield paper.summary
    yield from dict.fromkeys(text for claim in paper.claims for text in claim.left_out)
    for finding in paper.findings:
        if finding.state != "harmless":
            yield finding.message
        if advised := advice(finding, paper):
            yield advised.lead
            yield from advised.choices
