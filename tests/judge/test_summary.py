from audit.judge import summary
from audit.model.result import ClaimResult, Finding, ReadingNote

READINGS = [ReadingNote(id="big", why="The counts fit it.", title="the big file")]
QUESTION = "Were repeated rows removed?"
COPIES = Finding(
    code="duplicate_rows", title="Repeated rows", data="big.csv", question=QUESTION,
    message="723 rows are copies. Most would be on both sides.",
)  # fmt: skip


def score(metric, estimate, p):
    return {"metric": metric, "printed": "99%", "value": 0.99, "estimate": estimate, "p": p}


def claim(*kindest, **fields):
    stated = [score(each["metric"], 0.7, 0.0) for each in kindest]
    refuted = {"verdict": "not_reproduced", "reason": ""}
    readings = [
        {"reading": "as-stated", "data": "small.csv: 303 rows", "scores": stated, **refuted},
        {"reading": "big", "data": "big.csv: 1025 rows", "scores": kindest, **refuted},
    ]
    about = {"id": "headline", "kind": "scores", "statement": "", "margin": None, "reading": "big"}
    found = {"scores": kindest, "as_stated": stated, "readings": readings, **refuted}
    return ClaimResult.model_validate(about | found | fields)


def test_a_summary_gives_both_figures_and_says_which_file_a_fault_is_in():
    headline = claim(score("accuracy", 0.8, 0.001))
    assert summary.of_paper(headline, [headline], [COPIES], None, READINGS) == (
        "The headline claim does not reproduce. The claimed accuracy is 99%. The re-run gives "
        "70.0% as stated, and 80.0% with the big file. Chance does not account for the gap. "
        "With the big file: repeated rows."
    )


def test_the_first_score_stands_for_a_claim_unless_only_another_refutes_it():
    for p, told in (0.005, "accuracy"), (0.3, "F1"):
        headline = claim(score("accuracy", 0.9, p), score("f1", 0.8, 0.0001))
        assert f"The claimed {told} " in summary.of_paper(headline, [headline], [], None, READINGS)


def test_a_question_says_what_was_found_and_each_topic_comes_before_any_repeats():
    sums = {"arithmetic": "inconsistent", "reason": "", "questions": ["Sum?", "Other sum?"]}
    headline = claim(score("accuracy", 0.8, 0.001), arithmetic_detail=sums)
    asked = summary.questions([], [headline], [COPIES], None, READINGS)
    assert asked[:2] == [f"With the big file: 723 rows are copies. {QUESTION}", "Sum?"]
    assert "share the code" in asked[2] and asked[3:] == ["Other sum?"]
