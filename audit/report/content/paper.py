"""One paper's part of the report."""

from audit.model.result import ClaimResult, PaperResult
from audit.report import pick, wording
from audit.report.blocks import (
    Block,
    Figures,
    Items,
    Line,
    Link,
    Paragraph,
    Section,
    Table,
    aside,
    fold,
    items,
    section,
    strong,
    titled,
)
from audit.report.content.claim import claim_section
from audit.report.content.comparisons import comparison_blocks
from audit.report.content.flaws import flaw_blocks
from audit.report.content.scores import glance
from audit.report.plots import CurvePlot
from audit.text import count

_MATRICES_SHOWN = 3


def paper_section(paper: PaperResult, anchor: str, quick: bool) -> Section:
    provisional = "provisional results" if quick else ""
    byline = wording.dotted(paper.id, wording.byline(paper.paper), provisional)
    questions = pick.questions(paper)
    blocks = [
        Paragraph((byline, aside(paper.paper.note)), "note"),
        Paragraph(paper.summary, "lede"),
        *section("Claims", _claims(paper, anchor)),
        *section("Readings and assumptions", _readings(paper)),
        *section("Arithmetic", _arithmetic(paper)),
        *section("Data and findings", _data(paper)),
        *section("What would produce the printed score", flaw_blocks(paper)),
        *section("ROC and calibration", _curves(paper)),
        *section("Methods compared", comparison_blocks(paper)),
        *section("What was verified", items(paper.verified)),
        *section("Questions for the authors", [Items(questions, "questions")] if questions else []),
    ]
    return Section(paper.paper.title, blocks, anchor, "paper")


def _claims(paper: PaperResult, anchor: str) -> list[Block]:
    anchors = {claim.id: f"{anchor}-claim-{i}" for i, claim in enumerate(paper.claims, 1)}
    blocks: list[Block] = []
    if paper.forests:
        blocks.append(Paragraph(f"Random forests ran on {wording.forests(paper)}.", "note"))
    rerun = [
        (claim.id, (Link(claim.id, anchors[claim.id]), aside(claim.where)), claim)
        for claim in paper.claims
        if any(score.estimate is not None for score in claim.scores)
    ]
    if len(rerun) > 1:
        blocks.append(glance("Claim", "One score of each claim that was re-run", rerun))
    return blocks + [claim_section(c, anchors[c.id], c.id == paper.headline) for c in paper.claims]


def _readings(paper: PaperResult) -> list[Block]:
    readings = [(strong(f"{reading.id}:"), reading.why) for reading in paper.readings]
    assumed = [(assumption.what, assumption.why) for assumption in paper.assumed]
    also = Paragraph("Besides the paper as stated, these readings were tried.")
    return [
        *([also, *items(readings)] if readings else []),
        *titled("What the audit had to assume", Table(("Assumed", "Why"), assumed)),
    ]


def _arithmetic(paper: PaperResult) -> list[Block]:
    def rows(inconsistent: bool) -> list[tuple[Line, ...]]:
        return [
            ((strong(claim.id), aside(claim.where)), wording.ARITHMETIC[claim.arithmetic], said)
            for claim in paper.claims
            if (claim.arithmetic == "inconsistent") == inconsistent and (said := _sums(claim))
        ]

    columns = ("Claim", "Arithmetic", "Can these numbers exist together?")
    failed, rest = rows(True), rows(False)
    return [
        *([Table(columns, failed)] if failed else []),
        *fold(
            f"Consistent or not checked: {count(len(rest), 'claim')}",
            [Table(columns, rest)] if rest else [],
        ),
    ]


def _sums(claim: ClaimResult) -> Line:
    if not (detail := claim.arithmetic_detail):
        return ""
    remarks = wording.arithmetic_remarks(detail)
    if matrices := "; ".join(map(wording.matrix, detail.matrices[:_MATRICES_SHOWN])):
        remarks.append(f"Among the matrices that fit: {matrices}.")
    return (detail.reason, *map(aside, remarks))


def _data(paper: PaperResult) -> list[Block]:
    findings = [
        ((strong(wording.words(f.code)), aside(wording.dotted(f.data, f.claim))), f.message)
        for f in paper.findings
    ]
    sources = [
        (
            strong(
                f"{source.name} (a stand-in, not the paper's data):"
                if source.stand_in
                else f"{source.name}:"
            ),
            f"{count(source.rows, 'row')}.",
            *source.faults,
            aside(wording.dotted(source.credit, source.licence)),
        )
        for source in paper.data
    ]
    return [
        *([Table(("Finding", "What was found"), findings)] if findings else []),
        *items(sources),
    ]


def _curves(paper: PaperResult) -> list[Block]:
    drawn = [
        (claim, reading.data, reading.curves)
        for claim in pick.headline_first(paper)
        if (reading := pick.shown_reading(claim)) and reading.curves
    ]
    if not drawn:
        return []
    (claim, data, curves), *rest = drawn
    others = [other for _, its_data, other in rest if its_data == data and other != curves]
    rates = ("False positive rate", "True positive rate")
    plots = [CurvePlot("ROC", *rates, curves.roc, [other.roc for other in others])]
    if curves.calibration:
        shares = ("Predicted probability", "Observed share")
        behind = [other.calibration for other in others]
        plots.append(CurvePlot("Calibration", *shares, curves.calibration, behind, dots=True))
    source = wording.dotted(data, wording.reading_note(claim.reading))
    caption = f"The heavy line is {claim.method or claim.id}, from its out-of-fold predictions"
    if source:
        caption += f" ({source})"
    if others:
        caption += ". Thin lines are the paper's other methods on the same data"
    caption += ". The dashed diagonal is guessing"
    if curves.calibration:
        caption += " on the ROC plot, and perfect calibration on the other"
    return [Figures(plots), Paragraph(f"{caption}.", "note")]
