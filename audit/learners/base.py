"""One step of a method as something to fit, whether a claim file names it or a user built it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from audit.stats.arrays import Ints
from audit.targets import Target

Role = Literal["sampler", "row_filter", "selector", "learned_features", "preprocessor", "model"]
CHANGES_ROWS = ("sampler", "row_filter")
Input = Literal["floats", "numbers", "frame"]
"""An array with categories one-hot encoded; the same as a frame that keeps whole numbers whole;
or the table's columns with their own names and types."""


@dataclass(frozen=True)
class Aim:
    """A score that a step is tuned to bring to a stated value."""

    metric: str
    value: float


class Learner(ABC):
    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Equal only for learners that compute the same."""

    @property
    @abstractmethod
    def cacheable(self) -> bool:
        """Whether the fingerprint still says so in a later run."""

    @property
    @abstractmethod
    def role(self) -> Role:
        """What it does when other steps follow it."""

    @property
    @abstractmethod
    def input(self) -> Input: ...

    @property
    @abstractmethod
    def fits(self) -> int:
        """Roughly how many models one fit trains."""

    @property
    @abstractmethod
    def imputes(self) -> bool: ...

    @property
    def aim(self) -> Aim | None:
        return None

    @abstractmethod
    def build(self, seed: int, target: Target) -> Any:
        """A fresh estimator: seeded, on one thread, and with the audit's inner folds."""

    @abstractmethod
    def labels(self, target: Target, y: Ints) -> NDArray[Any]:
        """What it is told to call each class, when it is fitted on these rows."""

    @abstractmethod
    def accept(self, X: Any) -> Any:
        """A copy of the last step's output, in the form that this one takes."""

    def answers(self, labels: NDArray[Any], X: Any) -> Any:
        """The rows' labels, in the form that it takes beside `X`."""
        return labels


Learners: TypeAlias = tuple[Learner, ...]


def fits_of(learners: Learners) -> int:
    """Steps that train one model count once for the whole chain."""
    return 1 + sum(learner.fits - 1 for learner in learners)
