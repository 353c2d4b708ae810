import pytest

from audit.arithmetic import check_claim
from audit.errors import InputError
from audit.model.claim import Claim


def check(step, columns, *rows):
    table = {"step": step, "columns": columns, "rows": rows}
    return check_claim(Claim(id="t", where="Table 4", hyperparameters=table), [])


def test_rows_that_differ_only_in_leaf_size_and_score_far_apart_are_a_question_and_no_proof():
    result = check(
        "KNeighborsClassifier",
        ["leaf_size", "metric", "n_neighbors", "weights", "accuracy"],
        [5, "Euclidean", 5, "Distance", "82%"],
        [25, "Euclidean", 9, "Distance", "70%"],
        [15, "Minkowski", 7, "Uniform", "72%"],
        [18, "Minkowski", 7, "Uniform", "80%"],
        [28, "Euclidean", 9, "Distance", "82%"],
        [30, "Euclidean", 5, "Distance", "79%"],
    )
    first, second = result.notes
    assert "Rows 2 and 5 differ only in leaf_size" in first
    assert "72% and 80%" in second
    assert (result.arithmetic, len(result.questions)) == ("not_checked", 1)


@pytest.mark.parametrize(("kernel", "notes"), [("Linear", 1), ("Rbf", 0)])
def test_gamma_is_without_effect_only_for_a_linear_kernel(kernel, notes):
    result = check("SVC", ["kernel", "gamma", "accuracy"], [kernel, 0.1, 0.7], [kernel, 1, 0.8])
    assert len(result.notes) == notes


def test_an_unknown_column_is_bad_input():
    with pytest.raises(InputError, match="Did you mean 'kernel'"):
        check("SVC", ["kernal"], ["rbf"])
