"""The matrix products of a layer, each built from tiles of 3 × 4 vectors held in registers.

At these sizes BLAS spends much of its time packing, and im2col would multiply the padding's zeros:
38 of the 108 taps on a 3 × 4 image. A tile that overhangs an edge repeats the last line.
"""

from typing import Any

from audit.methods.network.compiler import (
    LANES,
    add_outer,
    broadcast,
    kernel,
    load,
    store,
    store_totals,
    zeros,
)
from audit.methods.network.layout import BLOCK, OUTSIDE, Floats, Indices


@kernel
def convolve(
    weights: Floats,
    strides: tuple[int, int],
    wiring: Indices,
    x: Floats,
    out: Floats,
    inputs: int,
    units: int,
    width: int,
) -> None:
    """out[unit, cell] = Σ weights[tap, unit, input] · x[input, wiring[cell, tap]].

    `strides` are the weights' steps by unit and by input; swapped, they give the transpose.
    """
    cells, taps = wiring.shape
    by_unit, by_input = strides
    line = cells * width
    for row in range(0, width, BLOCK):
        for cell in range(cells):
            for u0 in range(0, units, 3):
                u1, u2 = min(u0 + 1, units - 1), min(u0 + 2, units - 1)
                tile = _empty_tile()
                for tap in range(taps):
                    if wiring[cell, tap] == OUTSIDE:
                        continue
                    w, at = tap * units * inputs, wiring[cell, tap] * width + row
                    for _ in range(inputs):
                        left = (
                            broadcast(weights, w + u0 * by_unit),
                            broadcast(weights, w + u1 * by_unit),
                            broadcast(weights, w + u2 * by_unit),
                        )
                        tile = add_outer(tile, left, _load_block(x, at))
                        w += by_input
                        at += line
                at = cell * width + row
                _store_block(out, u0 * line + at, tile[0])
                _store_block(out, u1 * line + at, tile[1])
                _store_block(out, u2 * line + at, tile[2])


@kernel
def correlate(
    deltas: Floats, wiring: Indices, x: Floats, out: Floats, inputs: int, units: int, width: int
) -> None:
    """out[tap, unit, input] = Σ deltas[unit, cell, row] · x[input, wiring[cell, tap], row]."""
    cells, taps = wiring.shape
    line = cells * width
    for u0 in range(0, units, 3):
        u1, u2 = min(u0 + 1, units - 1), min(u0 + 2, units - 1)
        for i0 in range(0, inputs, 4):
            i1, i2, i3 = min(i0 + 1, inputs - 1), min(i0 + 2, inputs - 1), min(i0 + 3, inputs - 1)
            for tap in range(taps):
                tile = _empty_tile()
                for cell in range(cells):
                    if wiring[cell, tap] == OUTSIDE:
                        continue
                    for row in range(0, width, BLOCK):
                        for lane in range(0, BLOCK, LANES):
                            to = cell * width + row + lane
                            at = wiring[cell, tap] * width + row + lane
                            left = (
                                load(deltas, u0 * line + to),
                                load(deltas, u1 * line + to),
                                load(deltas, u2 * line + to),
                            )
                            right = (
                                load(x, i0 * line + at),
                                load(x, i1 * line + at),
                                load(x, i2 * line + at),
                                load(x, i3 * line + at),
                            )
                            tile = add_outer(tile, left, right)
                store_totals(out, (tap * units + u0) * inputs + i0, inputs - i0, tile[0])
                store_totals(out, (tap * units + u1) * inputs + i0, inputs - i0, tile[1])
                store_totals(out, (tap * units + u2) * inputs + i0, inputs - i0, tile[2])


@kernel
def _empty_tile() -> Any:
    block = (zeros(), zeros(), zeros(), zeros())
    return block, block, block


@kernel
def _load_block(x: Floats, at: int) -> Any:
    return load(x, at), load(x, at + LANES), load(x, at + 2 * LANES), load(x, at + 3 * LANES)


@kernel
def _store_block(out: Floats, at: int, block: Any) -> None:
    store(out, at, block[0])
    store(out, at + LANES, block[1])
    store(out, at + 2 * LANES, block[2])
    store(out, at + 3 * LANES, block[3])
