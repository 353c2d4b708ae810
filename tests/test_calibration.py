"""A few simulated papers on a bundled table, and the counting behind the figures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import audit
from audit.flaws import FLAWS
from audit.paths import bundled
from benchmarks.calibration import claim_file, rates, tables
from benchmarks.calibration.__main__ import study
from benchmarks.calibration.classification import CLASSIFICATION
from benchmarks.calibration.real_tables import TARGET, RealTable
from benchmarks.calibration.trial import Audited, Record, publish, trial


class Bundled(RealTable):
    def frame(self, rows=None):
        frame = pd.read_csv(bundled("datasets") / "breast-cancer.csv")
        return frame.filter(regex="error").assign(**{TARGET: frame["diagnosis"]})


def _with_two_models(rng, table, split):
    paper = CLASSIFICATION.draw(rng, table, split)
    quick = [name for name in paper.models if name not in ("forest", "boosting")]
    return replace(paper, models={name: paper.models[name] for name in quick[:2]})


TASK = replace(CLASSIFICATION, tables={"tuning": [Bundled("cancer")]}, draw=_with_two_models)


@pytest.mark.parametrize("index", [0, 1], ids=["holdout", "kfold"])
def test_an_honest_paper_is_audited_and_not_accused(index):
    record = trial(TASK, "tuning", 0, "honest", index)
    assert len(record.audited.verdicts) == 3
    assert not (record.flagged or record.audited.inconsistent or record.audited.failure)


def test_a_planted_flaw_is_flagged_and_named():
    task = replace(TASK, mistakes={"filter_before_split": TASK.mistakes["filter_before_split"]})
    record = trial(task, "tuning", 0, "explained", 1)
    assert record.flagged and record.gains[0] > 0.03
    assert "filter_before_split" in record.audited.best_fit


@pytest.mark.parametrize("flaw", TASK.mistakes)
def test_every_mistake_gives_a_valid_claim_file_that_keeps_its_settings_back(tmp_path, flaw):
    published = publish(np.random.default_rng(0), TASK, "tuning", "holdout", flaw)
    (found,) = audit.validate(claim_file.write(published.paper, published.scores, tmp_path))
    assert flaw in FLAWS
    assert all(not case.recipes[0].learners[-1].step.settings for case in found.chosen)


def paper(verdict="reproduced", split="holdout", gain=None, index=0, **audited):
    return Record(
        series="honest" if gain is None else "explained",
        index=index,
        table="t",
        split=split,
        flaw=None if gain is None else "duplicates",
        gains=() if gain is None else (gain,),
        audited=Audited(verdicts=(verdict,), **audited),
        seconds=1,
    )


def caught(split="holdout", best_fit=("duplicates",)):
    return paper("not_reproduced", split, 0.3, best_fit=best_fit)


COVERED = (True,) * 19 + (False,)
HONEST = [paper(split=split, covered=COVERED) for split in rates.SPLITS] * 100
FLAWED = [caught(split) for split in rates.SPLITS] * 10


@pytest.mark.parametrize(
    ("honest", "flawed", "missed"),
    [
        ([paper("unlikely"), paper("possible_leak")] * 10, [paper(gain=0.09)] * 10, []),
        ([paper("not_reproduced")] * 3, [], [0]),
        ([paper("not_reproduced", "kfold")] * 3, [], [1]),
        ([], [paper("unlikely", gain=0.1)] * 7, [2]),
        ([], [paper("depends_on_reading", "kfold", 0.1)] * 2, [3]),
        ([], [caught(best_fit=()), caught(best_fit=("score_on_train", "duplicates"))] * 2, [4]),
        ([paper(covered=(False,))] * 5, [], [5]),
        ([paper(covered=(True,))] * 400, [], [5]),
    ],
)
def test_each_target_is_missed_by_its_own_kind_of_mistake(honest, flawed, missed):
    targets = rates.targets(HONEST + honest, FLAWED + flawed)
    assert [i for i, target in enumerate(targets) if not target.met] == missed
    assert tables.figures(HONEST + honest, FLAWED + flawed, "").count("**missed**") == len(missed)


def test_a_paper_that_a_variant_saved_counts_as_flagged_without_variants():
    papers = [paper("depends_on_reading", saved_by_a_variant=True), paper(), caught()]
    assert (rates.flagged(papers).hits, rates.flagged_without_variants(papers).hits) == (1, 2)


def test_a_study_resumes_with_the_papers_that_it_lacks(tmp_path):
    study(lambda index: paper(index=index), 2, 1, tmp_path)
    records = study(lambda index: paper("lucky", index=index), 3, 1, tmp_path)
    assert [r.audited.verdicts[0] for r in records] == ["reproduced", "reproduced", "lucky"]
