"""The report as one page, with no script and nothing to fetch."""

from audit.report.blocks import Section
from audit.report.templating import TEMPLATES


def html_report(report: Section) -> str:
    return TEMPLATES.get_template("report.html.j2").render(report=report)
