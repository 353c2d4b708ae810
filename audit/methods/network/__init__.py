"""Small neural networks for tabular rows: three estimators on one set of kernels.

The estimators, `layout` and `training` need NumPy alone. The other modules are compiled by Numba,
and are imported at the first fit.
"""

from audit.methods.network.classifier import ConvNetClassifier
from audit.methods.network.dense import DenseNetwork
from audit.methods.network.perceptron import CompiledPerceptron

__all__ = ["CompiledPerceptron", "ConvNetClassifier", "DenseNetwork"]
