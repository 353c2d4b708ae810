from xml.etree import ElementTree

from audit.gate import Rules, gate
from audit.model.gate import GateEntry
from audit.report.junit import junit_xml


def test_each_claim_is_a_case_and_an_untested_one_is_skipped(result):
    crashed = GateEntry(
        paper="p", claim="c", statement="s", verdict="error", failures=("It broke.",)
    )
    outcome = gate(result, rules=Rules(allow=["untestable", "inconclusive", "depends_on_reading"]))
    outcome = outcome.model_copy(update={"entries": (*outcome.entries, crashed)})
    root = ElementTree.fromstring(junit_xml(outcome))
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == [*"7211"]
    cases = {(c.get("classname"), c.get("name")): c[0] for c in root.iter("testcase")}
    assert cases["hybrid", "tree"].tag == "system-out"
    assert cases["private", "headline"].tag == "skipped"
    assert cases["p", "c"].tag == "error"
    assert cases["hybrid", "matrix"].tag == "failure"
    assert "sums to 294" in cases["hybrid", "matrix"].get("message")


def test_a_strangers_text_stays_text(with_text):
    root = ElementTree.fromstring(junit_xml(gate(with_text('"]]><x/>&\x00\x1b\ufffe'))).encode())
    assert root[0].get("name") == '"]]><x/>&\ufffd\ufffd\ufffd hybrid'
    assert root.find(".//x") is None
