import numpy as np
import pytest
from imblearn import over_sampling, under_sampling
from papers import case_of, judged, noise, scores, write_paper, write_table

import audit
from audit.engine.designs.resampled import resampled_counts
from audit.judge.unfitted import check_claims
from audit.model.data import Protocol


def design_of(folder, protocol, **sections):
    return case_of(folder, protocol=protocol, **sections).source.designs[0]


def arithmetic_of(folder, protocol, accuracy, **sections):
    path = write_paper(folder, protocol=protocol, claims=[scores(accuracy=accuracy)], **sections)
    return check_claims(audit.validate(path)[0])["headline"].arithmetic.arithmetic


def test_a_three_way_split_tests_on_its_last_part_alone(tmp_path):
    design = design_of(tmp_path, {"split": "holdout", "train_rows": 207, "validation_rows": 45})
    (split,) = design.run(0)
    assert (len(split.train), len(split.test)) == (252, 45)
    assert "207 training rows, 45 validation rows and 45 test rows" in design.words()


def test_the_second_cut_of_a_three_way_split_may_take_its_share_of_the_rest(tmp_path):
    two_way = {"split": "holdout", "test_share": "15%"}
    assert arithmetic_of(tmp_path, two_way, "81.58%") == "inconsistent"  # 31 of 38
    assert arithmetic_of(tmp_path, {**two_way, "validation_share": "15%"}, "81.58%") == "consistent"


def test_a_bootstrap_draws_whole_patients_and_tests_the_others(tmp_path):
    data = write_table(tmp_path, *noise(120, 2), who=np.arange(120) // 3) | {"groups": "who"}
    design = design_of(tmp_path, {"split": "bootstrap", "repeats": 25}, data=data)
    (split,) = design.run(0)
    design.dependence.guard(split)
    assert len(split.train) == 120 > len(set(split.train))
    assert set(split.train) | set(split.test) == set(range(120))


@pytest.mark.parametrize(("printed", "verdict"), [("83%", "reproduced"), ("93%", "not_reproduced")])
def test_a_bootstrap_mean_is_judged(tmp_path, printed, verdict):
    protocol = {"split": "bootstrap", "repeats": 25}
    assert judged(tmp_path, protocol=protocol, claims=[scores(accuracy=printed)]).verdict == verdict


def test_unstratified_folds_differ_in_their_classes(tmp_path):
    def spread(**more):
        design = design_of(tmp_path, {"split": "kfold", "folds": 10, **more})
        return np.std([design.table.y[split.test].mean() for split in design.run(0)])

    assert spread(stratified=False) > 2 * spread()


@pytest.mark.parametrize(
    ("name", "ratio"),
    [("SMOTE", "auto"), ("SMOTE", 0.7), ("RandomOverSampler", "minority"), ("NearMiss", 0.7)],
)
def test_the_resampled_counts_are_the_samplers_own(name, ratio):
    X, y = noise(103, 2, positives=0.25)
    sampler = getattr(over_sampling, name, None) or getattr(under_sampling, name)
    made = np.bincount(sampler(sampling_strategy=ratio).fit_resample(X, y)[1]).tolist()
    protocol = Protocol(split="unstated", before_split=[{name: {"sampling_strategy": ratio}}])
    assert resampled_counts(np.bincount(y).tolist(), protocol) == made


@pytest.mark.parametrize(
    ("before", "printed", "found"),
    [
        ([], "92.19%", "inconsistent"),  # 59 of the 64 that are a fifth of 320
        (["SMOTE"], "92.19%", "consistent"),
        (["SMOTE"], "91.67%", "inconsistent"),  # 55 of the 60 that are a fifth of 297
        (["ADASYN"], "91.67%", "not_checked"),
    ],
)
def test_the_arithmetic_uses_the_resampled_size(tmp_path, before, printed, found):
    protocol = {"split": "holdout", "test_share": "20%", "before_split": before}
    data = write_table(tmp_path, *noise(297, 2, positives=0.46))
    assert arithmetic_of(tmp_path, protocol, printed, data=data) == found


@pytest.mark.parametrize("split", ["holdout", "fixed", "temporal"])
def test_sizes_that_count_resampled_rows_are_taken_in_proportion(tmp_path, split):
    protocol = {"split": split, "train_rows": 240, "test_rows": 80, "before_split": "SMOTE"}
    (found,) = design_of(tmp_path, protocol).run(0)
    assert len(found.test) == pytest.approx(297 / 4, abs=1)
