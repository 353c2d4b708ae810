"""One claim: its verdict and reason, with the evidence folded beneath."""

from typing import Literal

from audit.model.result import ClaimResult, ReadingResult
from audit.report import pick, wording
from audit.report.blocks import (
    Block,
    Fold,
    Paragraph,
    Section,
    Table,
    items,
    strong,
    titled,
)
from audit.report.content.scores import badges, score_table


def claim_section(claim: ClaimResult, anchor: str, is_headline: bool) -> Section:
    place = wording.dotted(claim.id, claim.where, claim.experiment)
    arithmetic = claim.arithmetic_detail.reason if claim.arithmetic_detail else ""
    blocks: list[Block] = [
        Paragraph(place, "note"),
        # A second badge is the arithmetic's, which has a reason of its own.
        *map(Paragraph, zip(badges(claim), (claim.reason, arithmetic), strict=False)),
    ]
    if claim.left_out:
        blocks.append(Paragraph(wording.left_out(claim)))
    if notes := " ".join(filter(None, (claim.note, wording.margin_note(claim)))):
        blocks.append(Paragraph(notes, "note"))

    state: Literal["open", "closed"] = "open" if is_headline else "closed"
    shown = pick.shown_reading(claim)
    others = [reading for reading in claim.readings if reading is not shown]
    if shown and (evidence := _evidence(claim, shown, plotted=True)):
        under = f": {wording.reading_label(shown.reading)}" if others else ""
        blocks.append(Fold(f"Evidence{under}", evidence, state))
    for reading in others:
        outcome = wording.OUTCOMES[reading.verdict]
        summary = f"Another reading: {wording.reading_label(reading.reading)}"
        blocks.append(
            Fold(
                f"{summary} ({outcome.label.lower()})",
                [Paragraph((outcome, reading.reason)), *_evidence(claim, reading, plotted=False)],
                "minor",
            )
        )
    if claim.stand_in:
        blocks.append(Fold("On stand-in data, not the paper's", _stand_in(claim.stand_in), state))
    return Section(claim.statement, blocks, anchor, "claim")


def _evidence(claim: ClaimResult, reading: ReadingResult, plotted: bool) -> list[Block]:
    rerun = any(score.estimate is not None for score in reading.scores)
    return [*([score_table(claim, reading.scores, plotted)] if rerun else []), *_context(reading)]


def _stand_in(reading: ReadingResult) -> list[Block]:
    """No printed value and no plot stand beside these scores, as they are not comparable."""
    scores = wording.estimates(reading.scores, reading.scores)
    return [
        Paragraph((strong("Stand-in."), wording.STAND_IN), "notice"),
        Paragraph(f"On the stand-in: {scores}." if scores else reading.reason),
        *_context(reading),
    ]


def _context(reading: ReadingResult) -> list[Block]:
    facts = {
        "Data": reading.data,
        "The paper's design": reading.design,
        "Re-run": wording.rerun(reading),
    }
    blocks: list[Block] = []
    if stated := [f"{name}: {fact.rstrip('.')}." for name, fact in facts.items() if fact]:
        blocks.append(Paragraph(" ".join(stated), "note"))
    beside = [
        f"On the same splits, {other.method}: {wording.estimates(other.scores, reading.scores)}."
        for other in reading.baselines
    ]
    blocks += items([*wording.score_notes(reading.scores), *reading.notes, *beside])
    for detail in reading.details:
        blocks += titled(detail.title, Table(detail.columns, detail.rows))
    return blocks
