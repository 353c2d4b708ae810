import math

import numpy as np
import pytest
from papers import case_of, judged, noise, scores, write_table
from usual import DATA, TOP, names, study_of

import audit
from audit.engine.fitting import Fitter
from audit.engine.nested import searched
from audit.engine.outcome import Facts
from audit.learners.named import steps_of
from audit.learners.steps import walk

NEIGHBOURS = {"by": "grid", "space": {"KNeighborsClassifier.n_neighbors": [1, 25]}, "folds": 3}
KNN = {"steps": ["KNeighborsClassifier"], "tune": NEIGHBOURS}
VOTE = {"VotingClassifier": {"estimators": ["knn", "plain", "bayes"], "voting": "soft"}}
ENSEMBLE = {"knn": KNN, "plain": "KNeighborsClassifier", "bayes": "GaussianNB", "m": VOTE}


def carry_out(plan, rows, seen=None):
    fitter = Fitter(rows, reference=False)
    try:
        jobs = next(plan)
        while True:
            if seen is not None:
                seen += jobs
            jobs = plan.send([job.run(fitter) for job in jobs])
    except StopIteration as finished:
        return finished.value


def fitted(case):
    design = case.source.designs[0]
    return Fitter(design.rows, reference=False).fit(design.outer(0)[0], case.recipes[0].learners)


def test_a_member_is_tuned_by_the_very_search_that_tunes_it_alone(tmp_path):
    sections = {"methods": ENSEMBLE, "prepare": ["StandardScaler"]}
    vote = case_of(tmp_path, **sections)
    alone = case_of(tmp_path, claims=[scores(method="knn", accuracy="80%")], **sections)
    design, jobs = vote.source.designs[0], []
    splits = design.outer(0)[:1]
    (search,) = carry_out(searched(design, vote.recipes[0], splits), design.rows, jobs)
    carry_out(searched(design, alone.recipes[0], splits), design.rows, jobs)
    assert jobs[0].key == jobs[1].key
    assert all(np.isin(inner.test, splits[0].train).all() for inner in jobs[0].validation_splits())
    settled = list(walk(steps_of(vote.recipes[0].settled(search.settings))))
    assert [step.name for step in settled].count("StandardScaler") == 1
    neighbours = [step.settings for step in settled if step.name == "KNeighborsClassifier"]
    assert neighbours == [{"n_neighbors": 25}, {}]


def test_an_ensemble_of_ensembles_keeps_every_search(tmp_path):
    weights = {"by": "grid", "space": {"VotingClassifier.weights": [[1, 1, 1], [2, 1, 1]]}}
    stack = {"StackingClassifier": {"estimators": ["vote", "bayes"], "cv": 2}}
    case = case_of(tmp_path, methods={**ENSEMBLE, "vote": {**VOTE, "tune": weights}, "m": stack})
    design, (recipe,) = case.source.designs[0], case.recipes
    (search,) = carry_out(searched(design, recipe, design.outer(0)[:1]), design.rows)
    chosen = {
        key for step in walk(steps_of(recipe.settled(search.settings))) for key in step.settings
    }
    assert {"n_neighbors", "weights"} <= chosen


def test_an_svm_gives_probabilities_to_a_soft_vote(tmp_path):
    vote = {"VotingClassifier": {"estimators": ["svm", "GaussianNB"], "voting": "soft"}}
    methods = {"svm": {"SVC": {"C": 1}}, "m": vote}
    assert judged(tmp_path, methods=methods, prepare="StandardScaler").verdict == "reproduced"


def test_a_class_name_means_the_class_even_if_a_method_has_it(tmp_path):
    methods = {"SVC": "GaussianNB", "m": {"BaggingClassifier": {"estimator": "SVC"}}}
    steps = steps_of(case_of(tmp_path, methods=methods).recipes[0].learners)
    assert [step.name for step in walk(steps)] == ["BaggingClassifier", "SVC"]


def test_an_unavailable_member_makes_the_ensemble_untestable(tmp_path):
    case = case_of(tmp_path, methods={**ENSEMBLE, "bayes": {"unavailable": "It is secret."}})
    assert "It is secret." in case.obstacle


def test_a_reading_that_changes_a_member_changes_the_ensemble(tmp_path):
    reading = {"id": "other", "why": "x", "methods": {"bayes": "BernoulliNB"}}
    claim = judged(tmp_path, methods=ENSEMBLE, readings=[reading], prepare="StandardScaler")
    assert [each.verdict for each in claim.readings] == ["reproduced", "reproduced"]


def test_methods_that_are_members_of_each_other_are_refused(tmp_path):
    methods = {a: {"BaggingClassifier": {"estimator": b}} for a, b in ("mn", "nm")}
    with pytest.raises(audit.InputError, match="m -> n -> m"):
        case_of(tmp_path, methods=methods)


def test_features_narrow_an_extended_method(tmp_path):
    methods = {
        "all": ["StandardScaler", "GaussianNB"],
        "m": {"extends": "all", "features": ["CA", "age"]},
    }
    assert fitted(case_of(tmp_path, methods=methods)).columns == ("age", "ca")


def test_a_step_on_named_columns_leaves_the_others_as_they_are(tmp_path):
    case = case_of(tmp_path, steps=[{"StandardScaler": {"columns": ["chol"]}}, "GaussianNB"])
    stage = fitted(case)
    means = dict(zip(stage.columns, stage.training.X.mean(axis=0), strict=True))
    assert means["chol"] == pytest.approx(0, abs=1e-9)
    assert means["age"] > 50


def test_a_member_finds_its_own_columns_inside_an_ensemble(tmp_path):
    X, y = noise(80, 4)
    data = write_table(tmp_path, X + 10 * np.arange(4), y)
    few = {"steps": [{"StandardScaler": {"columns": "x3"}}, "GaussianNB"], "features": ["x1", "x3"]}
    methods = {"few": few, "m": {"VotingClassifier": {"estimators": ["few", "GaussianNB"]}}}
    case = case_of(tmp_path, data=data, methods=methods, prepare="SimpleImputer")
    bayes = fitted(case).step.estimators_[0].steps[-1][1]
    assert bayes.theta_.mean(axis=0) == pytest.approx([10, 0], abs=0.5)


def test_what_was_done_before_the_split_moves_inside_the_fold_after_the_imputer(tmp_path):
    protocol = {"split": "holdout", "test_share": "20%", "before_split": ["SMOTE"]}
    case = case_of(tmp_path, protocol=protocol, prepare=["SimpleImputer", "StandardScaler"])
    assert names(case) == ["SimpleImputer", "SMOTE", "StandardScaler", "GaussianNB"]


def test_settings_are_read_as_papers_print_them(tmp_path):
    methods = """\
methods:
  m:
    steps: [{Normalizer: {}}, {MLPClassifier: {hidden_layer_sizes: (64, 32, 32), alpha: 1}}]
    tune: {by: grid, space: {MLPClassifier.hidden_layer_sizes: [(8,), (8, 4)]}}
  n: {LogisticRegression: {C: .inf}}
claims: [{id: c, ranking: {best: m, over: n}}]
"""
    net, logistic = study_of(tmp_path, TOP + DATA + methods).chosen[0].recipes
    assert net.learners[-1].step.settings == {"alpha": 1, "hidden_layer_sizes": [64, 32, 32]}
    assert [value for _, value in net.tuning.extremes()] == [[8], [8, 4]]
    assert logistic.learners[-1].step.settings == {"C": math.inf}
    cached = Facts(settings={"C": math.inf}).model_dump_json()
    assert Facts.model_validate_json(cached).settings == {"C": math.inf}


def test_a_list_of_grids_searches_each_and_not_their_product(tmp_path):
    grids = [{"SVC.kernel": ["poly"], "SVC.degree": [2, 3]}, {"SVC.C": [0.1, 1, 10]}]
    case = case_of(tmp_path, steps=["StandardScaler", "SVC"], tune={"by": "grid", "space": grids})
    design = case.source.designs[0]
    (search,) = carry_out(searched(design, case.recipes[0], design.outer(0)[:1]), design.rows)
    assert len(search.trials) == case.recipes[0].tuning.trials == 5
