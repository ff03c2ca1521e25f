"""Searching a sorted array."""

from typing import Literal

import numpy as np

from .. import _dtypes, _ops
from .._core.array import Array
from .._core.operands import Operand, as_array
from .._fusion import fuse
from .creation import zeros
from .selection import take, where


def searchsorted(
    x1: Operand,
    x2: Operand,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: "Operand | None" = None,
) -> Array:
    """Where in the ascending vector `x1`, or in `x1[sorter]`, each element of `x2` belongs."""
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}; it takes 'left', 'right'")
    x1, x2 = as_array(x1, x2, sorter), as_array(x2, x1, sorter)
    if x1.ndim != 1:
        raise ValueError(f"x1 must be a vector, not of shape {x1.shape}")
    if sorter is not None:
        if np.shape(sorter) != x1.shape:
            raise ValueError(f"sorter has shape {np.shape(sorter)}, and x1 has {x1.shape}")
        x1 = take(x1, sorter)
    before = zeros(x2.shape, dtype=_dtypes.int64, device=x1.device)
    for bit in reversed(range(x1.size.bit_length())):
        step = 1 << bit
        before = _advance(before, step, take(x1, before + (step - 1)), x2, x1.size, side)
    return before


@fuse
def _advance(before: Array, step: int, edge: Array, x: Array, size: int, side: str) -> Array:
    """`before + step` where `x` belongs after `edge`, the last element of that step."""
    # NaN sorts last.
    is_last, further = _ops.isnan(x), before + step
    passes = (edge < x) | (is_last & (edge == edge)) if side == "left" else (edge <= x) | is_last
    return where(passes & (further <= size), further, before)
