"""Each flaw fires on a number that it produced in plain scikit-learn, and is quiet otherwise."""

from dataclasses import replace

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from papers import KAGGLE, LOGISTIC, SERIAL, judged, noise, scores, write_table
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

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


def test_copies_explain_the_1025_row_file_even_on_shuffled_labels(tmp_path):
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
def test_smote_before_the_split_finds_signal_in_noise(tmp_path, declared):
    """After Vandewiele et al.: AUROC is about 0.49 with SMOTE after the split, 0.95 before it."""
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


def test_tuning_on_the_test_set(tmp_path):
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


def test_the_range_for_the_best_of_ten_seeds_holds_what_that_habit_prints(tmp_path):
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
