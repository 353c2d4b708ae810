"""Each flaw fires on a number that it produced in plain scikit-learn, and is quiet otherwise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from papers import KAGGLE, LOGISTIC, SERIAL, judged, noise, scores, write_table
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

EXPLAIN = replace(SERIAL, explain=True)
FOLDS = {"split": "kfold", "folds": 5}
FOREST = {"RandomForestClassifier": {"n_estimators": 30}}


def explained(folder, printed, protocol=FOLDS, **sections):
    return judged(folder, EXPLAIN, protocol=protocol, claims=[scores(**printed)], **sections)


def reaching(claim):
    return {found.flaw for found in claim.explanations if found.reaches}


def tried(claim):
    return {found.flaw for found in claim.explanations}


def authors(model, X, y, scoring="accuracy"):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return f"{cross_val_score(model, X, y, cv=folds, scoring=scoring).mean():.3f}"


def test_copies_explain_the_1025_row_file_even_on_shuffled_labels(tmp_path, only):
    only("duplicates", "group_overlap", "best_of_seeds")
    claim = explained(tmp_path, {"accuracy": "99.5%"}, data=KAGGLE, steps=[FOREST])
    (found,) = (e for e in claim.explanations if e.flaw == "duplicates")
    assert found.reaches and found.scores[0].interval[0] > 0.1 and found.scores[0].shuffled > 0.95
    assert not {"best_of_seeds", "group_overlap"} & reaching(claim)
    assert claim.scores[0].estimate < 0.86


def test_group_overlap(tmp_path):
    centres, labels = noise(40, 5)
    X = np.repeat(centres, 4, axis=0) + 0.05 * noise(160, 5, seed=1)[0]
    data = {
        **write_table(tmp_path, X, np.repeat(labels, 4), who=np.repeat(range(40), 4)),
        "groups": "who",
    }
    claim = explained(
        tmp_path,
        {"accuracy": "99.4%"},
        data=data,
        steps=[{"KNeighborsClassifier": {"n_neighbors": 1}}],
    )
    assert "group_overlap" in reaching(claim) and "duplicates" not in tried(claim)


@pytest.mark.parametrize("declared", [True, False])
def test_smote_before_the_split_finds_signal_in_noise(tmp_path, only, declared):
    """After Vandewiele et al.: AUROC is about 0.49 with SMOTE after the split, 0.95 before it."""
    only("resample_before_split")
    X, y = noise(10_000 if declared else 600, 5, positives=0.1)
    forest = RandomForestClassifier(10, random_state=0)
    printed = authors(forest, *SMOTE(random_state=0).fit_resample(X, y), "roc_auc")
    steps = ["SMOTE"] * declared + [{"RandomForestClassifier": {"n_estimators": 10}}]
    claim = explained(tmp_path, {"auroc": printed}, data=write_table(tmp_path, X, y), steps=steps)
    assert claim.scores[0].estimate == pytest.approx(0.5, abs=0.02 if declared else 0.08)
    assert float(printed) > 0.88 and "resample_before_split" in reaching(claim)


def test_selecting_on_all_rows(tmp_path):
    X, y = noise(80, 400)
    printed = authors(GaussianNB(), SelectKBest(k=15).fit_transform(X, y), y)
    steps = ["StandardScaler", {"SelectKBest": {"k": 15}}, "GaussianNB"]
    claim = explained(
        tmp_path, {"accuracy": printed}, data=write_table(tmp_path, X, y), steps=steps
    )
    assert "select_on_all" in reaching(claim)
    assert "preprocess_on_all" in tried(claim) - reaching(claim)
    assert not {"resample_before_split", "tune_on_test", "features_fitted_on_all"} & tried(claim)


def test_fitting_features_on_all_rows(tmp_path):
    X, y = noise(100, 50)
    printed = authors(GaussianNB(), LinearDiscriminantAnalysis().fit_transform(X, y), y)
    steps = ["LinearDiscriminantAnalysis", "GaussianNB"]
    claim = explained(
        tmp_path, {"accuracy": printed}, data=write_table(tmp_path, X, y), steps=steps
    )
    assert "features_fitted_on_all" in reaching(claim) and "select_on_all" not in tried(claim)


def test_preprocessing_on_all_rows(tmp_path):
    """The test rows drift far along a useless column. A scaler that has seen them hides that."""
    X, y = noise(140, 2)
    X[:, 1] = y + 0.1 * X[:, 1]
    X[100:, 0] = 1000
    steps = ["MinMaxScaler", {"SVC": {"gamma": 1.0}}]
    claim = explained(
        tmp_path,
        {"accuracy": "100%"},
        {"split": "fixed", "train_rows": 100},
        data=write_table(tmp_path, X, y),
        steps=steps,
    )
    assert "preprocess_on_all" in reaching(claim)


def test_a_step_after_a_sampler_of_whole_numbers_is_fitted_on_all_rows(tmp_path, only):
    only("preprocess_on_all")
    steps = ["RandomOverSampler", "StandardScaler", "GaussianNB"]
    (found,) = explained(tmp_path, {"accuracy": "99%"}, steps=steps).explanations
    assert found.scores[0].inflation == pytest.approx(0, abs=0.01)


def test_tuning_on_the_test_set(tmp_path, only):
    only("tune_on_test")
    tune = {
        "by": "grid",
        "validation": "holdout",
        "space": {"ExtraTreeClassifier.random_state": list(range(25))},
    }
    data, protocol = write_table(tmp_path, *noise(100, 5)), {"split": "holdout", "test_rows": 20}
    claim = explained(
        tmp_path, {"accuracy": "78%"}, protocol, data=data, steps=["ExtraTreeClassifier"], tune=tune
    )
    assert "tune_on_test" in reaching(claim)


def test_the_range_for_the_best_of_ten_seeds_holds_what_that_habit_prints(tmp_path, only):
    only("best_of_seeds")
    held = []
    for seed in range(8):
        X, y = noise(200, 2, seed=seed)
        X[:, 0] += 1.5 * y
        splits = ShuffleSplit(200, test_size=40, random_state=seed)
        printed = cross_val_score(GaussianNB(), X, y, cv=splits).reshape(-1, 10).max(axis=1)
        claim = judged(
            tmp_path,
            replace(EXPLAIN, seed=seed),
            data=write_table(tmp_path, X, y),
            protocol={"split": "holdout", "test_rows": 40},
            steps=["GaussianNB"],
            claims=[scores(accuracy="100%")],
            rerun={"repeats": 3},
        )
        (found,) = (e for e in claim.explanations if e.flaw == "best_of_seeds")
        low, high = found.scores[0].chance
        held.append(np.mean((low <= printed) & (printed <= high)))
    assert np.mean(held) >= 0.9, held


def test_scoring_the_training_rows(tmp_path):
    claim = explained(tmp_path, {"accuracy": "100%"}, steps=["DecisionTreeClassifier"])
    assert reaching(claim) == {"score_on_train"} and claim.explanations[0].reaches
    assert "consistent with" in claim.explanations[0].message


def test_nothing_explains_what_no_flaw_can_give(tmp_path):
    tune = {"by": "grid", "folds": 2, "space": {"GaussianNB.var_smoothing": [1e-9, 1e-3]}}
    steps = ["RandomOverSampler", "SelectKBest", "LinearDiscriminantAnalysis", "GaussianNB"]
    claim = explained(tmp_path, {"accuracy": "99%", "auroc": "0.99"}, steps=steps, tune=tune)
    assert not reaching(claim)
    assert tried(claim) == {
        "resample_before_split", "select_on_all", "features_fitted_on_all", "tune_on_test",
        "score_on_train", "best_of_seeds", "metric_mixup", "filter_before_split",
    }  # fmt: skip
    assert all(found.scores for found in claim.explanations)


@pytest.mark.parametrize(
    ("scoring", "described"), [("f1_weighted", "weighted"), ("f1", "other class")]
)
def test_metric_mixups(tmp_path, scoring, described):
    X, y = noise(400, 2, positives=0.2)
    X[:, 0] += y
    printed = authors(GaussianNB(), X, y if "weighted" in scoring else 1 - y, scoring)
    claim = explained(tmp_path, {"f1": printed}, data=write_table(tmp_path, X, y))
    assert [
        described in e.description
        for e in claim.explanations
        if e.reaches and e.flaw == "metric_mixup"
    ] == [True]


@pytest.mark.parametrize("protocol", [FOLDS, {"split": "temporal", "folds": 5}])
def test_shuffled_time(tmp_path, only, protocol):
    """The label holds for ten days at a time, and a drifting column tells the day."""
    only("shuffled_time")
    day = np.arange(300)
    X, y = np.c_[day, np.zeros(300)] + noise(300, 2)[0] / 3, noise(30, 1)[1].repeat(10)
    data = write_table(tmp_path, X, y, day=day) | {"time": "day"}
    printed = {"accuracy": authors(KNeighborsClassifier(1), X, y)}
    steps = [{"KNeighborsClassifier": {"n_neighbors": 1}}]
    claim = explained(tmp_path, printed, protocol, data=data, steps=steps)
    assert reaching(claim) == {"shuffled_time"} and claim.explanations[0].scores[0].inflation > 0.2


@pytest.mark.parametrize("imputer", [[], ["SimpleImputer"]])
def test_filling_gaps_by_class_even_where_the_default_drops_them(tmp_path, only, imputer):
    only("impute_by_class")
    X, y = noise(300, 2)
    X[:, 0] += 10
    X[::2, 0] = np.nan
    filled = pd.DataFrame(X).groupby(y).transform(lambda column: column.fillna(column.median()))
    printed = {"accuracy": authors(DecisionTreeClassifier(random_state=0), filled, y)}
    data = write_table(tmp_path, np.nan_to_num(X), y) | {"missing_codes": {0: ["x0"]}}
    tree = {"DecisionTreeClassifier": {"max_depth": None, "min_samples_leaf": 1}}
    assert reaching(explained(tmp_path, printed, data=data, steps=[*imputer, tree]))


def test_dropping_misclassified_rows(tmp_path, only):
    only("filter_before_split")
    X, y = noise(300, 3)
    X[:, 0] += y
    easy = LinearDiscriminantAnalysis().fit(X, y).predict(X) == y
    printed = {"accuracy": authors(GaussianNB(), X[easy], y[easy])}
    claim = explained(tmp_path, printed, data=write_table(tmp_path, X, y))
    assert ["gets wrong" in e.description for e in claim.explanations if e.reaches] == [True]


def test_luck_on_a_small_test_set_does_not_make_a_flaw_reach_a_perfect_score(tmp_path, only):
    only("resample_before_split", "score_on_train", "best_of_seeds")
    X, y = noise(150, 2, positives=0.3)
    X[:, 0] += 0.8 * y
    protocol, data = {"split": "holdout", "test_rows": 20}, write_table(tmp_path, X, y)
    claim = explained(tmp_path, {"accuracy": "100%"}, protocol, data=data)
    assert claim.explanations and not reaching(claim)


def test_a_sentence_says_when_only_the_margin_closes_the_gap(tmp_path, only):
    only("score_on_train")
    claims = [scores(accuracy="97%") | {"margin": {"value": 0.04, "why": "A test."}}]
    claim = judged(tmp_path, EXPLAIN, protocol=FOLDS, claims=claims, steps=["ExtraTreeClassifier"])
    (found,) = (e for e in claim.explanations if e.description == "scoring the training rows")
    assert found.reaches and "once the margin closes the gap" in found.message
    assert found.scores[0].leak_free == claim.scores[0].design_mean


def test_a_reproduced_claim_is_not_explained(tmp_path):
    assert explained(tmp_path, {"accuracy": "83%"}, steps=LOGISTIC).explanations == ()


def test_explanations_change_no_estimate_and_no_verdict(tmp_path):
    sections = {
        "data": KAGGLE,
        "steps": ["StandardScaler", "DecisionTreeClassifier"],
        "protocol": FOLDS,
        "claims": [scores(accuracy="99%")],
    }
    with_flaws = judged(tmp_path, replace(EXPLAIN, cache=True), **sections)
    assert with_flaws.explanations
    assert with_flaws.model_copy(update={"explanations": ()}) == judged(tmp_path, **sections)
