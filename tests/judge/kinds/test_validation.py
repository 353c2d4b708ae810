import pytest
from papers import judged

# A huge smoothing leaves only the commonest class, at 54%. The other candidate scores about 83%.
SPACE = {"GaussianNB.var_smoothing": [1e-9, 1e9]}


@pytest.mark.parametrize(
    ("metric", "printed", "verdict"),
    [
        ("accuracy", {"highest": "83%", "lowest": "54%"}, "reproduced"),
        ("accuracy", {"lowest": "75%"}, "inconclusive"),
        ("accuracy", {"highest": "83%", "lowest": "75%"}, "inconclusive"),
        ("error_rate", {"highest": "25%"}, "inconclusive"),
        ("accuracy", {"lowest": "99%"}, "not_reproduced"),
        ("error_rate", {"highest": "1%"}, "not_reproduced"),
        ("accuracy", {"highest": "99%", "lowest": "20%"}, "not_reproduced"),
    ],
)
def test_a_worst_score_is_accused_only_if_the_best_of_the_re_run_falls_short_of_it(
    tmp_path, metric, printed, verdict
):
    claims = [{"id": "v", "method": "m", "validation": {"metric": metric, **printed}}]
    tune = {"by": "grid", "metric": metric, "space": SPACE}
    assert judged(tmp_path, tune=tune, claims=claims).verdict == verdict
