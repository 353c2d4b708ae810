"""What the kernels ask of Numba."""

from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import intrinsic

from audit.methods.kernel_cache import cached_njit

# Without Numba's runtime, handing arrays to a small function costs no reference counting.
kernel = cached_njit(
    Path(__file__).parent, nogil=True, error_model="numpy", _nrt=False, forceinline=True
)
u64 = np.uint64
ONE, HALF, WORD = u64(1), u64(32), u64(64)


@intrinsic
def choose(_: Any, condition: Any, a: Any, b: Any) -> Any:
    """`a if condition else b`, which LLVM would otherwise turn into a branch that mispredicts."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return b(condition, b, b), build
