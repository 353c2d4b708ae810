"""One module for each kind of claim, with its record."""

from audit.judge.kinds import (
    association,
    described,
    hyperparameters,
    importances,
    matrix,
    ranking,
    scores,
    subset,
    validation,
)
from audit.judge.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    "scores": scores.KIND,
    "ranking": ranking.KIND,
    "validation": validation.KIND,
    "subset": subset.KIND,
    "importances": importances.KIND,
    "association": association.KIND,
    "matrix": matrix.KIND,
    "hyperparameters": hyperparameters.KIND,
    "described": described.KIND,
}
"""By the key that a claim of that kind has in a claim file."""
