"""Compiled trees that stand in for scikit-learn's, all grown by one kernel."""

from audit.methods.trees.boosting import (
    CompiledAdaBoost,
    CompiledBoosting,
    CompiledBoostingRegressor,
)
from audit.methods.trees.forests import (
    CompiledExtraTrees,
    CompiledExtraTreesRegressor,
    CompiledForest,
    CompiledForestRegressor,
    CompiledTree,
    CompiledTreeRegressor,
)

__all__ = [
    "CompiledAdaBoost",
    "CompiledBoosting",
    "CompiledBoostingRegressor",
    "CompiledExtraTrees",
    "CompiledExtraTreesRegressor",
    "CompiledForest",
    "CompiledForestRegressor",
    "CompiledTree",
    "CompiledTreeRegressor",
]
