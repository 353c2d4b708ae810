import io

import pytest
from rich.console import Console

from audit.gate import gate
from audit.model.result import Result
from audit.report import terminal
from audit.report.paper_terminal import paper_view, summary_view


def shown(*views, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(*views)
    return console.file.getvalue()


def every_view(result):
    return [
        *(paper_view(paper) for paper in result.papers),
        summary_view(result),
        terminal.arithmetic_view(result.papers[0].claims[0].arithmetic_detail),
        terminal.findings_view(result.papers[1].findings),
        terminal.gate_view(gate(result)),
    ]


def flowing(view):
    return " ".join(shown(view).split())


def test_a_summary_gives_each_paper_a_verdict_and_a_reason(result):
    assert (
        "swarm-search: Not reproduced The claimed accuracy is over 98.38%. The re-run gives 78.1%. "
        "Chance does not account for the gap. Consistent with copies"
    ) in flowing(summary_view(result))


def test_a_summary_names_no_flaw_beside_a_headline_that_may_hold(changed):
    assert "Consistent with" not in shown(
        summary_view(changed(1, {"verdict": "depends_on_reading"}))
    )


def test_a_paper_is_told_in_the_order_of_its_page(result):
    text = flowing(paper_view(result.papers[1]))
    parts = (
        "Not reproduced. The claimed", "consistent with copies", "723 rows are copies",
        "How sure we are", "less than once in 1,000", "accuracy over 98.38% 78.1% (73.1–82.1)",
    )  # fmt: skip
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "selecting early" not in text


def test_a_paper_of_ten_models_fits_40_lines(result, changed, made):
    scores = [made.score(name, "99%", 0.99, p=0.0) for name in ("accuracy", "f1", "auroc")]
    reading = made.reading("not_reproduced", scores)
    models = [made.claim(f"gradient-boosting-{i}", "", reading) for i in range(9)]
    paper = changed(1, claims=[result.papers[1].claims[0].model_dump(), *models]).papers[0]
    lines = shown(paper_view(paper)).splitlines()
    assert len(lines) <= 40
    assert sum("accuracy 99%" in line and "Not reproduced" in line for line in lines) == 9


def test_the_terminal_says_what_to_do_next(result, leaking):
    assert "under 'data' in the claim file: groups: subject" in flowing(
        paper_view(leaking.papers[0])
    )
    assert "--data private=FILE" in flowing(paper_view(result.papers[2]))


@pytest.mark.parametrize("width", [50, 80])
def test_long_words_wrap_and_nothing_is_cut_off(with_text, width):
    text = shown(*every_view(with_text("ĸ" * 90)), width=width)
    assert max(map(len, text.splitlines())) <= width
    assert text.count("ĸ") == 90 * shown(*every_view(with_text("ĸ")), width=width).count("ĸ")


def test_a_strangers_text_is_no_markup_escape_or_runner_command(with_text):
    text = shown(*every_view(with_text("[/b][red]:x:\x1b[2J\n::error::y")))
    assert "[/b][red]:x:" in text
    assert "\x1b" not in text
    assert "::" not in text


def test_a_quick_run_is_marked_provisional(result):
    run = result.provenance.model_copy(update={"quick": True})
    quick = Result(provenance=run, papers=result.papers)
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


def with_claims(changed, made, *others):
    headline = made.claim("headline", "", made.reading("reproduced", [made.score()]))
    return paper_view(changed(0, claims=[headline, *others]).papers[0])


def test_a_long_id_is_broken_at_a_hyphen(changed, made):
    claim = made.claim("table-1-logistic-regression", "", made.reading("lucky", [made.score()]))
    assert "\nregression" in shown(with_claims(changed, made, claim))


def test_inconclusive_rows_get_their_reason_once(changed, made):
    reading = made.reading("inconclusive", [made.score()], reason="It is short. Rows are few.")
    view = with_claims(changed, made, *(made.claim(name, "", reading) for name in "ab"))
    assert "Why a and 1 other claim can't be settled: Rows are few." in flowing(view)


@pytest.mark.parametrize(("without", "words"), [(0.837, "is still 83.7%"), (0.7, "matters most")])
def test_a_column_is_said_to_matter_only_if_the_score_moves(changed, without, words):
    rests = {"column": "age", "metric": "accuracy", "given": 0.838, "without": without}
    assert words in flowing(paper_view(changed(0, {"rests_on": rests}).papers[0]))
