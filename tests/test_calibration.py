"""A small seeded run of the calibration study, and the counting behind its figures."""

import pytest

from audit.flaws import FLAWS
from benchmarks.calibration import plot, rates, tables
from benchmarks.calibration.papers import flaw_of
from benchmarks.calibration.trial import Inflation, Measured, Record, trial

SEED = 0
HONEST = (0, 1, 2, 4, 6, 9, 10, 14, 16, 44)
FLAWED = (3, 7, 19, 23, 31, 39)


@pytest.fixture(scope="module")
def records():
    return [trial(SEED, index) for index in (*HONEST, *FLAWED)]


def test_every_paper_is_audited_to_the_end(records):
    assert [r.failure for r in records if r.failure] == []


def test_a_holdout_that_would_starve_smote_of_rows_is_no_error():
    record = trial(1, 691)
    assert (record.scenario, record.split, record.failure) == ("rare class", "holdout", None)


def test_honest_papers_of_every_kind_of_split_are_not_accused(records):
    honest = rates.honest(records)
    assert {r.split for r in honest} == {"holdout", "kfold", "leave_one_out", "fixed", "external"}
    assert [r.index for r in honest if r.flagged or r.inconsistent] == []


def test_intervals_cover_the_true_score_without_being_vast(records):
    assert rates.coverage(records).value >= 0.8
    assert rates.mean_width(records) < 0.25


def test_flaws_beyond_chance_are_flagged_and_named(records):
    clear = rates.beyond_chance(records)
    assert len(clear) >= 3
    assert [r.index for r in clear if not (r.flagged and r.flaw in r.reaching)] == []


def test_the_figures_and_the_plot_render(records, tmp_path):
    assert "10 honest and 6 flawed papers" in tables.figures(records, SEED)
    plot.draw(records, tmp_path / "plot.svg")
    assert "Papers flagged" in (tmp_path / "plot.svg").read_text("utf-8")


def test_every_planted_flaw_has_a_code():
    assert {flaw_of(index) for index in range(40)} <= {None, *FLAWS}


def paper(verdict="reproduced", truth=0.8, split="holdout", scenario="balanced", **more):
    score = Measured(
        metric="accuracy", printed=0.8, truth=truth, interval=(0.75, 0.85), across_seeds=None
    )
    fields = {"index": 0, "learner": "tree", "rows": 500, "test_patients": 100}
    fields |= {"flaw": None, "inflation": None, "verdicts": (verdict,), "scores": (score,)}
    return Record(split=split, scenario=scenario, **fields | more)


def leaky(verdict="not_reproduced", inflation=0.3, sd=0.02, reaching=("duplicates",)):
    found = Inflation(mean=inflation, chance_sd=sd)
    return paper(verdict, None, flaw="duplicates", inflation=found, reaching=reaching)


@pytest.mark.parametrize(
    ("added", "missed"),
    [
        ([], []),
        ([paper("not_reproduced")] * 11, [0]),
        ([paper("not_reproduced", split="kfold")] * 3, [0]),
        ([paper(inconsistent=True)], [1]),
        ([paper(truth=0.9)] * 35, [2]),
        ([paper(truth=0.7, scenario="rare class")] * 3, [2]),
        ([leaky("lucky", inflation=0.1)], [3]),
        ([leaky("lucky", sd=0.2)], [4]),
        ([leaky("lucky", inflation=0.07)], []),
        ([leaky(reaching=("score_on_train",))] * 2, [5]),
        ([paper("error", failure="A fit failed.")], [6]),
    ],
)
def test_each_target_is_missed_by_its_own_kind_of_mistake(added, missed):
    targets = rates.targets([paper()] * 500 + [leaky()] * 10 + added)
    assert [i for i, target in enumerate(targets) if not target.met] == missed
