"""Can these numbers exist together? `inconsistent` is a proof, under every reading."""

from audit.arithmetic.checks import check_claim, check_claims, check_scores
from audit.arithmetic.scenarios import KnownDataset, Population, Scenario

__all__ = [
    "KnownDataset",
    "Population",
    "Scenario",
    "check_claim",
    "check_claims",
    "check_scores",
]
