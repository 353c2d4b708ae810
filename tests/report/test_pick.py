from audit.report import pick


def test_the_score_that_chance_reaches_least_stands_for_a_claim(result):
    claim = result.papers[0].claims[0]
    swapped = claim.model_copy(update={"scores": claim.scores[::-1]})
    assert pick.deciding_score(swapped).metric == "accuracy"


def test_a_question_from_the_arithmetic_is_asked_once(result):
    asked = ("In Table 2: How many rows were tested?",)
    assert pick.questions(result.papers[0].model_copy(update={"questions": asked})) == [*asked]
