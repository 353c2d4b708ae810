import html
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from audit.report.content.overview import report
from audit.report.html import html_report
from audit.report.markdown import markdown_report

MARKUP = "</style></svg><script>x</script>\"' onload=x [a](b) ![c](d) | *e*\n\n# f </summary>"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def as_html(result):
    return html_report(report(result))


def as_markdown(result):
    return MarkdownIt("commonmark").enable("table").render(markdown_report(report(result))[0])


either = pytest.mark.parametrize("render", [as_html, as_markdown])


@either
def test_every_part_of_a_result_is_shown(result, render):
    text = Page(render(result)).text
    for part in (
        "83.8% (78.8–87.8)", "72.8–92.8%", "0.885 (0.835–0.925)", "Flagged from", "95.3%",
        "7 repeats of 5 folds", "compiled forest", "not an accusation", "The depth is not given",
        "Another reading: cross-validated (not reproduced)", "majority: accuracy 53.9%",
        "Section 4 mentions ten folds", "The two models vote", "260/294", "TP 155, FP 22",
        "723 rows are copies", "Six rows have missing", "Consistent with copies of a row",
        "+18.5 points", "90.6%", "exact 0.648", "1 of 7", "feature_12", "297 complete rows",
        "which rows formed the test set", "How many rows were tested", "audit run --seed 0",
        "numpy 2.4", "ab" * 32, "cd" * 32,
    ):  # fmt: skip
        assert part in text


def test_the_markdown_says_all_that_the_page_says(result):
    def words(source):
        return set(re.findall(r"\w+", html.unescape(re.sub(r"<[^>]+>", " ", source))))

    page = re.sub(
        r'<head>.*</head>|<svg.*?</svg>|<p class="key">.*?</p>', "", as_html(result), flags=re.S
    )
    assert words(page) == words(as_markdown(result))


@either
def test_a_strangers_text_adds_no_markup(with_text, render):
    strange, tame = Page(render(with_text(MARKUP))), Page(render(with_text("word " * 12)))
    assert strange.tags == tame.tags
    assert [name for name, _ in strange.attributes] == [name for name, _ in tame.attributes]
    assert " ".join(MARKUP.split()) in strange.text


@either
def test_quick_and_unfinished_runs_say_so_before_any_result(result, render):
    run = result.provenance.model_copy(update={"quick": True})
    partial = result.model_copy(update={"provenance": run, "pending": ("slow-paper",)})
    opening = Page(render(partial).partition("<table")[0]).text
    assert "Provisional." in opening
    assert "had not finished slow-paper" in opening
    assert not re.search(r"provisional|\bpending", Page(render(result)).text, re.IGNORECASE)


@either
def test_a_run_with_no_finished_paper_renders(result, render):
    assert "first" in render(result.model_copy(update={"papers": (), "pending": ("first",)}))


@either
def test_a_validation_score_is_called_one(result, render):
    paper = result.papers[1]
    claim = paper.claims[0].model_copy(update={"kind": "validation"})
    changed = result.model_copy(update={"papers": (paper.model_copy(update={"claims": (claim,)}),)})
    assert "validation accuracy" in render(changed).partition("</table>")[0]


def test_inconsistent_arithmetic_has_its_own_reason_beside_a_verdict(result):
    paper, sums = result.papers[2], result.papers[0].claims[3].arithmetic_detail
    claim = paper.claims[0].model_copy(
        update={"arithmetic": "inconsistent", "arithmetic_detail": sums}
    )
    changed = result.model_copy(update={"papers": (paper.model_copy(update={"claims": (claim,)}),)})
    text = Page(as_html(changed)).text
    assert "Untestable The data is private.\n≠Inconsistent The matrix sums to 294" in text


def test_a_stand_in_is_marked_and_never_plotted(result):
    private = result.model_copy(update={"papers": result.papers[2:]})
    page = Page(as_html(private))
    before, _, after = page.text.partition("neither confirm nor refute")
    assert "65.4%" in after
    assert "65.4%" not in before
    assert "svg" not in page.tags
    assert markdown_report(report(private))[1] == {}


def test_the_page_runs_and_fetches_nothing_and_its_links_resolve(result):
    source = as_html(result)
    page = Page(source)
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    assert not re.search(r"url\(|@import", source)
    links = {value for name, value in page.attributes if name in ("href", "src")}
    assert links
    assert links <= {f"#{value}" for name, value in page.attributes if name == "id"}


# A headless window can't be as narrow as a phone, so the page is measured in frames.
MEASURE = """<script>onload = () => {
  const pages = [...document.querySelectorAll("iframe")].map(frame => frame.contentDocument);
  pages.forEach(page => page.querySelectorAll("details").forEach(fold => fold.open = true));
  document.body.textContent = JSON.stringify(pages.map(page => ({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    headlines: page.querySelector(".key").getBoundingClientRect().bottom,
  })));
}</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_in_a_browser_nothing_overflows_and_the_answer_is_on_the_first_screen(
    result, with_text, tmp_path
):
    cases = [(1280, result), (320, result), (900, result), (320, with_text("x" * 120))]
    frames = (f'<iframe width={w} srcdoc="{html.escape(as_html(r))}"></iframe>' for w, r in cases)
    harness = tmp_path / "frames.html"
    harness.write_text(f"<meta charset=utf-8>{MEASURE}{''.join(frames)}", encoding="utf-8")
    command = [
        "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
        "--disable-background-networking", "--disable-component-update", "--disable-sync",
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", harness.as_uri(),
    ]  # fmt: skip
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    measured = json.loads(re.search("<body>(.*)</body>", dom)[1])
    assert [page["overflow"] for page in measured] == [0] * len(cases)
    assert measured[0]["headlines"] < 720
