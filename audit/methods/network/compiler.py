"""What the kernels ask of Numba: their options, and a SIMD vector of float32.

LLVM vectorises simple loops unaided, but will not hold a tile of a matrix product in registers.
The vector here is LLVM's portable one, which it lowers to whatever the processor has.
"""

from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from audit.methods.kernel_cache import cached_njit

# Kernels allocate nothing, so they can do without reference counts (`_nrt`), which cost an atomic
# operation for each slice. No fastmath: it lets each processor round in its own way, and training
# amplifies a last bit into points of accuracy.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
entry = cached_njit(Path(__file__).parent, nogil=True, **_OPTIONS)
"""For a kernel that Python calls."""
kernel = njit(no_cpython_wrapper=True, **_OPTIONS)
"""For one that only kernels call. It needs no wrapper for Python, which is slow to compile."""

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


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, cgutils.int32_t(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _add_product(builder: Any, total: Any, a: Any, b: Any) -> Any:
    """Rounded once on every processor that has a fused multiply-add."""
    kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
    fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
    return builder.call(fused, [a, b, total])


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
        return _spread(builder, builder.load(_address(context, builder, signature, args)))

    return _vector(array, types.intp), build


@intrinsic
def subtract(_: Any, vector: Any, value: Any) -> Any:
    """vector − value in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fsub(args[0], _spread(builder, args[1]))

    return _vector(vector, types.float32), build


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a * b, lane by lane."""
    return _vector(total, a, b), lambda _, builder, __, args: _add_product(builder, *args)


@intrinsic
def grand_total(_: Any, vectors: Any) -> Any:
    """The sum of all the lanes of four vectors."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = _totals(builder, *cgutils.unpack_tuple(builder, args[0]))
        return reduce(
            builder.fadd, (builder.extract_element(sums, cgutils.int32_t(i)) for i in range(4))
        )

    return types.float32(vectors), build


@intrinsic
def add_outer(_: Any, tile: Any, left: Any, right: Any) -> Any:
    """The tile of tile[i][j] + left[i] * right[j], where all three are tuples of vectors."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = args[0]
        # Finishing with each of `right` in turn lets a 3 × 4 tile work in AVX2's 16 registers.
        for j, b in enumerate(cgutils.unpack_tuple(builder, args[2])):
            for i, a in enumerate(cgutils.unpack_tuple(builder, args[1])):
                new = _add_product(builder, builder.extract_value(result, [i, j]), a, b)
                result = builder.insert_value(result, new, [i, j])
        return result

    return tile(tile, left, right), build


@intrinsic
def store_totals(_: Any, array: Any, start: Any, room: Any, vectors: Any) -> Any:
    """Store the sum of each of four vectors from array[start] on, but no more than `room` sums."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        sums = _totals(builder, *cgutils.unpack_tuple(builder, args[3]))
        address = _address(context, builder, signature, args)
        with builder.if_else(builder.icmp_signed(">=", args[2], args[2].type(4))) as (whole, part):
            with whole:
                builder.store(sums, builder.bitcast(address, sums.type.as_pointer()), align=4)
            with part:
                for lane in map(args[2].type, range(3)):
                    with builder.if_then(builder.icmp_signed("<", lane, args[2])):
                        total = builder.extract_element(sums, lane)
                        builder.store(total, builder.gep(address, [lane]))

    return types.none(array, types.intp, types.intp, vectors), build


def _totals(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The four vectors' sums as one short vector. Folding them together shares the shuffles."""

    def fold(x: Any, y: Any, left: list[int], gap: int) -> Any:
        right = [lane + gap for lane in left]
        return builder.fadd(_shuffle(builder, x, y, left), _shuffle(builder, x, y, right))

    singles, pairs = [0, 8, 1, 9, 4, 12, 5, 13], [0, 1, 8, 9, 4, 5, 12, 13]
    halves = fold(fold(a, b, singles, 2), fold(c, d, singles, 2), pairs, 2)
    return fold(halves, halves, [0, 1, 2, 3], 4)
