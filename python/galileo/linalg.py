"""The standard's linear algebra extension, and `numpy.linalg` without the general `eig`.

Those functions that a fused function may call are also spelled out in views and ops that it takes.
"""

import functools
import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.linalg import LinAlgError

from . import _missing
from ._core.array import Array
from ._core.calls import run
from ._core.operands import Operand, as_array, as_arrays
from ._core.recording import recording
from ._dtype import DType
from ._functions.contractions import matmul, tensordot, vecdot
from ._functions.creation import eye
from ._functions.decompositions import (
    cholesky,
    cond,
    det,
    eigh,
    eigvalsh,
    inv,
    lstsq,
    lu_factor,
    matrix_rank,
    norm_constant,
    pinv,
    qr,
    slogdet,
    solve,
    solve_triangular,
    svd,
    svdvals,
    tensorinv,
    tensorsolve,
)
from ._functions.manipulation import expand_dims, moveaxis
from ._functions.reductions import Axes, cast_first, reduce
from ._functions.views import broadcast_to, matrix_transpose
from ._native import INT64_MAX, int64, lib

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]


def diagonal(x: Operand, /, *, offset: int = 0) -> Array:
    """The view of each matrix's diagonal that starts `offset` columns to the right."""
    return as_array(x)._view(lib.galileo_tensor_diagonal, int64(offset))


def trace(x: Operand, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    """The sum of each such diagonal."""
    x = as_array(x)
    if recording.get():
        return reduce("sum", diagonal(x, offset=offset), -1, False, None, dtype)
    arguments = x._handle, int64(offset), 0 if dtype is None else cast_first(x, dtype), None
    return run(lib.galileo_trace, None, x, None, *arguments)


def outer(x1: Operand, x2: Operand, /) -> Array:
    """The products of each element of one vector with each of the other."""
    x1, x2 = as_arrays(x1, x2)
    if recording.get() and (x1.ndim, x2.ndim) == (1, 1):
        return x1[:, None] * x2
    return run(lib.galileo_outer, None, x1, None, x1._handle, x2._handle, None)


def cross(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Array:
    """The cross products of the vectors of 3 along `axis`."""
    x1, x2 = as_arrays(x1, x2)
    normalize_axis_index(axis, min(x1.ndim, x2.ndim))
    return run(lib.galileo_cross, None, x1, None, x1._handle, x2._handle, axis, None)


def matrix_power(x: Operand, n: int, /) -> Array:
    """Each square matrix multiplied by itself `n` times, or its inverse if `n` is negative."""
    x, n = as_array(x), operator.index(n)
    if n < 0:
        x, n = inv(x), -n
    if recording.get() and n in (0, 1) and x.ndim > 1 and x.shape[-1] == x.shape[-2]:
        identity = eye(x.shape[-1], dtype=x.dtype, device=x.device)
        return (x if n else broadcast_to(identity, x.shape)).copy()
    if n > INT64_MAX:
        # C takes a power of at most 63 bits.
        high, low = divmod(n, 1 << 62)
        return matrix_power(matrix_power(x, 1 << 62), high) @ matrix_power(x, low)
    return run(lib.galileo_matrix_power, None, x, None, x._handle, n, None)


def matrix_norm(
    x: Operand, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """The Frobenius or nuclear norm of each matrix, or that of order ±1, ±2 or ±inf."""
    x, ord = as_array(x), "fro" if ord is None else ord
    constant = norm_constant(ord)
    if not recording.get() or ord in (2, -2, "nuc"):
        return run(
            lib.galileo_matrix_norm, None, x, None, x._handle, constant, bool(keepdims), None
        )
    if isinstance(ord, str):
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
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


def norm(x: Operand, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Array:
    """`vector_norm` over one axis and `matrix_norm` over two. By default it is that of order 2 of
    all the elements."""
    x = as_array(x)
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    if ord is None and (axis is None or len(axes) in (1, 2)):
        return reduce("vector_norm", x, axes, keepdims, None)
    if len(axes) == 1 and not isinstance(ord, str):
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"there is no norm of order {ord!r} over {len(axes)} axes")
    norms = matrix_norm(moveaxis(x, axes, (-2, -1)), ord="fro" if ord == "f" else ord)
    return expand_dims(norms, axes) if keepdims else norms


def multi_dot(arrays: Sequence[Operand], *, out: Array | None = None) -> Array:
    """The product of a chain of matrices, of which the first and the last may be vectors.

    It starts at the narrower end, so a chain that ends in a vector never multiplies two matrices.
    """
    chain = as_arrays(*arrays, out=out)
    ends = [x.ndim for x in chain[:1] + chain[-1:]]
    if len(chain) < 2 or not {1, 2}.issuperset(ends) or any(x.ndim != 2 for x in chain[1:-1]):
        raise LinAlgError(f"the shapes {[x.shape for x in chain]} are no chain of matrices")
    if math.prod(chain[0].shape[:-1]) <= math.prod(chain[-1].shape[1:]):
        return matmul(functools.reduce(matmul, chain[:-1]), chain[-1], out=out)
    rest = functools.reduce(lambda right, left: matmul(left, right), chain[:0:-1])
    return matmul(chain[0], rest, out=out)


if not TYPE_CHECKING:
    __getattr__ = _missing.refusal("linalg")
