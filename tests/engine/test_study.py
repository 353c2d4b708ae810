"""Bad input that shows only beside the registry or the data fails before any fitting."""

import pytest
import spies
from papers import CLEVELAND, SERIAL, case_of, judged, scores, write_paper

import audit
from audit.engine.jobs import Search
from audit.engine.nested import search_rows
from audit.learners import registry
from audit.learners.named import named

KNN = "KNeighborsClassifier"
FIVE_CLASSES = {"dataset": "cleveland", "target": "num", "missing": "drop"}


def grid(**space):
    return {"by": "grid", "space": space}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"steps": ["KNeighborsClasifier"]}, f"Did you mean '{KNN}'"),
        ({"steps": ["os.system"]}, "Unknown step"),
        ({"steps": ["NotAStep"]}, "not a scikit-learn-compatible class"),
        ({"steps": [{"RFE": {"estimator": "subprocess.Popen"}}]}, "Unknown step"),
        ({"steps": ["FunctionTransformer", KNN]}, "holds no code"),
        ({"steps": [{"SelectKBest": {"score_func": "eval"}}, KNN]}, "Unknown score function"),
        ({"steps": [{"FeatureAgglomeration": {"memory": "/x"}}, KNN]}, "can't set it"),
        (
            {
                "steps": ["FeatureAgglomeration", KNN],
                "tune": grid(**{"FeatureAgglomeration.memory": ["/x"]}),
            },
            "can't set it",
        ),
        ({"steps": [{"LGBMClassifier": {"boosting_type": "gbdt output_model=x"}}]}, "plain name"),
        ({"steps": [{"LGBMClassifier": {"machines": "x"}}]}, "no setting 'machines'"),
        (
            {"steps": [{"StackingClassifier": {"estimators": [KNN], "cv": "prefit"}}]},
            "number of folds",
        ),
        ({"steps": [{KNN: {"n_neighbours": 3}}]}, "Did you mean 'n_neighbors'"),
        ({"steps": [{KNN: {"n_neighbors": -3}}]}, "must be an int"),
        (
            {"steps": [{"RandomForestClassifier": {"max_features": "most"}}]},
            "of RandomForestClassifier",
        ),
        ({"steps": ["RFE"]}, "estimator"),
        ({"steps": [KNN, "StandardScaler"]}, "must be the last step"),
        ({"steps": ["Ridge"]}, "ThresholdClassifier"),
        ({"steps": [KNN], "tune": grid(**{"SVC.C": [1]})}, "no step 'SVC'"),
        ({"steps": [KNN], "tune": grid(**{f"{KNN}.weights": ["uniform", "far"]})}, "'far'"),
        (
            {
                "steps": [KNN],
                "tune": grid(
                    **{f"{KNN}.{k}": {"low": 1, "high": 9999} for k in ("n_neighbors", "leaf_size")}
                ),
            },
            "past the limit",
        ),
        ({"data": {**CLEVELAND, "target": "numm"}}, "Did you mean 'num'"),
        ({"data": {**CLEVELAND, "missing": "keep"}}, "Put SimpleImputer first"),
        ({"data": FIVE_CLASSES, "claims": [scores(f1="0.5")]}, "f1_macro"),
        ({"protocol": {"split": "holdout", "test_rows": 297}}, "too few"),
        ({"protocol": {"split": "fixed", "train_rows": 400}}, "rows"),
        ({"claims": [{"id": "a", "method": "m", "subset": ["agee"]}]}, "Did you mean 'age'"),
        (
            {"claims": [{"id": "a", "method": "m", "validation": {"highest": "80%"}}]},
            "has no search",
        ),
    ],
)
def test_bad_input_names_file_line_and_fix(tmp_path, sections, message):
    with pytest.raises(audit.InputError, match=rf"(?s)paper\.yaml:\d+: .*{message}"):
        audit.check(write_paper(tmp_path, **sections), SERIAL)


def test_a_bad_second_file_stops_the_first_from_being_fitted(tmp_path):
    spies.EVENTS.clear()
    write_paper(tmp_path, ["SpyClassifier"], name="a")
    write_paper(tmp_path, ["Nonsense"], name="b")
    with pytest.raises(audit.InputError):
        audit.run(tmp_path, options=SERIAL)
    assert not spies.EVENTS


@pytest.mark.parametrize("name", ["XGBClassifier", "LGBMClassifier"])
def test_extras_work_by_name(tmp_path, name):
    claim = judged(tmp_path, steps=[{name: {"n_estimators": 10}}], claims=[scores(accuracy="75%")])
    assert claim.verdict == "reproduced"


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    with pytest.raises(audit.InputError, match=r'pip install "\.\[xgboost\]"'):
        registry.step_class.__wrapped__("XGBClassifier")


def test_incomplete_rows_are_kept_only_for_an_imputer(tmp_path):
    data = {key: value for key, value in CLEVELAND.items() if key != "missing"}
    assert len(case_of(tmp_path, data=data).source.table.y) == 297
    assert len(case_of(tmp_path, data=data, steps=["SimpleImputer", KNN]).source.table.y) == 303


def test_a_multiclass_task_reuses_the_binary_search_of_the_same_fold(tmp_path):
    tune = {**grid(**{f"{KNN}.n_neighbors": [3, 9]}), "positive": [1, 2, 3, 4]}
    keys = []
    for data in CLEVELAND, FIVE_CLASSES:
        case = case_of(tmp_path, data=data, steps=[KNN], tune=tune)
        design, tuning = case.source.designs[0], case.recipes[0].tuning
        keys.append(
            Search(search_rows(design, tuning), design.outer(0)[0], named(tuning.steps), tuning).key
        )
    assert keys[0] == keys[1]


def test_an_extending_method_takes_its_parents_search(tmp_path):
    methods = {
        "base": {
            "steps": ["LinearDiscriminantAnalysis"],
            "tune": grid(**{"LinearDiscriminantAnalysis.tol": [0.1, 0.01]}),
        },
        "m": {"extends": "base", "then": [KNN]},
    }
    (recipe,) = case_of(tmp_path, methods=methods).recipes
    assert [step.name for step in recipe.learners] == ["LinearDiscriminantAnalysis", KNN]
    assert named(recipe.tuning.steps) == recipe.learners[:1]


def test_a_search_cannot_silently_drop_an_inherited_one(tmp_path):
    methods = {
        "base": {"steps": [KNN], "tune": grid(**{f"{KNN}.n_neighbors": [3, 9]})},
        "m": {"extends": "base", "tune": grid(**{f"{KNN}.p": [1, 2]})},
    }
    with pytest.raises(audit.InputError, match="replaces the inherited one"):
        case_of(tmp_path, methods=methods)


def test_what_a_method_sets_outlasts_the_search_that_it_inherits(tmp_path):
    methods = {
        "base": {"steps": [KNN], "tune": grid(**{f"{KNN}.n_neighbors": [3, 9]})},
        "m": {"extends": "base", "set": {f"{KNN}.p": 1}},
    }
    (recipe,) = case_of(tmp_path, methods=methods).recipes
    (learner,) = recipe.settled({f"{KNN}.n_neighbors": 9})
    assert learner.step.settings == {"n_neighbors": 9, "p": 1}
