from audit.report import pick


def test_the_first_score_stands_for_a_claim_unless_another_refutes_it(result):
    claim = result.papers[0].claims[0]
    swapped = claim.model_copy(update={"scores": claim.scores[::-1]})
    refuted = swapped.model_copy(update={"verdict": "not_reproduced"})
    assert [pick.leading_score(c).metric for c in (swapped, refuted)] == ["auroc", "accuracy"]


def test_a_flaws_closest_trial_stands_for_it(result):
    claim = result.papers[1].claims[0]
    further = claim.explanations[0].model_copy(update={"reaches": False})
    longer = claim.model_copy(update={"explanations": (*claim.explanations, further)})
    assert pick.closest_trials(longer) == list(claim.explanations)


def test_a_question_from_the_arithmetic_is_asked_once(result):
    asked = ("In Table 2: How many rows were tested?",)
    assert pick.questions(result.papers[0].model_copy(update={"questions": asked})) == [*asked]
