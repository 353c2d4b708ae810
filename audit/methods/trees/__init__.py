"""Compiled trees that stand in for scikit-learn's."""

from audit.methods.trees.forests import CompiledForest

__all__ = ["CompiledForest"]
