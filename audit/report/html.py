"""The report as one page, with no script and nothing to fetch."""

from functools import lru_cache
from html import escape

from markupsafe import Markup

from audit.model.verdicts import Badge
from audit.report import escaping
from audit.report.blocks import Line, Link, Section, Span, Styled, spans
from audit.report.templating import TEMPLATES

_TAGS = {"strong": "strong", "aside": "small", "code": "code"}
_LONGEST_NUMBER = 22
"""A table keeps text of up to this length on one line, so that no interval is split."""


def html_report(report: Section) -> str:
    return TEMPLATES.get_template("report.html.j2").render(report=report, inline=_inline)


@lru_cache(maxsize=20_000)
def _inline(line: Line) -> Markup:
    """Not a macro: a report has thousands of lines, and macro calls would take most of its time."""
    return Markup(" ".join(map(_span, spans(line))))


def _span(span: Span) -> str:
    match span:
        case str() if len(span) <= _LONGEST_NUMBER:
            return f'<span class="whole">{_text(span)}</span>'
        case str():
            return _text(span)
        case Badge(symbol, label, tone):
            return f'<span class="badge {tone}"><i aria-hidden="true">{symbol}</i>{label}</span>'
        case Link(label, anchor):
            return f'<a href="#{anchor}">{_text(label)}</a>'
        case Styled(style, content):
            return f"<{_TAGS[style]}>{_text(content)}</{_TAGS[style]}>"


def _text(content: str) -> str:
    return escape(escaping.line(content), quote=False)
