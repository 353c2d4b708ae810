import re

import pytest

import audit
from audit.findings import FINDINGS
from audit.judge.plain.account import Account
from audit.model.verdicts import VERDICTS
from audit.report.letter import letter_to_authors


def test_a_letter_says_what_was_run_found_and_assumed_and_numbers_its_questions(result):
    text = audit.letter(result.papers[0])
    parts = (
        "on 297 rows of the dataset 'clinic'", "reported accuracy of 88.47% (Table 2)",
        "we obtained 83.8% as the paper", "With ten folds we obtained 71.2%",
        "“The two models vote.”", "\n1. Could you say which rows", "\n2. How many rows",
    )  # fmt: skip
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize("verdict", VERDICTS)
def test_whatever_the_verdict_a_letter_alleges_nothing_and_has_no_code(changed, verdict):
    text = audit.letter(changed(1, {"verdict": verdict}).papers[0])
    assert "over 98.38%" in text
    assert not re.search("|".join([*FINDINGS, "_", "--", "leak", "flaw", "verdict"]), text)


def test_a_letter_on_private_data_claims_no_re_run_and_quotes_no_stand_in(result):
    text = audit.letter(result.papers[2])
    assert "could not test the reported accuracy of 87%" in text
    assert not re.search("re-ran|65.4|--data", text)


def test_a_letter_on_a_doubt_gives_both_scores(leaking):
    assert "95.0%. That becomes 52.0% when each person's rows" in audit.letter(leaking.papers[0])


def test_questions_past_300_words_are_kept_for_the_report(changed):
    questions = [f"In Table {i}, how were the rows of this table chosen?" for i in range(60)]
    letter = letter_to_authors(Account(changed(0, questions=questions).papers[0]))
    assert 285 < len(str(letter).split()) <= 300
    assert [*letter.questions, *letter.unasked] == questions


def test_no_text_of_a_claim_file_takes_a_letter_past_300_words(with_text):
    assert all(len(audit.letter(paper).split()) <= 300 for paper in with_text("a " * 400).papers)


def test_a_quick_runs_letter_says_that_it_is_provisional(result):
    quick = audit.Result(provenance={"quick": True}, papers=result.papers)
    assert "provisional" in audit.letter(quick.papers[0])
    assert "provisional" not in audit.letter(result.papers[0])


def test_a_request_that_has_several_grounds_is_made_once(changed):
    request = "Could you check the figures?"
    alike = [f"Row {i} is impossible. {request}" for i in range(4)]
    paper = changed(0, questions=[alike[0], "Which rows?", *alike[1:]]).papers[0]
    assert letter_to_authors(Account(paper)).questions == [
        f"Row 0 is impossible. Row 1 is impossible. Row 2 is impossible. {request}",
        "Which rows?",
        alike[3],
    ]


@pytest.mark.parametrize(("claim", "told"), [("headline", True), ("tree", False)])
def test_a_letter_says_when_guessing_does_as_well_as_the_headline(changed, claim, told):
    finding = {"code": "below_baseline", "message": "Guessing does as well.", "claim": claim}
    assert (finding["message"] in audit.letter(changed(0, findings=[finding]).papers[0])) == told
