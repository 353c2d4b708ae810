import numpy as np
import pytest
from papers import CLEVELAND, KAGGLE, LOGISTIC, SERIAL, case_of, judged, scores, write_paper

import audit
from audit.engine.nested import cross_validate, real_runs
from audit.engine.runner import Runner
from audit.stats.chance import Drawn
from audit.stats.metrics import METRICS

DESIGNS = [
    {"split": "holdout", "test_rows": 45},
    {"split": "holdout", "test_share": "70%"},
    {"split": "holdout", "train_rows": 100, "test_rows": [20, 40, 60]},
    {"split": "holdout", "test_rows": 45, "repeats": 100},
    {"split": "holdout", "test_share": "20%"},
    {"split": "kfold", "folds": 10},
    {"split": "leave_one_out"},
    {"split": "fixed", "train_rows": 200},
    {"split": "external", "test_data": {"dataset": "hungarian"}},
]


@pytest.mark.parametrize("protocol", DESIGNS, ids=lambda p: "-".join(map(str, p.values())))
def test_every_design_passes_a_modest_claim_and_flags_a_perfect_one(tmp_path, protocol):
    data = {**CLEVELAND, "missing": "keep"}
    claims = [scores(accuracy="75.0%"), scores("perfect", accuracy="100%")]
    path = write_paper(
        tmp_path, ["SimpleImputer", "GaussianNB"], data=data, protocol=protocol, claims=claims
    )
    modest, perfect = audit.check(path, SERIAL).claims
    assert (modest.verdict, perfect.verdict) == ("reproduced", "not_reproduced")
    (score,) = perfect.scores
    assert score.chance[0] < score.design_mean < score.chance[1] < 1
    assert score.design_mean < score.flagged_from <= 1


@pytest.mark.parametrize(("data", "rows"), [(CLEVELAND, 45), (KAGGLE, 150)])
def test_drawn_holdouts_vary_like_real_ones(tmp_path, data, rows):
    case = case_of(tmp_path, data=data, protocol={"split": "holdout", "test_rows": rows})
    design, recipe, accuracy = case.source.designs[0], case.recipes[0], METRICS["accuracy"]
    outer = Runner(SERIAL).run(cross_validate(design, recipe))
    real = [
        design.score(accuracy, run) for run in Runner(SERIAL).run(real_runs(design, recipe, 300))
    ]
    (drawn,) = (c for c in design.chances(accuracy, outer, []) if isinstance(c, Drawn))
    assert drawn.values.std() == pytest.approx(np.std(real), abs=0.006)
    assert drawn.mean == pytest.approx(np.mean(real), abs=0.015)


def test_a_stated_training_size_holds_in_the_outer_folds_too(tmp_path):
    (design,) = case_of(tmp_path, protocol=DESIGNS[2]).source.designs
    assert {len(split.train) for split in design.outer(0)} == {100}


def test_a_fixed_split_trains_on_the_first_rows(tmp_path):
    (design,) = case_of(tmp_path, protocol={"split": "fixed", "train_rows": 200}).source.designs
    (split,) = design.run(0)
    assert (list(split.train), list(split.test)) == (list(range(200)), list(range(200, 297)))


def test_an_external_set_of_the_same_patients_gains_nothing(tmp_path):
    protocol = {"split": "external", "test_data": {"dataset": "statlog"}}
    claim = judged(
        tmp_path,
        steps=["RandomForestClassifier"],
        protocol=protocol,
        claims=[scores(accuracy="100%")],
    )
    assert claim.scores[0].estimate < 0.88


def test_leave_one_out_does_not_turn_a_prior_into_auroc_zero(tmp_path):
    claim = judged(
        tmp_path,
        steps=["DummyClassifier"],
        protocol={"split": "leave_one_out"},
        claims=[scores(auroc="0.50")],
    )
    assert (claim.verdict, claim.scores[0].estimate, claim.scores[0].design_mean) == (
        "reproduced",
        0.5,
        0.5,
    )


@pytest.mark.parametrize(
    ("data", "expected"),
    [(CLEVELAND, 0.833), ({"dataset": "cleveland", "target": "num", "missing": "keep"}, 0.592)],
)
def test_estimates_agree_with_plain_scikit_learn(tmp_path, data, expected):
    """The expected values are means over seeds of cross_val_score, with SDs of 0.006 and 0.01."""
    claim = judged(
        tmp_path, data=data, steps=["SimpleImputer", *LOGISTIC], claims=[scores(accuracy="50%")]
    )
    assert claim.scores[0].estimate == pytest.approx(expected, abs=0.015)
