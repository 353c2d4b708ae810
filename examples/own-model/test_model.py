"""Gate a model's numbers in your own test suite. Run it with: pytest examples/own-model"""

from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import audit


def test_the_model_earns_its_scores():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    result = audit.check_model(model, X, y, scores={"auroc": "over 0.98", "accuracy": "97.5%"})
    audit.assert_holds(result)
