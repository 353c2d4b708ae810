"""What keeps rows apart: who they belong to, and when they were recorded."""

from audit.splits.dependence import Dependence
from audit.splits.folds import Split, derive_seed

__all__ = ["Dependence", "Split", "derive_seed"]
