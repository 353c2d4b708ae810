import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from audit.methods.small_logistic import SmallLogistic


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("rows", [4, 30, 300])
def test_it_gives_scikit_learns_probabilities(rows, classes):
    y = np.arange(rows) % classes
    X = np.random.default_rng(rows).normal(size=(rows, 6)) * [1, 10, 100, 1, 1, 0]
    X[:, 0] += 2 * y
    theirs = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=10_000))
    expected = theirs.fit(X, y).predict_proba(X)
    np.testing.assert_allclose(SmallLogistic().fit(X, y).predict_proba(X), expected, atol=1e-4)
