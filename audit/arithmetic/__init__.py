"""Can these numbers exist together? `inconsistent` is a proof, under every reading."""

from audit.arithmetic.cases import Case, KnownDataset, Population
from audit.arithmetic.checks import check_claim, check_scores
from audit.arithmetic.shared import check_shared_test_set

__all__ = [
    "Case",
    "KnownDataset",
    "Population",
    "check_claim",
    "check_scores",
    "check_shared_test_set",
]
