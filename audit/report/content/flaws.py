"""From the leak-free score, through each deliberate flaw, to the printed one."""

from collections.abc import Sequence

from audit.model.result import ClaimResult, Explanation, FlawedScore, PaperResult, Score
from audit.report import pick, wording
from audit.report.blocks import Block, Fold, Line, Paragraph, Table, aside, items, strong
from audit.report.plots import Strip, range_plot
from audit.text import Style, capital, count

_COLUMNS = ("Score", "Gain (95% interval)", "Chance range", "Shuffled labels")
_INTRODUCTION = (
    "The method was run again with one deliberate flaw at a time, and each flaw's closest fit is "
    "shown. A claim is consistent with a flaw that inflates it and reaches all of its scores; "
    "that is no evidence of what the authors did. A score that stays high on shuffled labels "
    "comes from the flaw and not from the data."
)


def flaw_blocks(paper: PaperResult) -> list[Block]:
    explained = [claim for claim in pick.headline_first(paper) if claim.explanations]
    if not explained:
        return []
    first, *rest = explained
    return [
        Paragraph(_INTRODUCTION),
        Paragraph(strong(first.statement)),
        *_explained(first),
        *(
            Fold(
                wording.dotted(
                    claim.id, wording.consistent_with(claim.explanations) or "no flaw reaches it"
                ),
                [Paragraph(strong(claim.statement)), *_explained(claim)],
                "minor",
            )
            for claim in rest
        ),
    ]


def _explained(claim: ClaimResult) -> list[Block]:
    score, closest = pick.leading_score(claim), pick.closest_trials(claim)
    reaching = [
        (strong(f"Consistent with {flaw.name}."), flaw.message, aside(_trial(flaw)))
        for flaw in closest
        if flaw.reaches
    ]
    every_score = [
        (_name(flaw), wording.metric_label(s.metric), *_cells(s, Style.of(s.metric, claim.scores)))
        for flaw in closest
        for s in flaw.scores
    ]
    trials = [((_name(flaw), aside(_trial(flaw))), flaw.message) for flaw in claim.explanations]
    blocks: list[Block] = [_ladder(claim, score)] if score and every_score else []
    blocks += items(reaching) or [Paragraph("No flaw that was tried explains the whole claim.")]
    if every_score and len(claim.scores) > 1:
        blocks.append(
            Fold("Every score", [Table(("Flaw", "Metric", *_COLUMNS), every_score)], "minor")
        )
    return [
        *blocks,
        Fold(f"Every trial ({len(trials)})", [Table(("Flaw", "Result"), trials)], "minor"),
    ]


def _ladder(claim: ClaimResult, score: Score) -> Table:
    style = Style.of(score.metric, claim.scores)
    metric = wording.metric_label(score.metric)
    steps = [
        (flaw, s)
        for flaw in pick.closest_trials(claim)
        for s in flaw.scores
        if s.metric == score.metric
    ]
    steps.sort(key=lambda step: -abs(step[1].flawed - score.value))

    start = (strong("Leak-free"), aside(wording.reading_note(claim.reading)))
    rows: list[Sequence[Line]] = [
        (start, "", style.value(score.estimate), "", style.range(score.chance), "")
    ]
    strips = [Strip("Leak-free", None, score.estimate, score.interval, score.chance)]
    for flaw, flawed in steps:
        outcome = wording.REACHES if flaw.reaches else wording.MISSES
        rows.append(
            (
                (_name(flaw), aside(wording.reading_note(flaw.reading))),
                outcome,
                *_cells(flawed, style),
            )
        )
        label = f"{_name(flaw)} ({outcome.label.lower()})"
        strips.append(Strip(label, None, flawed.leak_free, None, flawed.chance, flawed.flawed))
    rows.append((strong("Printed"), "", score.printed, "", "", ""))
    strips.append(Strip("Printed", score.value))

    title = f"From the leak-free {metric}, through each flaw, to the printed one"
    return Table(
        ("Protocol", "The claim", capital(metric), *_COLUMNS[1:]),
        rows,
        range_plot(title, strips, style.percent, score.value),
    )


def _cells(score: FlawedScore, style: Style) -> tuple[Line, ...]:
    return (
        style.value(score.flawed),
        (style.difference(score.inflation), aside(style.difference_range(score.interval))),
        style.range(score.chance),
        style.value(score.shuffled),
    )


def _name(flaw: Explanation) -> str:
    return capital(flaw.name)


def _trial(flaw: Explanation) -> str:
    runs = flaw.runs and count(flaw.runs, "run")
    return wording.dotted(flaw.description, wording.reading_note(flaw.reading), runs)
