"""The gate as JUnit XML: a suite for each paper, a test case for each claim or failing finding."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from audit.model.gate import GateEntry, GateFinding, GateResult
from audit.report import gate_words
from audit.report.escaping import line

_TAGS = {"fail": "failure", "error": "error", "skipped": "skipped"}


def junit_xml(gate: GateResult) -> str:
    root = Element("testsuites", _totals("audit", gate.entries, gate.findings))
    for paper in dict.fromkeys(entry.paper for entry in gate.entries):
        entries = [entry for entry in gate.entries if entry.paper == paper]
        findings = [finding for finding in gate.findings if finding.paper == paper]
        suite = SubElement(root, "testsuite", _totals(paper, entries, findings))
        suite.extend([_case(entry) for entry in entries])
        suite.extend([_failed(finding) for finding in findings if finding.fails])
        if findings:
            said = (
                line(f"{gate_words.finding(finding)}: {finding.message}") for finding in findings
            )
            SubElement(suite, "system-out").text = "\n".join(said)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(
    name: str, entries: Sequence[GateEntry], findings: Sequence[GateFinding]
) -> dict[str, str]:
    counts = Counter(map(gate_words.status, entries))
    counts["fail"] += sum(finding.fails for finding in findings)
    return {
        "name": line(name),
        "tests": str(counts.total()),
        "failures": str(counts["fail"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _case(entry: GateEntry) -> Element:
    case = Element("testcase", classname=line(entry.paper), name=line(entry.claim))
    remarks = [line(remark) for remark in gate_words.remarks(entry)]
    if tag := _TAGS.get(gate_words.status(entry)):
        detail = SubElement(case, tag, message=" ".join(remarks) or gate_words.outcome(entry))
    else:
        detail = SubElement(case, "system-out")
    claim = f"{entry.statement} ({gate_words.outcome(entry)})"
    detail.text = "\n".join([*map(line, (claim, *gate_words.evidence(entry))), *remarks])
    return case


def _failed(finding: GateFinding) -> Element:
    case = Element(
        "testcase", classname=line(finding.paper), name=line(gate_words.finding(finding))
    )
    SubElement(case, "failure", message=line(finding.message)).text = line(finding.message)
    return case
