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
    training,
    validation,
)
from audit.judge.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    "scores": scores.KIND,
    "per_class": scores.PER_CLASS,
    "training": training.KIND,
    "ranking": ranking.KIND,
    "validation": validation.KIND,
    "subset": subset.KIND,
    "importances": importances.KIND,
    "association": association.KIND,
    "matrix": matrix.KIND,
    "hyperparameters": hyperparameters.KIND,
    "described": described.KIND,
}
"""By `Claim.kind`."""
