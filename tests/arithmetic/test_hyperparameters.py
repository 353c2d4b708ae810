import pytest

from audit.arithmetic import check_claim
from audit.arithmetic.hyperparameters import invalid_parameters
from audit.errors import InputError
from audit.model.claim import Claim


def table(step, columns, *rows):
    return Claim(id="t", hyperparameters={"step": step, "columns": columns, "rows": rows})


def test_an_invalid_value_is_reported_once_with_its_rows():
    claim = table("SVC", ["kernel", "C"], ["Sqrt", 0.1], ["Rbf", 1], ["Sqrt", 1.0])
    (finding,) = invalid_parameters(claim)
    assert (finding.code, finding.claim) == ("invalid_parameter", "t")
    assert "'Sqrt' as kernel (rows 1, 3)" in finding.message


@pytest.mark.parametrize(
    ("step", "setting", "value"),
    [
        ("SVC", "C", -1),
        ("DecisionTreeClassifier", "max_depth", 2.5),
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
        ("RandomForestClassifier", "n_estimators", 0),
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


def test_rows_that_differ_only_in_leaf_size_are_a_question_and_no_proof():
    claim = table(
        "KNeighborsClassifier",
        ["leaf_size", "metric", "n_neighbors", "weights", "accuracy"],
        [5, "Euclidean", 5, "Distance", "82%"],
        [25, "Euclidean", 9, "Distance", "70%"],
        [15, "Minkowski", 7, "Uniform", "72%"],
        [18, "Minkowski", 7, "Uniform", "80%"],
        [28, "Euclidean", 9, "Distance", "82%"],
        [30, "Euclidean", 5, "Distance", "82%"],
    )
    first, second = (finding.message for finding in invalid_parameters(claim))
    assert "Rows 2 and 5 differ only in leaf_size" in first
    assert "72% and 80%" in second
    result = check_claim(claim, [], ())
    assert (result.arithmetic, len(result.questions)) == ("not_checked", 1)


@pytest.mark.parametrize(("kernel", "findings"), [("Linear", 1), ("Rbf", 0)])
def test_gamma_is_without_effect_only_for_a_linear_kernel(kernel, findings):
    claim = table("SVC", ["kernel", "gamma", "accuracy"], [kernel, 0.1, 0.7], [kernel, 1, 0.8])
    assert len(invalid_parameters(claim)) == findings


def test_an_unknown_column_is_bad_input():
    with pytest.raises(InputError, match="Did you mean 'kernel'"):
        invalid_parameters(table("SVC", ["kernal"], ["rbf"]))
