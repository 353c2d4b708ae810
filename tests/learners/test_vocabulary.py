import pytest

from audit.learners.vocabulary import meaning_of


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Random forest (RF)", "RF"),
        ("k-NN", "KNN"),
        ("K-Nearest Neighbours [12]", "KNN"),
        ("Naïve Bayes", "NB"),
        ("SVM-RBF", "RBF-SVM"),
        ("SVM (RBF kernel)", "RBF-SVM"),
        ("XGB*", "XGBoost"),
        ("Decision tree classifier", "DT"),
        ("LR (logistic regression)", "Logit"),
        ("SVC", "SVC"),
        ("Decision tree (C4.5)", "J48"),
        ("Kernel PCA", "KernelPCA"),
        ("Linear SVC", "LinearSVC"),
        ("rf", "rf"),
    ],
)
def test_a_name_is_known_however_a_paper_spells_it(printed, name):
    assert (meaning_of(printed).kind, meaning_of(printed).name) == ("step", name)


@pytest.mark.parametrize("printed", ["RF + SMOTE", "RF (SMOTE)", "SVM (PCA)", "Proposed", ""])
def test_a_name_that_says_more_or_less_than_one_step_is_unknown(printed):
    assert meaning_of(printed).kind == "unknown"


def test_an_ambiguous_name_gets_a_question_whose_answers_are_steps():
    meaning = meaning_of("LR")
    assert meaning.question == "Does LR mean logistic regression or linear regression?"
    assert {meaning_of(choice).kind for choice in meaning.choices} == {"step"}
