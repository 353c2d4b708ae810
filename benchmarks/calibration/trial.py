"""One simulated paper: run it as its authors would, audit it, and record both sides."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import BaseModel
from scipy import stats
from sklearn import config_context
from threadpoolctl import threadpool_limits

import audit
from audit.errors import InputError
from audit.model.result import Interval, PaperResult
from benchmarks.calibration import claim_file
from benchmarks.calibration.authors import Design, Experiment
from benchmarks.calibration.cohorts import Array, Rng
from benchmarks.calibration.papers import Paper, draw_paper, flaw_of

FRESH_ROWS = 20_000
_SEEDS = 10
_HONEST_RUNS = {"holdout": 40, "unstated": 40, "kfold": 12, "fixed": 8, "external": 8}


class Measured(BaseModel, frozen=True):
    """One score of the paper's first claim."""

    metric: str
    printed: float
    truth: float | None
    interval: Interval | None
    """The audit's."""
    across_seeds: Interval | None
    """The naive one."""


class Inflation(BaseModel, frozen=True):
    """Of the first score, from further runs by the authors."""

    mean: float
    chance_sd: float


class Record(BaseModel, frozen=True):
    index: int
    scenario: str
    split: str
    learner: str
    rows: int
    test_patients: int
    flaw: str | None
    inflation: Inflation | None
    verdicts: tuple[str, ...] = ()
    inconsistent: bool = False
    reaching: tuple[str, ...] = ()
    scores: tuple[Measured, ...] = ()
    failure: str | None = None
    """Why the audit refused the file or could not finish."""
    seconds: float = 0.0

    @property
    def flagged(self) -> bool:
        return "not_reproduced" in self.verdicts


def trial(seed: int, index: int) -> Record:
    start, rng = time.process_time(), np.random.default_rng([seed, index])
    # Scikit-learn's checks of its input take a good part of the time, and change no answer.
    with threadpool_limits(1), config_context(assume_finite=True, skip_parameter_validation=True):
        with warnings.catch_warnings(action="ignore"):
            paper, scores = publish(rng, flaw_of(index))
            record = _authors_side(rng, index, paper, scores)
        try:
            record = _with_audit(record, check(paper, scores))
        except InputError as error:
            record = record.model_copy(update={"failure": str(error)})
    return record.model_copy(update={"seconds": time.process_time() - start})


def publish(rng: Rng, flaw: str | None) -> tuple[Paper, dict[str, Array]]:
    """A paper and each method's scores. One whose scores are undefined is never published."""
    while True:
        paper, seed = draw_paper(rng, flaw), _seeds(rng, 1)[0]
        scores = {name: paper.run(e, seed) for name, e in paper.experiments.items()}
        if np.isfinite(list(scores.values())).all():
            return paper, scores


def check(paper: Paper, scores: dict[str, Array]) -> PaperResult:
    options = audit.Options(jobs=1, cache=False, explain=paper.flaw is not None)
    with TemporaryDirectory() as folder:
        return audit.check(claim_file.write(paper, scores, Path(folder)), options)


def _seeds(rng: Rng, count: int) -> list[int]:
    return [int(seed) for seed in rng.integers(2**31, size=count)]


def _authors_side(rng: Rng, index: int, paper: Paper, scores: dict[str, Array]) -> Record:
    e, (learner, printed) = paper.headline, next(iter(scores.items()))
    truth = [None] * len(printed)
    naive: Sequence[Interval | None] = truth
    if paper.population and not paper.flaw:
        truth = e.true_scores(paper.population.sample(rng, FRESH_ROWS), *_seeds(rng, 1)).tolist()
    # The naive interval costs 50 fits, so one honest paper in six is asked for it.
    if index % 8 == 0 and not e.design.given:
        naive = _across_seeds(rng, e)
    return Record(
        index=index,
        scenario=paper.scenario,
        split=e.design.split,
        learner=learner,
        rows=len(e.cohort.y),
        test_patients=e.design.test_patients(e.cohort),
        flaw=paper.flaw,
        inflation=_inflation(rng, paper) if paper.flaw else None,
        scores=tuple(
            Measured(metric=metric, printed=value, truth=true, interval=None, across_seeds=seeds)
            for metric, value, true, seeds in zip(e.scorers, printed, truth, naive, strict=True)
        ),
    )


def _across_seeds(rng: Rng, e: Experiment) -> list[Interval]:
    """Student's interval for the mean of ten 5-fold cross-validations."""
    runs = np.array([replace(e, design=Design("kfold")).run(s) for s in _seeds(rng, _SEEDS)])
    half = stats.t.isf(0.025, _SEEDS - 1) * stats.sem(runs)
    return [(mean - h, mean + h) for mean, h in zip(runs.mean(axis=0), half, strict=True)]


def _inflation(rng: Rng, paper: Paper) -> Inflation:
    e = paper.headline
    seeds = _seeds(rng, _HONEST_RUNS.get(e.design.split, 2))
    honest = np.array([e.run(seed)[0] for seed in seeds])
    flawed = np.array([paper.run(e, seed)[0] for seed in seeds[::4]])
    # Runs of a fixed split may all agree, yet no score is finer than one patient.
    sd = max(np.nanstd(honest, ddof=1), 1 / e.design.test_patients(e.cohort))
    return Inflation(mean=np.nanmean(flawed) - np.nanmean(honest), chance_sd=sd)


def _with_audit(record: Record, result: PaperResult) -> Record:
    first = result.claims[0]
    intervals = {score.metric: score.interval for score in first.scores}
    scores = (s.model_copy(update={"interval": intervals[s.metric]}) for s in record.scores)
    return record.model_copy(
        update={
            "verdicts": tuple(claim.verdict for claim in result.claims),
            "inconsistent": any(claim.arithmetic == "inconsistent" for claim in result.claims),
            "reaching": tuple(found.flaw for found in first.explanations if found.reaches),
            "scores": tuple(scores),
            "failure": next((c.reason for c in result.claims if c.verdict == "error"), None),
        }
    )
