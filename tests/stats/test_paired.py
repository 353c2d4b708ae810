import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from audit.stats.paired import cochran_q, delong, holm, mcnemar, mcnemar_of


@pytest.mark.parametrize(
    ("b", "c", "exact", "mid"),
    [
        (1, 7, 0.0703125, 0.0390625),  # Bentur, in Fagerland et al. 2013
        (6, 16, 0.0524788, 0.0346897),  # Cavo et al. 2012
        (3, 3, 1, 0.84375),
        (0, 0, 1, 1),
    ],
)
def test_mcnemar_gives_published_values(b, c, exact, mid):
    for test in mcnemar(b, c), mcnemar(c, b):
        assert (test.exact_p, test.p) == pytest.approx((exact, mid), abs=1e-7)


def test_mcnemar_counts_who_was_right():
    test = mcnemar_of(np.array([True, True, False, True]), np.array([False, False, True, True]))
    assert (test.only_a, test.only_b) == (2, 1)


def asah():
    """The marker wfns in pROC's aSAH data."""
    grades = np.repeat([1.0, 2, 3, 4, 5] * 2, [37, 20, 3, 8, 4, 2, 12, 1, 8, 18])
    return np.arange(113) >= 72, grades


def test_delong_gives_the_values_of_proc():
    test = delong(*asah())
    assert (test.value, test.variance) == pytest.approx((0.8236789, 0.00146991), abs=1e-7)


def test_delong_of_a_model_against_itself_is_one():
    positive, grades = asah()
    assert delong(positive, grades, grades).p == 1


def test_cochran_q_gives_kunchevas_value():
    counts = {"111": 80, "011": 9, "000": 3, "001": 3, "100": 2, "110": 2, "010": 1}
    test = cochran_q(np.array([[c == "1" for c in k] for k, n in counts.items() for _ in range(n)]))
    assert (test.q, test.p) == pytest.approx((7.529412, 0.023174), abs=1e-6)


def test_cochran_q_without_disagreement_is_one():
    assert cochran_q(np.ones((5, 3), dtype=bool)).p == 1


@pytest.mark.parametrize("seed", range(3))
def test_holm_agrees_with_statsmodels(seed):
    p = list(np.random.default_rng(seed).random(7) ** 3)
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])
