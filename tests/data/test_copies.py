import numpy as np
import pandas as pd
import pytest


def table_of(X, rng):
    return pd.DataFrame(X).add_prefix("x").assign(y=rng.integers(0, 2, len(X)))


def patients(table):
    return len(np.unique(table.patient))


def test_the_copies_of_a_rare_class_are_found(load):
    rng = np.random.default_rng(0)
    frame = table_of(rng.normal(size=(2000, 4)).round(3), rng).assign(y=np.arange(2000) < 8)
    assert patients(load(pd.concat([frame, *[frame.head(8)] * 3]))) == 2000


def test_copies_are_found_in_a_table_of_few_levels(load):
    rng = np.random.default_rng(0)
    assert patients(load(pd.concat([table_of(rng.integers(1, 4, (80, 15)), rng)] * 3))) == 80


@pytest.mark.parametrize("one_hot", [False, True])
@pytest.mark.parametrize("columns", [3, 5, 7])
def test_ties_in_a_table_of_few_levels_are_no_copies(load, columns, one_hot):
    rng = np.random.default_rng(0)
    answers = pd.DataFrame(rng.choice(list("abc"), (300, columns), p=[0.6, 0.3, 0.1]))
    frame = table_of(pd.get_dummies(answers, dtype=int) if one_hot else answers, rng)
    assert frame.duplicated().any()
    assert not load(frame).has_copies


def test_an_id_that_is_used_as_a_feature_hides_no_copies(load):
    rng = np.random.default_rng(0)
    frame = pd.concat([table_of(rng.normal(size=(100, 4)), rng)] * 2)
    table = load(frame.assign(ticket=rng.choice(10**6, 200, replace=False)))
    assert ("ticket" in table.columns, patients(table)) == (True, 100)


@pytest.mark.parametrize(("same", "expected"), [(True, 40), (False, 80)])
def test_files_that_both_count_from_one_share_patients_if_their_rows_agree(load, same, expected):
    rng = np.random.default_rng(0)
    y = np.arange(40) // 20
    first, other = rng.normal(size=(2, 40, 5)) + y[:, None]
    second = (first if same else other) + rng.normal(0, 0.3, first.shape)
    files = (table_of(X, rng).assign(y=y, patient=range(1, 41)) for X in (first, second))
    assert patients(load(*files, groups="patient")) == expected
