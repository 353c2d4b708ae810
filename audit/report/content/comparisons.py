"""The McNemar tables: methods against each other on the same splits."""

from audit.model.result import Comparison, PaperResult
from audit.report import pick, wording
from audit.report.blocks import Block, Fold, Line, Paragraph, Table, aside, titled
from audit.text import Style, count, p_value

_COLUMNS = (
    "A against B", "A minus B (95% interval)", "Corrected t, p", "Only A right",
    "Only B right", "McNemar mid-p", "Repeats with p < 0.05", "DeLong p",
)  # fmt: skip
_INTRODUCTION = (
    "Both methods ran on the same splits. McNemar's test is made for each repeat and never "
    "pooled; the counts are from the repeat with the median p. The corrected t is adjusted "
    "for the number of rivals."
)


def comparison_blocks(paper: PaperResult) -> list[Block]:
    """The headline and the rankings stand open; other claims and readings share one fold."""
    blocks: list[Block] = []
    rest = []
    for claim in pick.headline_first(paper):
        shown = pick.shown_reading(claim)
        prominent = claim.kind == "ranking" or claim.id == paper.headline
        for reading in claim.readings:
            under = len(claim.readings) > 1 and f"reading: {wording.reading_label(reading.reading)}"
            if prominent and reading is shown:
                table = Table(_COLUMNS, [_row(pair) for pair in reading.comparisons])
                blocks += titled(wording.dotted(claim.statement, under), table)
            else:
                rest += [_row(pair, claim.id, under) for pair in reading.comparisons]
    if rest:
        summary = f"Other claims and readings ({count(len(rest), 'row')})"
        blocks.append(Fold(summary, [Table(_COLUMNS, rest)], "minor"))
    return [Paragraph(_INTRODUCTION), *blocks] if blocks else []


def _row(pair: Comparison, *context: object) -> tuple[Line, ...]:
    median, style = pair.median_mcnemar, Style.of(pair.metric)
    return (
        (
            f"{pair.a} against {pair.b}",
            aside(wording.dotted(wording.metric_label(pair.metric), *context)),
        ),
        (style.difference(pair.difference), aside(style.difference_range(pair.interval))),
        p_value(pair.p),
        str(median.only_a),
        str(median.only_b),
        (p_value(median.p), aside(f"exact {p_value(median.exact_p)}")),
        f"{pair.significant_repeats} of {len(pair.mcnemar)}",
        p_value(pair.delong_p),
    )
