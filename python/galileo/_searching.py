"""Searching a sorted array."""

from typing import Literal

from . import _dtypes, _ops
from ._array import Array, require_array
from ._creation import zeros
from ._selection import take, where


def searchsorted(
    x1: Array,
    x2: Array,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where in the ascending vector `x1`, or in `x1[sorter]`, each element of `x2` belongs."""
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}; it takes 'left', 'right'")
    if require_array("x1", x1).ndim != 1:
        raise ValueError(f"x1 must be a vector, not of shape {x1.shape}")
    x1 = x1 if sorter is None else take(x1, sorter)
    before = zeros(require_array("x2", x2).shape, dtype=_dtypes.int64, device=x1.device)
    is_last = _ops.isnan(x2)
    for bit in reversed(range(x1.size.bit_length())):
        further = before + (1 << bit)
        edge = take(x1, further - 1)
        # NaN sorts last.
        passes = (
            (edge < x2) | (is_last & (edge == edge)) if side == "left" else (edge <= x2) | is_last
        )
        before = where(passes & (further <= x1.size), further, before)
    return before
