from types import SimpleNamespace

import pytest

from audit.judge.readings import Judged, across_readings
from audit.model.paper import AS_STATED
from audit.model.result import ReadingResult

WHY = {"second": "Table 2 says otherwise.", "third": "So does the abstract."}


def across(*verdicts, impossible=()):
    judged = [
        Judged(SimpleNamespace(), ReadingResult(reading=name, verdict=verdict, reason=f"{name}."))
        for name, verdict in zip((AS_STATED, *WHY), verdicts, strict=False)
    ]
    return across_readings(judged, [j for j in judged if j.result.reading not in impossible], WHY)


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        ("reproduced", "lucky", "reproduced"),
        ("reproduced", "inconclusive", "reproduced"),
        ("reproduced", "unlikely", "depends_on_reading"),
        ("lucky", "not_reproduced", "depends_on_reading"),
        ("lucky", "depends_on_reading", "depends_on_reading"),
        ("depends_on_reading", "not_reproduced", "depends_on_reading"),
        ("unlikely", "not_reproduced", "unlikely"),
        ("inconclusive", "not_reproduced", "inconclusive"),
        ("possible_leak", "not_reproduced", "possible_leak"),
        ("untestable", "not_reproduced", "depends_on_reading"),
        ("not_reproduced", "not_reproduced", "not_reproduced"),
        ("reproduced", "error", "error"),
    ],
)
def test_the_verdict_of_two_readings_in_either_order(one, other, verdict):
    assert across(one, other).verdict == across(other, one).verdict == verdict


def test_the_reason_names_the_kinder_reading_and_the_result_as_stated():
    found = across("not_reproduced", "reproduced")
    assert found.shown.result.reading == "second"
    assert WHY["second"] in found.reason and found.reason.endswith(f"{AS_STATED}.")


def test_a_reading_that_cannot_give_the_numbers_rescues_nothing():
    found = across("not_reproduced", "reproduced", impossible=["second"])
    assert (found.verdict, found.shown.result.reading) == ("not_reproduced", AS_STATED)
    assert "can't give its numbers" in found.reason
