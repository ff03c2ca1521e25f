"""The part of the standard's linear algebra extension that Galileo has."""

from ._array import Array, matmul
from ._contractions import tensordot, vecdot
from ._reductions import Axes, reduce
from ._views import matrix_transpose

__all__ = ["matmul", "matrix_transpose", "tensordot", "vecdot", "vector_norm"]


def vector_norm(
    x: Array,
    /,
    *,
    axis: Axes = None,
    keepdims: bool = False,
    ord: float = 2,
    out: Array | None = None,
) -> Array:
    """The norm of order `ord`, which overflows only if its result does."""
    return reduce("vector_norm", x, axis, keepdims, out, order=ord)
