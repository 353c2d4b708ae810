"""How a re-run is carried out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from audit.errors import InputError


@dataclass(frozen=True)
class Options:
    seed: int = 0
    quick: bool = False
    """Fewer repeats and smaller searches. The results are provisional."""
    reference: bool = False
    """Use scikit-learn's own models in place of their compiled stand-ins."""
    explain: bool = True
    """Try deliberate flaws on claims that fall short. They never change a verdict."""
    jobs: int | None = None
    """Worker processes; all cores by default. Results don't depend on it."""
    cache: bool = True
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    data: Mapping[str, Path] = field(default_factory=dict)
    """The real file of a paper with private data, by the paper's id."""
    data_dir: Path | None = None
    """A folder with the datasets that can't be redistributed."""
    allow_download: bool = False
    """Let a card that is not bundled download its data."""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError("--jobs must be 1 or more. Leave it out to use all cores.")
        if self.seed < 0:
            raise InputError("--seed must be 0 or more.")
        if self.jobs and self.scheduler:
            raise InputError("--jobs has no effect with --scheduler: the cluster's workers run.")
