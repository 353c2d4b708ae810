"""What the checks are told about a claim's data and design."""

from dataclasses import dataclass

from audit.model.data import Protocol


@dataclass(frozen=True)
class Population:
    """The data as loaded, or as the paper describes it when it is private."""

    rows: int | None
    positives: int | None
    n_classes: int = 2
    grouped: bool = False
    other_rows: tuple[int, ...] = ()
    """Other totals that a share may refer to: before dropping rows, or the paper's own count."""
    test_rows: int | None = None
    """With `test_positives`, given when the test set itself is known."""
    test_positives: int | None = None


@dataclass(frozen=True)
class Case:
    """A claim's setting under one reading of the paper."""

    reading: str
    protocol: Protocol
    population: Population


@dataclass(frozen=True)
class KnownDataset:
    name: str
    rows: int
