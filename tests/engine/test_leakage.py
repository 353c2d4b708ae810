"""Nothing that learns may see a test row."""

from dataclasses import replace

import numpy as np
import pytest
import spies
from papers import CLEVELAND, KAGGLE, LOGISTIC, case_of, judged, noise, scores, write_table

from audit.engine.jobs import Fit
from audit.engine.nested import cross_validate, nested
from audit.engine.options import Options
from audit.engine.plan import JobFailed, outcomes_of
from audit.engine.runner import Runner
from audit.splits import Split

TREE, NB = "DecisionTreeClassifier", "GaussianNB"
FOREST = {"RandomForestClassifier": {"n_estimators": 10}}
NETWORK = {"ConvNetClassifier": {"epochs": 3, "filters_1": 4, "filters_2": 4}}
DEPTHS = {f"{TREE}.max_depth": [1, 2, 3, 4, 6, 9]}
METHODS = {
    "scaler": {"steps": LOGISTIC},
    "imputers": {"steps": ["InterpolationImputer", "KNNImputer", "OutlierClipper", NB]},
    "target encoder": {"steps": ["TargetEncoder", TREE]},
    "samplers": {"steps": ["SMOTE", "RandomUnderSampler", NB]},
    "filters": {"steps": ["VIFSelector", "CorrelationSelector", {"SelectKBest": {"k": 4}}, NB]},
    "information gain": {
        "steps": [{"InformationGainSelector": {"k": 4}}, "EntropyTreeSelector", NB]
    },
    "outliers and logs": {"steps": ["OutlierRemover", "LogTransformer", "CorrelationFilter", NB]},
    "relevance": {"steps": [{"mRMR": {"k": 6}}, {"ReliefF": {"k": 4}}, NB]},
    "boruta": {"steps": [{"Boruta": {"estimator": FOREST, "max_iter": 10}}, NB]},
    "genetic selection": {
        "steps": [{"GeneticSelector": {"estimator": NB, "population": 4, "generations": 2}}, NB]
    },
    "weka": {"steps": ["SMO"]},
    "caret": {"steps": ["svmRadial"]},
    "rfe": {"steps": [{"RFECV": {"estimator": TREE, "cv": 2, "step": 4}}, NB]},
    "squirrel": {
        "steps": [
            {"SquirrelSelector": {"estimator": FOREST, "population": 6, "iterations": 2}},
            FOREST,
        ]
    },
    "network features": {"steps": ["MinMaxScaler", NETWORK, NB]},
    "dense network": {
        "steps": [{"DenseNetwork": {"layers": [8], "batch_norm": True, "epochs": 9, "patience": 1}}]
    },
    "perceptron": {"steps": [{"MLPClassifier": {"early_stopping": True, "max_iter": 9}}]},
    "hrflm": {"steps": [{"HRFLMClassifier": {"n_estimators": 5, "n_parts": 3}}]},
    "vote": {"steps": [{"VotingClassifier": {"voting": "soft", "estimators": [FOREST, LOGISTIC]}}]},
    "stack": {"steps": [{"StackingClassifier": {"estimators": [TREE, LOGISTIC], "cv": 2}}]},
    "threshold": {"steps": [{"ThresholdClassifier": {"estimator": NB, "metric": "f1"}}]},
    "scikit-learn threshold": {
        "steps": [{"TunedThresholdClassifierCV": {"estimator": NB, "cv": 2, "thresholds": 5}}]
    },
    "kernel ridge": {
        "steps": [
            "StandardScaler",
            {"ThresholdClassifier": {"estimator": "GaussianProcessKernelRidge"}},
        ]
    },
    "grid": {"steps": [TREE], "tune": {"by": "grid", "space": DEPTHS}},
    "random": {"steps": [TREE], "tune": {"by": "random", "trials": 3, "space": DEPTHS}},
    "bayesian": {
        "steps": [TREE],
        "tune": {"by": "bayesian", "trials": 4, "validation": "single_cv", "space": DEPTHS},
    },
    "genetic": {
        "steps": [TREE],
        "tune": {
            "by": "genetic",
            "population": 3,
            "generations": 2,
            "validation": "holdout",
            "space": DEPTHS,
        },
    },
}


def run(plan):
    return Runner(Options(jobs=1, cache=False)).run(plan)


@pytest.mark.parametrize("name", METHODS)
def test_a_test_fold_changes_nothing_that_is_learned(tmp_path, name):
    """Its labels change none of its predictions, and one half's features none of the other's."""
    case = case_of(tmp_path, data={**CLEVELAND, "categorical": ["cp"]}, **METHODS[name])
    (design,), (recipe,) = case.source.designs, case.recipes
    split = design.outer(0)[0]
    X, y = design.table.X.copy(), design.table.y.copy()
    y[split.test] = 1 - y[split.test]
    X[split.test[30:]] += 7

    (before,) = run(nested(design, recipe, [split]))
    (after,) = run(nested(design.on(replace(design.table, X=X, y=y)), recipe, [split]))
    assert after.search == before.search
    np.testing.assert_array_equal(after.predictions.label[:30], before.predictions.label[:30])
    np.testing.assert_allclose(after.predictions.score[:30], before.predictions.score[:30], 1e-12)
    assert np.ptp(before.predictions.score[:30, 1]) > 0


SPIED = {
    "search": {
        "steps": ["Spy", "SpyClassifier"],
        "tune": {"by": "grid", "folds": 3, "space": {"SpyClassifier.knob": [0, 1]}},
    },
    "cv": {"steps": ["SplitSpy"]},
    "cv after resampling": {"steps": ["RandomOverSampler", "SplitSpy"]},
    "stacking": {"steps": [{"StackingClassifier": {"estimators": ["SpyClassifier"], "cv": 3}}]},
    "cv in a chain in stacking": {
        "steps": [
            {
                "StackingClassifier": {
                    "estimators": [["MinMaxScaler", {"SplitSpy": {"cv": 2}}]],
                    "cv": 3,
                }
            }
        ]
    },
    "calibration": {"steps": [{"CalibratedClassifierCV": {"estimator": "SpyClassifier", "cv": 2}}]},
    "genetic selection": {
        "steps": [
            {"SelectKBest": {"k": 1}},
            {"GeneticSelector": {"estimator": "SpyClassifier", "population": 2, "generations": 1}},
            "SpyClassifier",
        ]
    },
    "cv in rfe": {"steps": [{"RFE": {"estimator": "SplitSpy", "n_features_to_select": 1}}]},
    "threshold": {
        "steps": [{"ThresholdClassifier": {"estimator": "SpyClassifier", "metric": "f1", "cv": 3}}]
    },
}


@pytest.mark.parametrize("name", SPIED)
def test_twelve_patients_with_three_rows_never_meet_themselves(tmp_path, name):
    patient = np.repeat(np.arange(12), 3)
    X = np.column_stack([patient, noise(36, 2)[0]])
    data = write_table(tmp_path, X, 1 * (patient < 5), who=[f"p{i}" for i in patient])
    case = case_of(
        tmp_path, data={**data, "groups": "who"}, protocol={"split": "unstated"}, **SPIED[name]
    )
    (design,), (recipe,) = case.source.designs, case.recipes
    for split in design.outer(0):
        spies.EVENTS.clear()
        run(nested(design, recipe, [split]))
        fitted = [seen for kind, seen in spies.EVENTS if kind == "fit"]
        shared = [seen for kind, seen in spies.EVENTS if kind != "fit"]
        assert fitted and shared
        if "chain" in name:  # Scaling has renamed the patients, so only inner splits can be read.
            shared = [seen for kind, seen in spies.EVENTS if kind == "inner"]
            assert shared
        else:
            assert not set().union(*fitted) & set(patient[split.test])
        assert not any(shared)


def test_the_safe_path_refuses_a_split_that_shares_a_patient(tmp_path):
    case = case_of(tmp_path)
    job = Fit(
        case.source.designs[0].rows,
        Split(np.arange(200), np.arange(199, 297), 0),
        case.recipes[0].learners,
    )
    with pytest.raises(JobFailed, match="both sides"):
        run(outcomes_of([job]))


def test_selecting_among_noise_gives_chance(tmp_path):
    data = write_table(tmp_path, *noise(120, 300))
    claim = judged(
        tmp_path, data=data, steps=[{"SelectKBest": {"k": 10}}, NB], protocol={"split": "unstated"}
    )
    low, high = claim.scores[0].interval
    assert low < 0.5 < high < 0.7


def test_shuffled_labels_give_chance(tmp_path):
    case = case_of(tmp_path, steps=["SMOTE", FOREST], data=KAGGLE)
    design = case.source.designs[0]
    y = np.random.default_rng(0).integers(2, size=302)[design.table.patient]
    design = design.on(replace(design.table, y=y, strata=y))
    runs = run(cross_validate(design, case.recipes[0]))
    assert np.mean([f.predictions.right.mean() for r in runs for f in r]) == pytest.approx(
        0.5, abs=0.07
    )


def test_the_1025_row_file_scores_like_its_302_patients(tmp_path):
    claim = judged(
        tmp_path,
        data=KAGGLE,
        steps=["RandomForestClassifier"],
        protocol={"split": "unstated"},
        claims=[scores(accuracy="99%")],
    )
    low, high = claim.scores[0].interval
    assert 0.79 < claim.scores[0].estimate < 0.86
    assert high - low > 0.08
    assert claim.verdict == "not_reproduced"
