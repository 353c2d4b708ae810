"""The flaw that fits a whole table, whose scores come from plain scikit-learn."""

from dataclasses import replace

import pytest
from imblearn.over_sampling import RandomOverSampler
from papers import SERIAL, noise, scores, write_paper, write_table
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import audit
from audit.flaws import FLAWS

MODELS = {
    "headline": DecisionTreeClassifier(random_state=0),
    "linear": LinearDiscriminantAnalysis(),
    "near": KNeighborsClassifier(),
}
X, Y = noise(200, 3, positives=0.25)
X[:, 0] += Y


@pytest.fixture(autouse=True)
def three_rivals(only):
    only("resample_before_split", "score_on_train", "best_of_seeds", "metric_mixup")


def table_of(X, y, side="test", models=MODELS, **more):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    claims = []
    for name, model in models.items():
        found = cross_validate(
            model, X, y, cv=folds, scoring=["accuracy", "f1"], return_train_score=True
        )
        printed = {m: f"{found[f'{side}_{m}'].mean():.3f}" for m in ("accuracy", "f1")}
        claims.append(scores(name + more.get("experiment", ""), name, **printed) | more)
    return claims


def paper(folder, claims, **sections):
    path = write_paper(
        folder,
        data=write_table(folder, X, Y),
        protocol={"split": "kfold", "folds": 3},
        methods={name: {"steps": [type(model).__name__]} for name, model in MODELS.items()},
        claims=claims,
        rerun={"repeats": 3, "folds": 3},
        **sections,
    )
    return audit.check(path, replace(SERIAL, explain=True))


def oversampled():
    return table_of(*RandomOverSampler(random_state=0).fit_resample(X, Y))


def test_oversampling_is_named_in_the_summary_and_asked_about(tmp_path):
    result, flaw = paper(tmp_path, oversampled()), FLAWS["resample_before_split"]
    assert result.best_fit == (flaw.code,) and result.flaw_ranking.scores == 6
    assert f"consistent with {flaw.name}" in result.summary and flaw.question in result.questions
    assert sum(fit.posterior for fit in result.flaw_ranking.flaws) == pytest.approx(1)
    assert "best_of_seeds" not in {fit.flaw for fit in result.flaw_ranking.flaws}


def test_a_flaw_is_found_behind_settings_that_the_paper_does_not_print(tmp_path):
    models = MODELS | {"headline": DecisionTreeClassifier(min_samples_leaf=4, random_state=0)}
    assert paper(tmp_path, table_of(X, Y, "train", models)).best_fit == ("score_on_train",)


def test_none_fits_scores_that_were_made_up(tmp_path):
    claims = [scores(name, name, accuracy="0.970", f1="0.940") for name in MODELS]
    result = paper(tmp_path, claims)
    assert result.best_fit == () and result.flaw_ranking.none_fits
    assert "None of the flaws" in result.summary


def test_an_honest_table_needs_no_flaw(tmp_path):
    result = paper(tmp_path, table_of(X, Y))
    assert (result.best_fit, result.flaw_ranking) == ((), None)


def test_a_sound_experiment_and_another_reading_do_not_hide_the_flaw(tmp_path):
    result = paper(
        tmp_path,
        oversampled() + table_of(X, Y, experiment="plain"),
        experiments={"plain": {"protocol": {"split": "kfold", "folds": 3}}},
        readings=[{"id": "less", "why": "It may lack x0.", "data": {"exclude": ["x0"]}}],
    )
    assert result.best_fit == ("resample_before_split",) and result.flaw_ranking.scores == 6


def test_a_confirmed_doubt_joins_the_explanations_and_the_summary(tmp_path):
    X, y = noise(200, 3)
    X[:, 0] += 2.6 * y
    data = write_table(tmp_path, X, y) | {"suspect": {"x0": "It is measured afterwards."}}
    claims, protocol = [scores(accuracy="99.5%")], {"split": "kfold", "folds": 3}
    result = audit.check(write_paper(tmp_path, data=data, protocol=protocol, claims=claims), SERIAL)
    (claim,) = result.claims
    (doubt,) = claim.explanations
    assert claim.verdict == "not_reproduced" and not doubt.reaches
    assert f"falls from {claim.scores[0].estimate:.1%}" in doubt.message and "x0" in doubt.message
    assert "may itself be too high" in result.summary and doubt.question in result.summary
