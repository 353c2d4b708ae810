"""Tests between models that answered for the same rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats
from statsmodels.stats.contingency_tables import cochrans_q

from audit.stats.arrays import Bools, Floats
from audit.stats.intervals import TTest, Z, bootstrap_weights
from audit.stats.metrics import Metric
from audit.stats.predictions import Predictions


@dataclass(frozen=True)
class Discordance:
    only_a: int
    only_b: int
    p: float
    """Mid-p."""
    exact_p: float


def mcnemar(only_a: int, only_b: int) -> Discordance:
    """Two-sided, from the rows that only one model got right (Fagerland et al. 2013)."""
    n, fewer = only_a + only_b, min(only_a, only_b)
    if n == 0:
        return Discordance(0, 0, 1.0, 1.0)
    exact = min(1.0, 2 * float(stats.binom.cdf(fewer, n, 0.5)))
    observed = float(stats.binom.pmf(fewer, n, 0.5))
    mid = 1 - observed / 2 if only_a == only_b else exact - observed
    return Discordance(only_a, only_b, mid, exact)


def mcnemar_of(a_right: Bools, b_right: Bools) -> Discordance:
    return mcnemar(int((a_right & ~b_right).sum()), int((b_right & ~a_right).sum()))


@dataclass(frozen=True)
class DeLong:
    value: float
    """An AUROC, or the difference of two."""
    variance: float

    @property
    def p(self) -> float:
        """Two-sided, against zero."""
        return float(2 * stats.norm.sf(abs(self.value) / np.sqrt(max(self.variance, 1e-24))))


def _placements(positive: Bools, score: Floats) -> tuple[Floats, Floats]:
    """The share of the other class that each row is on the right side of (Sun and Xu 2014)."""
    overall = stats.rankdata(score)
    above = (overall[positive] - stats.rankdata(score[positive])) / (~positive).sum()
    below = 1 - (overall[~positive] - stats.rankdata(score[~positive])) / positive.sum()
    return above, below


def delong(positive: Bools, a: Floats, b: Floats | None = None) -> DeLong:
    """The AUROC of a, or of a minus that of b (DeLong et al. 1988). Needs two rows a class."""
    above, below = _placements(positive, a)
    if b is not None:
        b_above, b_below = _placements(positive, b)
        above, below = above - b_above, below - b_below
    variance = above.var(ddof=1) / len(above) + below.var(ddof=1) / len(below)
    return DeLong(float(above.mean()), float(variance))


@dataclass(frozen=True)
class CochranQ:
    q: float
    p: float


def cochran_q(right: Bools) -> CochranQ:
    """Whether models (the columns) are right equally often."""
    if (right == right[:, :1]).all():
        return CochranQ(0.0, 1.0)
    result = cochrans_q(right.astype(int))
    return CochranQ(float(result.statistic), float(result.pvalue))


def bootstrap_difference(
    metric: Metric, a: Sequence[Predictions], b: Sequence[Predictions]
) -> TTest | None:
    """a minus b on one test set, each the mean over its seeds. None where undefined."""
    weights = bootstrap_weights(a[0].patient, 1.0)
    signed = [(1 / len(a), p) for p in a] + [(-1 / len(b), p) for p in b]
    mean = sum(sign * metric.of(p) for sign, p in signed)
    if np.isnan(mean):
        return None
    # Answers for the same patients, in whatever order each run met them.
    place = np.empty(a[0].patient.max() + 1, dtype=int)
    place[a[0].patient] = np.arange(len(a[0].patient))
    draws = [sign * metric.of_draws(p, weights[:, place[p.patient]]) for sign, p in signed]
    error = float(np.sum(draws, axis=0).std())
    z = mean / max(error, 1e-12)
    return TTest(mean, z, float(2 * stats.norm.sf(abs(z))), (mean - Z * error, mean + Z * error))


def holm(p_values: Sequence[float]) -> list[float]:
    """statsmodels has this too, but runs the garbage collector on each call."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in adjusted]
