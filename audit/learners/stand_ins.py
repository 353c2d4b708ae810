"""The steps that run on compiled kernels, in place of scikit-learn's class of that name."""

from audit.methods import trees
from audit.methods.stand_in import StandIn

_CLASSES: tuple[type[StandIn], ...] = (trees.CompiledForest,)
STAND_INS = {stand_in.original.__name__: stand_in for stand_in in _CLASSES}
