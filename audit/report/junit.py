"""The gate as JUnit XML: a suite for each paper and a test case for each claim."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from audit.report.text import line
from audit.report.wording import gate_outcome, gate_remarks, gate_status
from audit.spec.gate import GateEntry, GateResult

_TAGS = {"fail": "failure", "error": "error", "skipped": "skipped"}


def junit_xml(gate: GateResult) -> str:
    root = Element("testsuites", _totals("audit", gate.entries))
    for paper in dict.fromkeys(entry.paper for entry in gate.entries):
        entries = [entry for entry in gate.entries if entry.paper == paper]
        suite = SubElement(root, "testsuite", _totals(paper, entries))
        suite.extend([_case(entry) for entry in entries])
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(name: str, entries: Sequence[GateEntry]) -> dict[str, str]:
    counts = Counter(map(gate_status, entries))
    return {
        "name": line(name),
        "tests": str(len(entries)),
        "failures": str(counts["fail"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _case(entry: GateEntry) -> Element:
    case = Element("testcase", classname=line(entry.paper), name=line(entry.claim))
    remarks = [line(remark) for remark in gate_remarks(entry)]
    if tag := _TAGS.get(gate_status(entry)):
        detail = SubElement(case, tag, message=" ".join(remarks) or gate_outcome(entry))
    else:
        detail = SubElement(case, "system-out")
    detail.text = "\n".join([f"{line(entry.statement)} ({gate_outcome(entry)})", *remarks])
    return case
