"""Chance when the paper and the audit each drew their own sample of the data."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from audit.stats.arrays import Floats
from audit.stats.chance import Chance
from audit.stats.intervals import Interval, Z, clip

_NODES = np.linspace(-6, 6, 49)


def between_samples(interval: Interval, sample: int, population: int) -> float:
    """The SD of the difference between the scores of two samples from one finite population."""
    error = (interval[1] - interval[0]) / (2 * Z)
    return float(error * np.sqrt(2 * max(0.0, 1 - sample / population)))


@dataclass(frozen=True, eq=False)
class OnAnotherSample:
    """A chance range, blurred by a normal shift."""

    within: Chance
    sd: float
    limits: Interval

    @property
    def mean(self) -> float:
        return self.within.mean

    @property
    def range(self) -> Interval:
        below, above = np.hypot(np.subtract(self.within.range, self.mean), Z * self.sd)
        return clip((self.mean - below, self.mean + above), self.limits)

    def reaches(self, value: Floats) -> Floats:
        weights = special.softmax(-(_NODES**2) / 2)
        shifted = value - self.sd * _NODES[:, None]
        return np.asarray(weights @ self.within.reaches(shifted.ravel()).reshape(shifted.shape))

    def with_known_spread(self) -> "OnAnotherSample":
        return replace(self, within=self.within.with_known_spread())
