"""Frames as teams really hand them over."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from papers import SERIAL
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier as Boosting
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from xgboost import XGBClassifier

import audit
from audit.learners.own import learners_of
from audit.learners.positions import may_pick_by_position

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(150, 3)), columns=["a", "b", "c"])
Y = (X.a + X.b + RNG.normal(size=150) > 0).astype(int)
WHO = np.arange(150) % 30
STEP = RNG.permutation(150) // 10


def checked(model, X, y=Y, bound="over 0.5", **more):
    return audit.check_model(model, X, y, {"auroc": bound}, options=SERIAL, repeats=3, **more)


def estimate(*args, **more):
    (claim,) = checked(*args, **more).claims
    assert claim.verdict != "error", claim.reason
    return claim.scores[0].estimate


def visits():
    """Thirty people with five rows each, and labels that only recognising a person can give."""
    rng = np.random.default_rng(1)
    rows = rng.normal(size=(30, 6))[WHO] + 0.2 * rng.normal(size=(150, 6))
    return pd.DataFrame(rows).add_prefix("x"), (np.arange(30) % 2)[WHO]


def test_a_function_that_picks_by_position_gets_the_columns_that_it_means():
    model = make_pipeline(FunctionTransformer(lambda X: X.iloc[:, 1:3]), GaussianNB())
    frame = X.assign(who=WHO)[["who", "a", "b", "c"]]
    assert estimate(model, frame, groups="who") == estimate(GaussianNB(), X[["a", "b"]], groups=WHO)


def test_a_function_that_cannot_take_the_ids_goes_without_them():
    model = make_pipeline(FunctionTransformer(lambda X: X.astype(float)), GaussianNB())
    frame = X.assign(who=[f"p{i:02}" for i in WHO])
    assert estimate(model, frame, groups="who") == estimate(GaussianNB(), X, groups=WHO)


def test_settings_that_list_positions_are_seen():
    assert may_pick_by_position(Boosting(categorical_features=[1]))
    assert may_pick_by_position(make_pipeline(Boosting(interaction_cst=[{0, 1}])))
    assert not may_pick_by_position(Boosting(categorical_features=["plan"]))
    assert not may_pick_by_position(make_pipeline(FunctionTransformer(np.log1p), Boosting()))


def test_subjects_in_the_index_raise_a_doubt_and_can_be_named():
    frame, y = visits()
    frame = frame.set_axis(pd.Index(WHO, name="patient_id"))
    doubted = checked(KNeighborsClassifier(1), frame, y, "over 0.9")
    assert doubted.claims[0].verdict == "possible_leak"
    assert doubted.findings[0].subject == "patient_id"
    assert estimate(KNeighborsClassifier(1), frame, y, groups="patient_id") < 0.7


def test_the_model_can_read_a_named_index():
    model = make_pipeline(FunctionTransformer(lambda X: X.index.to_frame()), GaussianNB())
    assert estimate(model, X.set_axis(pd.Index(X.a.round(), name="grade"))) > 0.7


@pytest.mark.parametrize(
    "time",
    [
        pd.to_timedelta(STEP, "D"),
        pd.period_range("2024-01-01", periods=15, freq="W")[STEP],
        pd.Categorical.from_codes(STEP, [f"week {i}" for i in range(15)], ordered=True),
    ],
    ids=["durations", "periods", "ordered categories"],
)
def test_any_kind_of_time_orders_the_rows_as_numbers_do(time):
    assert estimate(GaussianNB(), X, time=time) == estimate(GaussianNB(), X, time=STEP)


def test_long_ids_stay_apart():
    assert estimate(GaussianNB(), X, groups=WHO + 2**60) == estimate(GaussianNB(), X, groups=WHO)


def test_arrays_in_cells_and_columns_of_two_levels_are_taken():
    model = make_pipeline(make_column_transformer(("passthrough", ["a", "b", "c"])), GaussianNB())
    plain = estimate(GaussianNB(), X)
    assert estimate(model, X.assign(embedding=list(X.to_numpy()))) == plain
    levels = pd.MultiIndex.from_product([["mean"], X.columns])
    assert estimate(GaussianNB(), X.set_axis(levels, axis=1)) == plain


def test_catboost_may_list_its_categories():
    catboost = pytest.importorskip("catboost")
    model = make_pipeline(catboost.CatBoostClassifier(cat_features=["plan"]))
    (learner,) = learners_of(model, None)
    assert learner.build_seeded(0).get_params()["cat_features"] == ("plan",)
    assert model[0].get_params()["cat_features"] == ["plan"]


@pytest.mark.parametrize(
    ("protocol", "message"),
    [
        ("holdout", "as a dict"),
        ({"split": "kfold", "folds": 5, "before_split": ["SMOTE"]}, "of the model"),
    ],
)
def test_a_protocol_that_cannot_be_followed_is_refused(protocol, message):
    with pytest.raises(audit.InputError, match=message):
        checked(LogisticRegression(), X, protocol=protocol)


def test_a_failed_assertion_offers_arguments_that_work_as_written():
    frame, y = visits()
    frame["patient id"] = [f"p{who}_{row}" for row, who in enumerate(WHO)]
    numbers = make_column_transformer(("drop", ["patient id"]), remainder="passthrough")
    model = make_pipeline(numbers, KNeighborsClassifier(1))
    doubted = checked(model, frame, y, "over 0.9")
    with pytest.raises(AssertionError) as failure:
        audit.assert_holds(doubted)
    *_, grouped, cleared = str(failure.value).splitlines()
    assert grouped.strip() == "groups={'stem_of': 'patient id'}" and grouped.strip() in str(doubted)
    assert estimate(model, frame, y, **eval(f"dict({grouped})")) < 0.7
    answer = eval(f"dict({cleared.replace('<why>', 'They are twins.')})")
    assert checked(model, frame, y, "over 0.9", **answer).findings[0].state == "cleared"


def test_a_leaking_column_is_answered_without_a_claim_file(tmp_path):
    doubted = checked(GaussianNB(), X.assign(refund=Y + 0.1 * X.c), bound="over 0.95")
    audit.write_report(doubted, tmp_path)
    for told in str(doubted), (tmp_path / "report-model.md").read_text():
        assert "leave 'refund' out of X" in told and "exclude" not in told


def test_a_function_may_not_bring_a_fitted_pipeline_or_booster_along():
    for fitted in make_pipeline(GaussianNB()).fit(X, Y), XGBClassifier(n_estimators=1).fit(X, Y):
        for function in (
            lambda X, fitted=fitted: fitted.predict_proba(X),
            partial(type(fitted).predict_proba, fitted),
        ):
            with pytest.raises(audit.InputError, match="already fitted"):
                checked(make_pipeline(FunctionTransformer(function), GaussianNB()), X)


def test_a_column_may_be_named_like_a_fitted_global():
    names = {"model": GaussianNB().fit(X, Y)}
    function = eval("lambda cars: cars.model.to_frame()", names)
    assert learners_of(make_pipeline(FunctionTransformer(function), GaussianNB()), None)
