"""What a finished job hands back: arrays and plain facts, never a fitted object."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from audit.stats.predictions import Predictions


class Facts(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(
        frozen=True, allow_inf_nan=False, ser_json_inf_nan="constants"
    )

    forests: frozenset[str] = frozenset()
    selected: tuple[str, ...] | None = None
    """The columns that the method's last selector kept."""
    validation: dict[str, tuple[float, ...]] = {}
    """The steps' own `validation_scores_`, as accuracies."""
    settings: dict[str, Any] = {}
    """What a search chose."""
    trials: tuple[float, ...] = ()
    """The validation score of each of a search's candidates."""
    refused: tuple[str, ...] = ()
    """Why each of the candidates that could not be fitted was passed over."""
    tables: dict[str, dict[str, float]] = {}
    """A number for each column, by the way in which it was measured."""


@dataclass(frozen=True, eq=False)
class Outcome:
    facts: Facts
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    beside_the_truth: dict[object, Predictions] = field(default_factory=dict, init=False)
    """Kept once it is made, along with the scores that were computed from it."""


@dataclass(frozen=True)
class Failure:
    message: str
