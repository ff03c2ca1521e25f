"""The part of the standard's linear algebra extension that Galileo has."""

import operator
from typing import Literal

from ._array import Array, Operand, as_array, as_arrays, matmul
from ._contractions import tensordot, vecdot
from ._creation import eye
from ._dtype import DType
from ._fusion import fuse
from ._joining import stack
from ._manipulation import unstack
from ._native import int64, lib
from ._reductions import Axes, reduce
from ._views import broadcast_to, matrix_transpose

__all__ = [
    "cross",
    "diagonal",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_transpose",
    "outer",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


def diagonal(x: Operand, /, *, offset: int = 0) -> Array:
    """The view of each matrix's diagonal that starts `offset` columns to the right."""
    return as_array(x)._view(lib.galileo_tensor_diagonal, int64(offset))


def trace(x: Operand, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    """The sum of each such diagonal."""
    return reduce("sum", diagonal(x, offset=offset), -1, False, None, dtype)


def outer(x1: Operand, x2: Operand, /) -> Array:
    """The products of each element of one vector with each of the other."""
    x1, x2 = as_arrays(x1, x2)
    if (x1.ndim, x2.ndim) != (1, 1):
        raise ValueError(f"outer takes two vectors, not the shapes {x1.shape} and {x2.shape}")
    return x1[:, None] * x2


def cross(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors of 3 along `axis`."""
    x1, x2 = as_arrays(x1, x2)
    if (x1.shape[axis], x2.shape[axis]) != (3, 3):
        raise ValueError(f"cross needs size 3 on axis {axis} of {x1.shape} and {x2.shape}")
    return stack(_cross(unstack(x1, axis=axis), unstack(x2, axis=axis)), axis=axis)


@fuse
def _cross(a: tuple[Array, ...], b: tuple[Array, ...]) -> list[Array]:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def matrix_power(x: Operand, n: int, /) -> Array:
    """Each square matrix multiplied by itself `n` times, for an `n` that is not negative."""
    x, n = as_array(x), operator.index(n)
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise ValueError(f"matrix_power needs square matrices, not the shape {x.shape}")
    if n < 0:
        raise NotImplementedError("a negative power needs an inverse, which Galileo does not offer")
    if n == 0:
        return broadcast_to(eye(x.shape[-1], dtype=x.dtype, device=x.device), x.shape).copy()
    result = x.copy()
    for bit in f"{n:b}"[1:]:
        result = result @ result @ x if bit == "1" else result @ result
    return result


def matrix_norm(
    x: Operand, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """The Frobenius norm of each matrix, or that of order 1, -1, inf or -inf."""
    if ord in (None, "fro"):
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
    if ord in (2, -2, "nuc"):
        raise NotImplementedError(f"the norm {ord!r} needs an SVD, which Galileo does not offer")
    if isinstance(ord, str) or abs(ord) not in (1, float("inf")):
        raise ValueError(f"ord is {ord!r}, which is no matrix norm")
    sums = vector_norm(x, axis=-2 if abs(ord) == 1 else -1, keepdims=True, ord=1)
    return reduce("max" if ord > 0 else "min", sums, (-2, -1), keepdims, None)


def vector_norm(
    x: Operand,
    /,
    *,
    axis: Axes = None,
    keepdims: bool = False,
    ord: float = 2,
    out: Array | None = None,
) -> Array:
    """The norm of order `ord`, which overflows only if its result does."""
    return reduce("vector_norm", x, axis, keepdims, out, order=ord)
