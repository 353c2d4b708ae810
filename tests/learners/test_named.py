"""Named steps behave as they do for their authors."""

import numpy as np
import pandas as pd
import pytest
import spies
from imblearn.over_sampling import SMOTE
from papers import SERIAL, case_of, judged, noise, scores, write_paper, write_table
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB
from xgboost import XGBClassifier

import audit
from audit.engine.fitting import Fitter

FOLDS = {"split": "kfold", "folds": 5}


def first_fold(folder, data, steps):
    case = case_of(folder, data=data, steps=steps, protocol=FOLDS)
    design = case.source.designs[0]
    return Fitter(design.rows, False), design.outer(0)[0], case.recipes[0].learners


@pytest.mark.filterwarnings("ignore:'n_jobs' has no effect")
@pytest.mark.parametrize(
    ("labels", "step", "library"),
    [
        ((0, 1), {"GaussianNB": {"priors": [0.9, 0.1]}}, GaussianNB(priors=[0.9, 0.1])),
        (("ill", "well"), {"GaussianNB": {"priors": [0.9, 0.1]}}, GaussianNB(priors=[0.9, 0.1])),
        ((2, 10), {"GaussianNB": {"priors": [0.9, 0.1]}}, GaussianNB(priors=[0.9, 0.1])),
        (
            (0, 1),
            {"XGBClassifier": {"n_estimators": 3, "scale_pos_weight": 5}},
            XGBClassifier(n_estimators=3, scale_pos_weight=5),
        ),
        (
            ("ill", "well"),
            {
                "FixedThresholdClassifier": {
                    "estimator": "LogisticRegression",
                    "threshold": 0.3,
                    "pos_label": "ill",
                }
            },
            FixedThresholdClassifier(LogisticRegression(), threshold=0.3, pos_label="ill"),
        ),
    ],
)
def test_settings_follow_the_files_labels_when_the_first_is_positive(
    tmp_path, labels, step, library
):
    X, y = noise(200, 2)
    X, y = (X + y[:, None]).round(3), np.array(labels)[y]
    data = {**write_table(tmp_path, X, y), "positive": labels[0]}
    fitter, split, method = first_fold(tmp_path, data, [step])
    theirs = library.fit(X[split.train], y[split.train]).predict(X[split.test]) == labels[0]
    assert fitter.predict(split, method).arrays["label"].tolist() == theirs.tolist()


def test_smote_makes_whole_numbers_from_whole_numbers(tmp_path):
    X, y = noise(100, 1, positives=0.2)
    data = write_table(tmp_path, X, y, count=np.arange(100) % 7)
    steps = [{"SMOTE": {"random_state": 1}}, "GaussianNB"]
    fitter, split, method = first_fold(tmp_path, data, steps)
    frame = pd.read_csv(tmp_path / "table.csv").drop(columns="y").iloc[split.train]
    theirs, _ = SMOTE(random_state=1).fit_resample(frame, y[split.train])
    np.testing.assert_allclose(fitter.through(split, method, 1).training.X, theirs)


def test_a_plug_in_that_asks_for_frames_gets_the_columns_own_types(tmp_path):
    X, y = noise(60, 1)
    data = write_table(tmp_path, X, y, count=np.arange(60) % 7, ward=list("abc") * 20)
    fitter, split, method = first_fold(tmp_path, data, ["FrameSpy", "GaussianNB"])
    fitter.predict(split, method)
    assert spies.EVENTS[-1] == ("types", {"x0": "float64", "count": "int64", "ward": "category"})


def test_a_nested_chain_predicts_like_the_same_steps_on_their_own(tmp_path):
    chain = ["KBinsDiscretizer", {"XGBClassifier": {"n_estimators": 5}}]
    nested = [{"VotingClassifier": {"voting": "soft", "estimators": [chain]}}]
    flat, within = (
        judged(tmp_path, steps=steps, claims=[scores(accuracy="50%")]).scores[0].estimate
        for steps in (chain, nested)
    )
    assert flat == within > 0.7


def test_xgboost_copes_with_folds_that_lack_a_class(tmp_path):
    X, y = noise(90, 2)
    labels = np.array(["a", "c"])[y]
    labels[0] = "b"
    data = {**write_table(tmp_path, X + 2 * y[:, None], labels), "positive": None}
    steps = [{"XGBClassifier": {"n_estimators": 3}}]
    claim = judged(
        tmp_path, data=data, steps=steps, protocol=FOLDS, claims=[scores(accuracy="70%")]
    )
    assert claim.verdict == "reproduced"


def test_a_sampler_that_makes_its_own_folds_runs(tmp_path):
    steps = [{"InstanceHardnessThreshold": {"estimator": "GaussianNB"}}, "GaussianNB"]
    assert judged(tmp_path, steps=steps, claims=[scores(accuracy="70%")]).verdict == "reproduced"


def test_a_search_passes_over_a_candidate_whatever_it_raises(tmp_path):
    lda = "LinearDiscriminantAnalysis"
    tune = {"by": "grid", "folds": 2, "space": {f"{lda}.shrinkage": ["auto", None]}}
    claim = judged(tmp_path, steps=[lda], tune=tune, claims=[scores(accuracy="70%")])
    assert claim.verdict == "reproduced"
    assert any("15 of 30 candidates" in note for note in claim.readings[0].notes)


def test_smote_with_too_few_rows_names_the_setting_and_the_class(tmp_path):
    data = write_table(tmp_path, *noise(100, 2, positives=0.05))
    claim = judged(tmp_path, data=data, steps=["SMOTE", "GaussianNB"], protocol=FOLDS)
    assert "SMOTE has k_neighbors = 5, but the smallest class has only 4 rows" in claim.reason


def test_every_level_of_a_category_is_encoded(tmp_path):
    level = np.arange(2500) % 250
    data = write_table(tmp_path, noise(2500, 1)[0], 1 * (level % 2), code=[f"c{i}" for i in level])
    fitter, split, method = first_fold(tmp_path, {**data, "features": ["code"]}, ["BernoulliNB"])
    assert (fitter.predict(split, method).arrays["label"] == level[split.test] % 2).all()


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"PolynomialFeatures": {"degree": 14}}, "GaussianNB"], "past the limit"),
        ([{"DenseNetwork": {"layers": [50_000, 50_000]}}], "past the limit"),
        ([{"MLPClassifier": {"hidden_layer_sizes": [50_000, 50_000]}}], "past the limit"),
        (
            [
                {
                    "BaggingClassifier": {
                        "estimator": {"ExtraTreesClassifier": {"n_estimators": 10**7}}
                    }
                }
            ],
            "past",
        ),
        ([{"AdaBoostClassifier": {"estimator": ["StandardScaler", "GaussianNB"]}}], "no weights"),
        ([{"SVC": {"class_weight": {"sick": 2}}}], "'sick' is no class"),
    ],
)
def test_what_could_never_be_fitted_is_refused_at_once(tmp_path, steps, message):
    with pytest.raises(audit.InputError, match=message):
        audit.dry_run(write_paper(tmp_path, steps), options=SERIAL)


def test_a_high_degree_on_a_few_selected_columns_is_no_fault(tmp_path):
    steps = [{"PCA": {"n_components": 2}}, {"PolynomialFeatures": {"degree": 14}}, "GaussianNB"]
    assert len(audit.validate(write_paper(tmp_path, steps))) == 1
