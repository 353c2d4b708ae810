import re
from pathlib import Path

from markdown_it import MarkdownIt

from audit.gate import gate
from audit.model.result import Result
from audit.report.content.document import document
from audit.report.markdown import markdown_report, step_summary


def test_the_summaries_are_in_one_file_and_each_papers_claims_in_its_own(result):
    files = markdown_report(document(result))
    assert "723 rows are copies" in files["report.md"]
    assert not re.search("Every claim|A letter|McNemar", files["report.md"])
    assert re.search("Every claim.*A letter.*Evidence.*McNemar", files["report-hybrid.md"], re.S)


def test_every_link_leads_to_a_file_and_a_place_in_it(result):
    files = markdown_report(document(result))
    links = [
        (target or name, anchor)
        for name, text in files.items()
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text)
    ]
    assert {name for name, _ in links} == set(files)
    assert all(f'<a name="{anchor}">' in files[name] for name, anchor in links if anchor)


def test_papers_whose_ids_differ_only_in_case_get_a_file_each(result):
    papers = tuple(
        p.model_copy(update={"id": i}) for p, i in zip(result.papers, "aAb", strict=True)
    )
    files = markdown_report(document(result.model_copy(update={"papers": papers})))
    assert len({name.lower() for name in files if name.startswith("report-")}) == 3


def test_the_five_papers_take_at_most_2000_words():
    saved = (Path(__file__).parents[2] / "reports/results.json").read_bytes()
    text = markdown_report(document(Result.model_validate_json(saved)))["report.md"]
    assert len(text.split()) <= 2000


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
