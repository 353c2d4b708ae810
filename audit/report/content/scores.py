"""Tables of printed values beside the re-run, each with its plot."""

from collections.abc import Sequence

from audit.model.result import ClaimResult, Score
from audit.report import pick, wording
from audit.report.blocks import Line, Span, Table, aside, strong
from audit.report.plots import Strip, range_plot
from audit.text import ABSENT, Style, capital, p_value

_COLUMNS = ("Printed", "Leak-free (95% interval)", "Chance range")


def badges(claim: ClaimResult) -> tuple[Span, ...]:
    """The verdict, and the arithmetic where it matters or stands alone."""
    verdict = (wording.OUTCOMES[claim.verdict],) if claim.verdict else ()
    if claim.arithmetic == "inconsistent":
        return (*verdict, wording.OUTCOMES["inconsistent"])
    return verdict or (
        wording.ARITHMETIC["consistent"] if claim.arithmetic == "consistent" else wording.NO_RERUN,
    )


def glance(
    heading: str,
    title: str,
    claims: Sequence[tuple[str, Line, ClaimResult]],
    pending: Sequence[str] = (),
) -> Table:
    """One row for each (plot label, first cell, claim), showing the claim's leading score."""
    rows: list[Sequence[Line]] = []
    strips, shown = [], []
    for label, name, claim in claims:
        verdict = (*badges(claim), aside(wording.cause_note(claim)), aside(wording.left_out(claim)))
        if score := pick.leading_score(claim):
            rows.append((name, verdict, *_figures(claim, score)))
            strips.append(strip(f"{label}: {wording.score_label(claim, score)}", score))
            shown.append(score)
        else:
            rows.append((name, verdict, ABSENT, ABSENT, ABSENT))
            strips.append(Strip(label))
    rows += [(paper, wording.PENDING, ABSENT, ABSENT, ABSENT) for paper in pending]
    strips += [Strip(paper) for paper in pending]
    return Table((heading, "Verdict", *_COLUMNS), rows, range_plot(title, strips, _percent(shown)))


def score_table(claim: ClaimResult, scores: Sequence[Score], plotted: bool) -> Table:
    """Every score of a claim under one reading."""
    rows, strips = [], []
    for score in scores:
        style = Style.of(score.metric, (score,))
        metric = capital(wording.score_label(claim, score))
        mean = score.design_mean is not None and f"mean {style.value(score.design_mean)}"
        beyond_reach = score.p is not None and score.flagged_from is None
        rows.append(
            (
                (
                    strong(metric),
                    aside("the re-run is clearly better" if score.clearly_better else ""),
                ),
                score.printed,
                style.estimate(score),
                (style.range(score.chance), aside(mean or "")),
                p_value(score.p),
                "no value" if beyond_reach else style.value(score.flagged_from),
            )
        )
        strips.append(strip(metric, score))
    plot = range_plot("Printed and leak-free scores", strips, _percent(scores))
    return Table(("Score", *_COLUMNS, "p", "Flagged from"), rows, plot if plotted else None)


def strip(label: str, score: Score) -> Strip:
    """Blank without a re-run: a printed value by itself compares with nothing."""
    if score.estimate is None:
        return Strip(label)
    return Strip(label, score.value, score.estimate, score.interval, score.chance)


def _figures(claim: ClaimResult, score: Score) -> tuple[Line, ...]:
    style = Style.of(score.metric, (score,))
    more = f"1 of {len(claim.scores)} scores" if len(claim.scores) > 1 else ""
    return (
        (score.printed, aside(wording.score_label(claim, score)), aside(more)),
        (style.estimate(score), aside(wording.reading_note(claim.reading))),
        style.range(score.chance),
    )


def _percent(scores: Sequence[Score]) -> bool:
    return any("%" in score.printed for score in scores if score.estimate is not None)
