import numpy as np
import pytest

from audit.splits import folds as splits


def table(seed, grouped):
    rng = np.random.default_rng(seed)
    patient = rng.integers(40, size=150) if grouped else np.arange(150)
    return (rng.random(150) < 0.3).astype(int), patient


SPLITTERS = {
    "k_fold": lambda y, patient: splits.k_fold(y, patient, 5, 1),
    "holdout": lambda y, patient: [splits.holdout(patient, 30, 1)],
    "leave_one_out": lambda y, patient: splits.leave_one_out(patient, 1),
    "as_given": lambda y, patient: splits.as_given(np.arange(150) >= 100, patient, 1),
}


@pytest.mark.parametrize("name", SPLITTERS)
@pytest.mark.parametrize("seed", range(5))
def test_no_patient_is_on_both_sides(name, seed):
    y, patient = table(seed, grouped=True)
    for split in SPLITTERS[name](y, patient):
        assert len(split.train) and len(split.test)
        assert not set(patient[split.train]) & set(patient[split.test])


@pytest.mark.parametrize("grouped", [False, True])
def test_k_fold_tests_every_row_once(grouped):
    tested = np.concatenate([s.test for s in splits.k_fold(*table(0, grouped), 5, 1)])
    assert sorted(tested) == list(range(150))


def test_folds_are_stratified_to_within_a_row():
    y, patient = table(0, grouped=False)
    assert np.ptp([y[s.test].sum() for s in splits.k_fold(y, patient, 5, 1)]) <= 1


def test_a_rare_class_in_groups_reaches_every_fold():
    patient = np.repeat(np.arange(50), 3)
    y = (np.arange(150) % 30 == 0).astype(int)
    assert [y[s.test].sum() for s in splits.k_fold(y, patient, 5, 3)] == [1] * 5


def test_a_given_test_set_is_kept_whole_though_its_patients_are_in_training():
    _, patient = table(0, grouped=True)
    parts = splits.as_given(np.arange(150) >= 100, patient, 1)
    assert sorted(np.concatenate([s.test for s in parts])) == list(range(100, 150))
    assert all(s.train.max() < 100 for s in parts)
