import io

import pytest
from rich.console import Console

from audit.gate import gate
from audit.report import terminal


def shown(*views, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(*views)
    return console.file.getvalue()


def every_view(result):
    return [
        *(terminal.paper_view(paper, result.provenance) for paper in result.papers),
        terminal.summary_view(result),
        terminal.arithmetic_view(result.papers[0].claims[0].arithmetic_detail),
        terminal.findings_view(result.papers[1].findings),
        terminal.gate_view(gate(result)),
    ]


def test_at_80_columns_a_score_fits_one_line(result):
    rows = [" ".join(row.split()) for row in shown(terminal.summary_view(result)).splitlines()]
    assert rows[2:4] == [
        "hybrid depends_on_reading",
        "accuracy 88.47% 83.8% (78.8–87.8) 72.8–92.8%",
    ]
    assert "accuracy over 98.38% 78.1% (73.1–82.1) 67.1–87.1%" in rows


def test_a_summary_names_no_flaw_beside_a_reading_that_holds(result):
    paper = result.papers[1]

    def summary(verdict):
        claims = tuple(claim.model_copy(update={"verdict": verdict}) for claim in paper.claims)
        papers = (paper.model_copy(update={"claims": claims}),)
        return shown(terminal.summary_view(result.model_copy(update={"papers": papers})))

    assert "Consistent with" in summary("not_reproduced")
    assert "Consistent with" not in summary("depends_on_reading")


def test_a_paper_has_its_numbers_reason_findings_explanation_and_legend(result):
    text = " ".join(shown(terminal.paper_view(result.papers[1], result.provenance)).split())
    for part in (
        "not_reproduced accuracy over 98.38% 78.1% (73.1–82.1) 67.1–87.1% On 45 test rows",
        "Flagged from: accuracy 89.6%", "723 rows are copies", "Consistent with copies of a row",
        "a gap, not its cause", "7 repeats of 5 folds",
    ):  # fmt: skip
        assert part in text
    assert "select_on_all" not in text


@pytest.mark.parametrize("width", [50, 80])
def test_long_words_wrap_and_nothing_is_cut_off(with_text, width):
    views = every_view(with_text("ĸ" * 90))
    text = shown(*views, width=width)
    assert max(map(len, text.splitlines())) <= width
    assert text.count("ĸ") == 90 * shown(*every_view(with_text("ĸ")), width=width).count("ĸ")


def test_a_strangers_text_is_no_markup_escape_or_runner_command(with_text):
    text = shown(*every_view(with_text("[/b][red]:x:\x1b[2J\n::error::y")))
    assert "[/b][red]:x:" in text
    assert "\x1b" not in text
    assert "::" not in text


def test_a_quick_run_is_marked_provisional(result):
    run = result.provenance.model_copy(update={"quick": True})
    quick = result.model_copy(update={"provenance": run})
    assert shown(*every_view(quick)).count("Provisional.") == len(result.papers) + 2
    assert "Provisional" not in shown(*every_view(result))


def test_against_a_baseline_the_gate_lists_only_what_changed(result):
    fewer = result.model_copy(update={"papers": result.papers[:2]})
    text = shown(terminal.gate_view(gate(fewer, result)))
    assert "private / headline: missing" in text
    assert "5 claims unchanged" in text
    assert "hybrid" not in text


def test_no_findings_is_said():
    assert shown(terminal.findings_view(())).strip() == "No findings."
