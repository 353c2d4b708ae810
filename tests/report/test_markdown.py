from markdown_it import MarkdownIt

from audit.gate import gate
from audit.report.markdown import headline_table, step_summary


def test_the_headline_table_has_a_row_for_each_paper_and_stands_alone(result):
    _, _, *rows = headline_table(result).splitlines()
    assert len(rows) == len(result.papers)
    assert all(part in rows[1] for part in ("Not reproduced", "over 98.38%", "78.1%", "67.1–87.1%"))
    assert "](" not in "".join(rows)


def test_one_flaw_is_not_named_alone_when_others_reach_too(result):
    paper = result.papers[1]
    both = tuple(e.model_copy(update={"reaches": True}) for e in paper.claims[0].explanations)
    claims = (paper.claims[0].model_copy(update={"explanations": both}),)
    changed = result.model_copy(update={"papers": (paper.model_copy(update={"claims": claims}),)})
    assert "or 1 other flaw" in headline_table(changed)
    assert "other flaw" not in headline_table(result)


def test_a_quick_headline_table_says_that_it_is_provisional(result):
    quick = result.model_copy(
        update={"provenance": result.provenance.model_copy(update={"quick": True})}
    )
    assert "Provisional" in headline_table(quick)


def test_the_step_summary_shows_failures_and_folds_the_rest(result):
    shown, _, folded = step_summary(gate(result)).partition("<details>")
    assert shown.startswith("## Gate failed: 5 of 6")
    assert "swarm-search / headline" in shown
    assert "hybrid / tree" in folded
    assert "hybrid / tree" not in shown


def test_a_strangers_text_adds_no_markup_to_the_step_summary(with_text):
    def shape(text):
        page = MarkdownIt("commonmark").enable("table").render(step_summary(gate(with_text(text))))
        return page.count("<")

    assert shape("<b> | [a](b)\n\n# c") == shape("word")
