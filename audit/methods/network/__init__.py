"""A small convolutional network for tabular rows laid out as images.

`classifier` and `layout` need NumPy alone; the other modules are compiled by Numba and are imported
at the first fit. Numba renews a cached function only when that function's own file changes, so
delete this folder's `__pycache__` after editing a kernel.
"""

from audit.methods.network.classifier import ConvNetClassifier

__all__ = ["ConvNetClassifier"]
