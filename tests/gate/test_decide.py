import pytest
from results import against, claim, readings, result, scores

from audit.errors import InputError
from audit.gate import Rules, check_comparable, gate, read_baseline
from audit.judge.kinds import KINDS
from audit.model.claim import Claim
from audit.model.verdicts import VERDICTS


@pytest.mark.parametrize("verdict", VERDICTS)
def test_only_reproduced_and_lucky_pass(verdict):
    assert gate(result(claim(verdict))).passed == (verdict in ("reproduced", "lucky"))


@pytest.mark.parametrize(
    ("given", "code"),
    [
        (claim("untestable"), "untestable"),
        (claim(None, holds=False), "found_false"),
        (claim(None), "not_checked"),
        (claim(arithmetic="inconsistent"), "inconsistent"),
        (claim(None, holds=False, arithmetic="inconsistent"), "inconsistent"),
        (claim("lucky", scores=scores(0.79, "over 80%")), "bound_missed"),
        (claim(scores=scores(0.81, "under 80%")), "bound_missed"),
    ],
)
def test_what_is_not_shown_to_hold_fails_unless_allowed(given, code):
    assert not gate(result(given)).passed
    (entry,) = gate(result(given), rules=Rules(allow=[code])).entries
    assert not entry.failures and "allowed" in entry.changes[0]


def test_a_true_claim_with_no_rerun_and_a_bound_that_is_met_pass():
    met = claim(id="b", scores=scores(0.8, "at least 80%"))
    assert gate(result(claim(None, holds=True), met)).passed


def test_fail_on_adds_to_the_default():
    claims = claim("lucky"), claim("not_reproduced", "b"), claim(id="c")
    entries = gate(result(*claims), rules=Rules(["lucky"])).entries
    assert [bool(entry.failures) for entry in entries] == [True, True, False]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"fail_on": ["not-reproduced"]}, "Did you mean 'not_reproduced'"),
        ({"allow": ["error"]}, "never passes"),
        ({"allow": ["lucky"], "fail_on": ["lucky"]}, "both"),
    ],
)
def test_rules_that_cannot_be_meant_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        Rules(**rules)


def test_nothing_is_better_than_an_error():
    assert not against(claim("error"), claim("not_reproduced")).passed
    assert against(claim("error"), claim("lucky")).passed


def test_an_allowed_verdict_passes_though_it_is_worse():
    before = claim(scores=scores(0.8))
    assert against(before, claim("untestable", scores=scores(None)), allow=["untestable"]).passed


@pytest.mark.parametrize(
    ("before", "now", "passes"),
    [(True, False, False), (True, None, False), (False, None, False), (False, True, True)],
)
def test_a_claim_with_no_rerun_must_not_become_false_or_unchecked(before, now, passes):
    assert against(claim(None, holds=before), claim(None, holds=now)).passed == passes


def test_crossing_a_bound_is_getting_worse():
    over, under, further = (claim(scores=scores(x, "over 80%")) for x in (0.801, 0.799, 0.79))
    assert not against(over, under).passed
    assert against(under, further).passed


@pytest.mark.parametrize("baseline", [None, result(claim("error")), result(claim())])
def test_an_error_never_passes(baseline):
    outcome = gate(result(claim("error")), baseline)
    assert (outcome.passed, outcome.errored) == (False, True)


@pytest.mark.parametrize(
    ("before", "now", "passes"),
    [
        ("reproduced", "lucky", False),
        ("lucky", "inconclusive", False),
        ("depends_on_reading", "not_reproduced", False),
        ("not_reproduced", "untestable", False),
        ("lucky", "reproduced", True),
        ("depends_on_reading", "unlikely", False),
        ("unlikely", "depends_on_reading", True),
        ("untestable", "possible_leak", False),
    ],
)
def test_a_changed_verdict_is_listed_and_fails_if_worse(before, now, passes):
    (entry,) = against(claim(before), claim(now)).entries
    said = (f"The verdict went from {before} to {now}.",)
    assert (entry.changes, entry.failures) == ((said, ()) if passes else ((), said))


@pytest.mark.parametrize("verdict", ["untestable", "not_reproduced"])
def test_a_known_failure_passes_against_its_baseline(verdict):
    known = claim(verdict, arithmetic="inconsistent")
    outcome = against(known, known)
    assert outcome.passed
    assert outcome.entries[0].changes == ()


def test_arithmetic_fails_only_on_becoming_inconsistent():
    assert not against(claim(), claim(arithmetic="inconsistent")).passed
    assert against(claim(arithmetic="inconsistent"), claim(arithmetic="consistent")).passed


def test_a_vanished_claim_or_paper_fails():
    lost_claim = gate(result(claim()), result(claim(), claim(id="b"))).entries[-1]
    lost_paper = gate(result(claim()), result(claim(), paper="q")).entries[-1]
    assert (lost_claim.claim, lost_claim.missing) == ("b", True)
    assert lost_claim.failures[0].startswith("The claim")
    assert lost_paper.failures[0].startswith("The paper")


@pytest.mark.parametrize(("verdict", "passes"), [("lucky", True), ("not_reproduced", False)])
def test_a_new_claim_is_judged_as_without_a_baseline(verdict, passes):
    outcome = gate(result(claim(), claim(verdict, "b")), result(claim()))
    assert outcome.passed == passes
    assert outcome.entries[1].changes == ("The claim is new.",)


@pytest.mark.parametrize(
    ("now", "passes"), [(0.78, True), (0.81, True), (0.779, False), (0.99, False)]
)
def test_an_estimate_may_move_either_way_by_the_margin_and_no_more(now, passes):
    outcome = against(claim(scores=scores(0.8)), claim(scores=scores(now)))
    (entry,) = outcome.entries
    assert outcome.passed == passes
    assert f"from 0.800 to {now:.3f}" in (*entry.failures, *entry.changes)[0]


def test_widening_the_margin_does_not_hide_a_move():
    assert not against(claim(scores=scores(0.8)), claim(scores=scores(0.85), margin=0.1)).passed
    wide = claim(scores=scores(0.8), margin=0.1)
    assert against(wide, wide | {"scores": scores(0.85)}).passed


def test_estimates_are_compared_reading_by_reading():
    both = readings(x=0.8, y=0.6)
    before = claim(reading="x", scores=scores(0.8), readings=both)
    assert against(before, claim(reading="y", scores=scores(0.6), readings=both)).passed
    (entry,) = against(before, before | {"readings": readings(x=0.8, y=0.7)}).entries
    assert "under the reading 'y' moved" in entry.failures[0]


def test_two_scores_of_one_metric_are_both_watched():
    before = claim(scores=scores(0.85) + scores(0.5))
    assert against(before, before).passed
    assert not against(before, claim(scores=scores(0.95) + scores(0.5))).passed
    assert not against(before, claim(scores=scores(0.85) + scores(0.6))).passed


def test_a_rankings_difference_is_an_estimate_too():
    def ranking(difference):
        test = {"only_a": 1, "only_b": 1, "p": 1, "exact_p": 1}
        pair = {
            "a": "m", "b": "n", "metric": "accuracy", "difference": difference, "interval": (0, 1),
            "p": 1, "mcnemar": [test], "median_mcnemar": test, "significant_repeats": 0,
        }  # fmt: skip
        return claim(readings=[readings(x=None)[0] | {"comparisons": [pair]}])

    assert against(ranking(0.05), ranking(0.06)).passed
    assert not against(ranking(0.05), ranking(0.1)).passed


@pytest.mark.parametrize("quick", [True, False])
def test_quick_and_full_results_are_not_compared(quick):
    check_comparable(result(claim(), quick=quick), quick)
    with pytest.raises(InputError, match="can't be compared"):
        gate(result(claim(), quick=quick), result(claim(), quick=not quick))


def test_an_unfinished_run_is_not_gated():
    with pytest.raises(InputError, match="q is unfinished"):
        gate(result(claim(), pending=["q"]))


def test_a_baseline_reads_back(tmp_path):
    path = tmp_path / "results.json"
    path.write_text(result(claim()).model_dump_json(), encoding="utf-8-sig")
    assert read_baseline(path) == result(claim())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "can't read"),
        (b"\xff\xfe{", "not UTF-8"),
        (b'{"format": 1, "papers": 3}', "provenance"),
        (b"<html>", "Invalid JSON"),
        (b'{"format": 3}', "format: "),
        (result(claim(), pending=["q"]).model_dump_json().encode(), "stopped before q"),
    ],
)
def test_a_bad_baseline_gets_its_place_cause_and_fix(tmp_path, content, cause):
    path = tmp_path / "old.json"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"old\.json: .*{cause}.*audit run"):
        read_baseline(path)


def leak(subject="x1", **rest):
    return {"code": "target_leak", "subject": subject, "message": "It gives it away."} | rest


COPIES = {"code": "duplicate_rows", "message": "30 are copies."}


def test_without_a_baseline_a_finding_is_listed_and_fails_only_if_named():
    found = result(claim(), findings=[leak(), COPIES])
    assert gate(found).passed and len(gate(found).findings) == 2
    outcome = gate(found, rules=Rules(["duplicate_rows"]))
    assert (outcome.passed, [f.fails for f in outcome.findings]) == (False, [False, True])


@pytest.mark.parametrize(
    ("before", "now", "fail_on", "new", "passes"),
    [
        (leak(), leak(message="In other words."), ["target_leak"], False, True),
        (leak(), leak("x2"), [], True, False),
        (leak(), leak(data="other.csv"), [], True, False),
        (leak(), leak("x2", state="harmless"), [], True, True),
        (leak(), leak("x2", state="harmless"), ["target_leak"], True, False),
        (leak(), leak("x2", state="cleared"), ["target_leak"], True, True),
        (leak(state="cleared"), leak(state="open"), [], True, False),
        (leak(), COPIES, [], True, True),
        (leak(), COPIES, ["duplicate_rows"], True, False),
    ],
)
def test_a_finding_is_known_by_code_and_subject_and_a_new_leak_fails(
    before, now, fail_on, new, passes
):
    runs = (result(claim(), findings=[found]) for found in (now, before))
    outcome = gate(*runs, Rules(fail_on))
    assert (outcome.findings[0].new, outcome.passed) == (new, passes)


@pytest.mark.parametrize("estimate", [0.8, None])
def test_a_deleted_score_fails_and_an_added_one_passes(estimate):
    one = claim(scores=scores(estimate))
    two = claim(scores=[*scores(estimate), scores(estimate)[0] | {"metric": "f1"}])
    (entry,) = against(two, one).entries
    assert entry.failures == ("In the baseline but missing from this run: f1.",)
    assert against(one, two).passed


def test_an_estimate_that_is_no_longer_made_fails():
    assert not against(
        claim(readings=readings(x=0.8, y=0.6)), claim(readings=readings(x=0.8))
    ).passed


def test_a_score_deleted_from_a_matrix_fails():
    def printed(**scores):
        cells = {"tp": 4, "fp": 1, "fn": 1, "tn": 4}
        said = KINDS["matrix"].statement(Claim(id="a", matrix=cells, scores=scores))
        return claim(None, kind="matrix", statement=said)

    both = printed(accuracy="80%", balanced_accuracy="80%")
    assert not against(both, printed(balanced_accuracy="80%")).passed
    assert against(both, printed(accuracy="0.8", balanced_accuracy="0.8")).passed
