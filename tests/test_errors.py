import pytest

from audit.errors import suggestion


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("acuracy", "accuracy"),
        ("sensitivety", "sensitivity"),
        ("n_estimator", "n_estimators"),
        ("max_dpeth", "max_depth"),
        ("MaxDepth", "max_depth"),
        ("RandomForrestClassifier", "RandomForestClassifier"),
    ],
)
def test_a_slip_of_the_fingers_is_put_right(typed, meant):
    assert suggestion(typed, ["other", meant]) == f"Did you mean '{meant}'?"


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        ("SMO", "SMOTE"),
        ("SVM", "SVR"),
        ("fpr", "tpr"),
        ("rmsle", "rmse"),
        ("auprc", "auroc"),
        ("f1_micro", "f1_macro"),
        ("min_depth", "max_depth"),
        ("test_rows", "best_rows"),
        ("visit_12", "visit_21"),
        ("atypical", "typical"),
        ("hypotension", "hypertension"),
        ("diastolic", "systolic"),
        ("HER2+", "HER2-"),
        ("MLPRegressor", "MLPClassifier"),
    ],
)
def test_a_name_with_another_meaning_is_never_suggested(typed, other):
    assert suggestion(typed, [other]) == f"Choose from: {other}."
