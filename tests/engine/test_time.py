"""Where time is declared, nothing trains on the future, and that alone accuses no one."""

import numpy as np
import pytest
import spies
from papers import LOGISTIC, SERIAL, case_of, judged, noise, scores, write_table

from audit.engine.nested import nested
from audit.engine.runner import Runner

KNN = [{"KNeighborsClassifier": {"n_neighbors": 3}}]
FOLDS = {"split": "kfold", "folds": 5}
PROTOCOLS = [
    {"split": "temporal", "test_share": "25%"},
    {"split": "temporal", "train_rows": 100, "test_rows": 50},
    {"split": "temporal", "folds": 3},
    {"split": "unstated"},
    FOLDS,
    {"split": "leave_one_out"},
]
METHODS = {
    "search": {
        "steps": ["SpyClassifier"],
        "tune": {"by": "grid", "folds": 2, "space": {"SpyClassifier.knob": [0, 1]}},
    },
    "cv": {"steps": [{"CalibratedClassifierCV": {"estimator": "SpyClassifier", "cv": 2}}]},
}


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda p: "-".join(map(str, p.values())))
@pytest.mark.parametrize("name", METHODS)
def test_no_fit_at_any_depth_answers_for_its_past(tmp_path, monkeypatch, protocol, name):
    day = np.random.default_rng(0).permutation(200) // 2
    X, y = noise(200, 1)
    data = {**write_table(tmp_path, np.column_stack([day, X]), y, day=day), "time": "day"}
    leads, predict = [], spies.SpyClassifier.predict_proba

    def predict_proba(self, X):
        leads.append(X[:, 0].min() - max(self.seen_))
        return predict(self, X)

    monkeypatch.setattr(spies.SpyClassifier, "predict_proba", predict_proba)
    case = case_of(tmp_path, data=data, protocol=protocol, **METHODS[name])
    (design,) = case.source.designs
    Runner(SERIAL).run(nested(design, case.recipes[0], design.outer(0)))
    assert len(leads) > 2 and min(leads) > 0


@pytest.fixture
def recording(tmp_path):
    """Slow waves that say nothing of the label, which also changes slowly."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 6)).cumsum(axis=0)
    return write_table(tmp_path, X, np.arange(600) // 20 % 2)


def test_a_score_that_needs_shuffled_time_is_not_reproduced(tmp_path, recording):
    data = {**recording, "time": "row order"}
    claim = judged(tmp_path, data=data, steps=KNN, protocol=FOLDS, claims=[scores(accuracy="93%")])
    assert claim.verdict == "not_reproduced" and claim.scores[0].estimate < 0.65


def test_without_a_declared_time_that_score_is_a_possible_leak(tmp_path, recording):
    claim = judged(
        tmp_path, data=recording, steps=KNN, protocol=FOLDS, claims=[scores(accuracy="90%")]
    )
    (guarded,) = (each for each in claim.readings[0].guards if each.finding.code == "time_order")
    assert claim.verdict == "possible_leak"
    assert guarded.given == claim.scores[0].estimate > 0.88 > 0.65 > guarded.guarded


def test_smaller_training_sets_alone_accuse_no_one(tmp_path):
    """Many weak columns, so that the score depends much on the number of training rows."""
    X, _ = noise(300, 60)
    data = write_table(tmp_path, X, 1 * (X.sum(axis=1) > 0), day=np.arange(300) % 299)
    sections = {"steps": LOGISTIC, "protocol": FOLDS}
    shuffled = judged(tmp_path, data={**data, "exclude": ["day"]}, **sections).scores[0].estimate
    claims = [scores(accuracy=f"{shuffled:.1%}")]
    claim = judged(tmp_path, data={**data, "time": "day"}, claims=claims, **sections)
    assert claim.verdict == "reproduced" and claim.scores[0].estimate == shuffled


def test_chance_on_a_future_period_comes_from_whole_stretches_of_time(tmp_path, recording):
    protocol = {"split": "temporal", "test_rows": 300}
    claim = judged(tmp_path, data={**recording, "time": "row order"}, steps=KNN, protocol=protocol)
    low, high = claim.scores[0].chance
    by_row = 2 * 1.96 * (0.25 / 300) ** 0.5
    assert high - low > 2 * by_row
