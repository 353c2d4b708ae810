import numpy as np
import pandas as pd
import pytest

from audit.splits import Dependence, Split
from audit.splits.inner import InnerFolds, KnownRows, UnknownRows


def rows(seed, moments=40):
    rng = np.random.default_rng(seed)
    dependence = Dependence(rng.integers(50, size=200), rng.integers(moments, size=200) * 1.0)
    return dependence, rng.integers(2, size=200)


@pytest.mark.parametrize("moments", [3, 40, 10**6])
@pytest.mark.parametrize("seed", range(5))
def test_rolling_folds_train_on_earlier_rows_of_other_patients(seed, moments):
    dependence, y = rows(seed, moments)
    folds = dependence.folds(y, 5, seed)
    assert len(folds) == min(5, moments - 1)
    for split in folds:
        assert dependence.time[split.train].max() < dependence.time[split.test].min()
        assert not set(dependence.patient[split.train]) & set(dependence.patient[split.test])


def test_a_partition_tests_each_row_once_and_keeps_patients_whole():
    dependence, y = rows(0)
    folds = dependence.partition(y, 4, 0)
    assert sorted(np.concatenate([split.test for split in folds])) == list(range(200))
    for split in folds:
        Dependence(dependence.patient).guard(split)


def test_the_guard_refuses_to_train_on_the_future():
    with pytest.raises(RuntimeError, match="future"):
        Dependence(np.arange(4), np.arange(4.0)).guard(Split(np.array([0, 3]), np.array([1]), 0))


def test_a_synthetic_row_is_a_new_patient_and_the_latest():
    after = Dependence(np.array([7, 8]), np.array([1.0, 2.0])).resampled(np.array([0, 0, -1, -1]))
    assert after.patient[:2].tolist() == [7, 7] and len({7, 8, *after.patient[2:]}) == 4
    assert after.time.tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize("form", ["frame", "array"])
def test_an_inner_splitter_finds_the_patients_of_some_of_its_rows(form):
    dependence, y = rows(1)
    X = np.random.default_rng(0).normal(size=(200, 2))
    some = np.random.default_rng(1).permutation(200)[:120]
    whole, part = (pd.DataFrame(X).assign(text="a"), None) if form == "frame" else (X, X[some])
    known = KnownRows(whole, y, Dependence(dependence.patient))
    given = whole.iloc[some] if part is None else part
    for train, test in InnerFolds(3, 0, rows=known).split(given, 1 - y[some]):
        assert not set(dependence.patient[some[train]]) & set(dependence.patient[some[test]])


def test_rows_that_are_unknown_are_refused():
    dependence, y = rows(1)
    X = pd.DataFrame({"a": np.arange(200.0)})
    bound = InnerFolds(3, 0, rows=KnownRows(X, y, dependence))
    with pytest.raises(UnknownRows):
        bound.split(pd.DataFrame({"a": np.arange(90) + 0.5}), y[:90])
    with pytest.raises(UnknownRows):
        InnerFolds(3, 0).split(X, y)
