import random
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from markdown_it import MarkdownIt

from audit.report.escaping import cell, line, markdown, markdown_code, plain

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>&#|~!-+=.:;@$1a \n", "<b>", "&amp;", "http://", "1. ", "---", "a_b"]


def samples():
    draw = random.Random(0)
    texts = ("".join(draw.choices(PIECES, k=draw.randint(1, 7))) for _ in range(600))
    return [text for text in texts if text.strip()]


@pytest.mark.parametrize("frame", ["{}", "# {}", "- {}", "| h |\n|---|\n| {} |"])
def test_markdown_shows_exactly_the_text_wherever_it_stands(frame):
    expected = [token.type for token in PARSER.parse(frame.format("word"))]
    for text in samples():
        tokens = PARSER.parse(frame.format(markdown(text)))
        assert [token.type for token in tokens] == expected, text
        (only,) = [token for token in tokens if token.type == "inline"][-1].children
        assert (only.type, only.content.replace("\u2060", "")) == ("text", line(text))


def test_a_code_span_cannot_be_closed_from_inside():
    for text in samples():
        (only,) = PARSER.parseInline(markdown_code(text))[0].children
        assert (only.type, only.content) == ("code_inline", line(text))


@pytest.mark.parametrize(
    "text", ["leaf_size (k-NN), p < 0.05 & more: 88.47%!", "-0.5 to +1.6", "3.5 of 10", "C# 2"]
)
def test_ordinary_text_is_unchanged_in_markdown(text):
    assert markdown(text) == text


@pytest.mark.parametrize(
    "text", ["@team", "#12", "GH-3", "https://a.example", "www.a.example", "a@b.example", ":x:"]
)
def test_what_github_would_link_is_split_invisibly(text):
    shown = PARSER.renderInline(markdown(text))
    assert text not in shown
    assert shown.replace("\u2060", "") == text


def test_any_line_is_legal_in_xml():
    text = line("".join(map(chr, [*range(0x100), 0xD800, 0xFFFE, 0xFFFF])))
    assert ElementTree.fromstring(f"<a>{escape(text)}</a>").text == text


def test_plain_text_has_no_escape_sequence_or_runner_command():
    shown = plain("a\x1b[2J\x9b\u202e\r::error::x\n  :::stop ##[group]")
    assert not any(part in shown for part in ("\x1b", "\x9b", "\u202e", "\r", "::", "##["))
    assert plain("f.yaml:3: [a]\n  größer") == "f.yaml:3: [a]\n  größer"


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "\tx", "\rx", " =1"])
def test_a_formula_is_quoted_for_spreadsheets(text):
    assert cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1", "+0.5", "-1e-3", "yes", "a=b", ""])
def test_numbers_and_words_are_unchanged_for_spreadsheets(text):
    assert cell(text) == text
