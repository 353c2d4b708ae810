"""What the kernels ask of Numba: their options, and a SIMD vector of float32.

LLVM vectorises simple loops unaided, but will not hold a tile of a matrix product in registers.
The vector here is LLVM's portable one, which it lowers to whatever the processor has.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# No flag assumes finite values: divergence must be able to show itself as NaN.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nsz"})
# A sum vectorises only if its terms may be reordered.
reduction = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})

ZERO, ONE = np.float32(0), np.float32(1)  # a bare literal would widen the arithmetic to float64
_TINY = np.float32(1e-16)  # a thousandth of its square is still a normal float32

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


@kernel
def flush(x: np.float32) -> np.float32:
    """Zero in place of a value on its way to the subnormal range, where processors crawl."""
    return ZERO if abs(x) < _TINY else x


class _Vector(types.Type):
    pass


_vector = _Vector("Vector")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of args[0][args[1]], with no check for a negative index."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(a, b, mask)


@intrinsic
def zeros(_: Any) -> Any:
    """A vector of zeros."""
    return _vector(), lambda *_: ir.Constant(_VECTOR, None)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES]"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return _vector(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """array[start : start + LANES] = vector"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        builder.store(args[2], builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.none(array, types.intp, vector), build


@intrinsic
def broadcast(_: Any, array: Any, index: Any) -> Any:
    """array[index] in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(_address(context, builder, signature, args))
        first = builder.insert_element(ir.Constant(_VECTOR, None), value, cgutils.int32_t(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _vector(array, types.intp), build


@intrinsic
def add_outer(_: Any, tile: Any, left: Any, right: Any) -> Any:
    """The tile of tile[i][j] + left[i] * right[j], where all three are tuples of vectors."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = args[0]
        for i, a in enumerate(cgutils.unpack_tuple(builder, args[1])):
            for j, b in enumerate(cgutils.unpack_tuple(builder, args[2])):
                product = builder.fmul(a, b, flags=["contract"])
                old = builder.extract_value(result, [i, j])
                new = builder.fadd(old, product, flags=["contract"])
                result = builder.insert_value(result, new, [i, j])
        return result

    return tile(tile, left, right), build


@intrinsic
def totals(_: Any, vectors: Any) -> Any:
    """The sum of each of four vectors. Folding them together shares the shuffles."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def fold(a: Any, b: Any, left: list[int], gap: int) -> Any:
            right = [lane + gap for lane in left]
            return builder.fadd(_shuffle(builder, a, b, left), _shuffle(builder, a, b, right))

        a, b, c, d = cgutils.unpack_tuple(builder, args[0])
        pairs = [0, 2, 8, 10, 4, 6, 12, 14]
        halves = fold(fold(a, b, pairs, 1), fold(c, d, pairs, 1), pairs, 1)
        sums = fold(halves, halves, [0, 1, 2, 3], 4)
        scalars = [builder.extract_element(sums, cgutils.int32_t(lane)) for lane in range(4)]
        return context.make_tuple(builder, signature.return_type, scalars)

    return types.UniTuple(types.float32, 4)(vectors), build
