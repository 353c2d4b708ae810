import pytest

from audit.findings.parameters import invalid_parameters
from audit.model.claim import Claim


def table(step, columns, *rows):
    return Claim(
        id="t", where="Table 5", hyperparameters={"step": step, "columns": columns, "rows": rows}
    )


def test_an_invalid_value_is_reported_once_with_its_rows():
    claim = table("SVC", ["kernel", "C"], ["Sqrt", 0.1], ["Rbf", 1], ["Sqrt", 1.0])
    (finding,) = invalid_parameters(claim)
    assert (finding.code, finding.claim) == ("invalid_parameter", "t")
    assert "'Sqrt' as kernel (rows 1, 3)" in finding.message
    assert finding.subject == "SVC.kernel"
    assert finding.question.startswith("Table 5, SVC: SVC does not accept 'Sqrt'")


def test_a_zero_that_the_library_refuses_is_said_to_be_read_as_the_default():
    (finding,) = invalid_parameters(table("RandomForestClassifier", ["n_estimators"], [0], [10]))
    assert "does not accept '0' as n_estimators (row 1)" in finding.message
    assert "standing for the default" in finding.message


def test_a_score_that_moves_with_leaf_size_is_no_finding():
    claim = table("KNeighborsClassifier", ["leaf_size", "accuracy"], [5, 0.82], [30, 0.7])
    assert invalid_parameters(claim) == []


@pytest.mark.parametrize(
    ("step", "setting", "value"),
    [
        ("SVC", "C", -1),
        ("DecisionTreeClassifier", "max_depth", -2),
        ("RandomForestClassifier", "criterion", "Euclidean"),
        ("KNeighborsClassifier", "weights", "Gini"),
    ],
)
def test_values_that_were_never_valid_are_findings(step, setting, value):
    assert len(invalid_parameters(table(step, [setting], [value]))) == 1


@pytest.mark.parametrize(
    ("step", "setting", "value"),
    [
        ("RandomForestClassifier", "Max features", "Auto"),
        ("RandomForestClassifier", "max_features", "All"),
        ("RandomForestClassifier", "bootstrap", 0),
        ("DecisionTreeClassifier", "max_depth", 7.4),
        ("DecisionTreeClassifier", "criterion", "Entrophy"),
        ("HistGradientBoostingClassifier", "loss", "auto"),
        ("HistGradientBoostingClassifier", "loss", "categorical_crossentropy"),
        ("MLPClassifier", "activation", "hyperbolic tangent"),
        ("MLPClassifier", "activation", "Rectifier"),
        ("MLPClassifier", "solver", "adaptive moment estimation"),
        ("SVC", "kernel", "Lin"),
        ("SVC", "kernel", "Quadratic"),
        ("RandomForestClassifier", "n_estimators", 100.0),
        ("RandomForestClassifier", "bootstrap", 1),
        ("DecisionTreeClassifier", "criterion", "Information gain"),
        ("DecisionTreeClassifier", "max_depth", "Unlimited"),
        ("KNeighborsClassifier", "metric", "City block"),
        ("SVC", "kernel", "Polynomial"),
        ("SVC", "kernel", "Radial basis function"),
        ("SVC", "gamma", "2^-5"),
        ("GradientBoostingClassifier", "loss", "deviance"),
        ("LogisticRegression", "multi_class", "ovr"),
    ],
)
def test_retired_values_defaults_and_spellings_are_not_findings(step, setting, value):
    assert invalid_parameters(table(step, [setting], [value])) == []
