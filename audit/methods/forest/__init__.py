"""A compiled random forest that stands in for scikit-learn's."""

from audit.methods.forest.classifier import CompiledForest
from audit.methods.forest.mode import forest_mode

__all__ = ["CompiledForest", "forest_mode"]
