"""NumPy's products, diagonals and norms."""

from typing import Any

import numpy as np

from .. import _ops, linalg
from .._core.array import Array
from .._core.operands import as_array, as_arrays
from .._functions.contractions import Precision, plain_product
from .._functions.manipulation import moveaxis
from .._functions.views import reshape
from .registry import implements

__all__ = ["cross", "diagonal", "dot", "inner", "outer", "tensordot", "trace", "vdot"]

for _name in ("cross", "diagonal", "matrix_norm", "outer", "trace", "vector_norm"):
    implements(getattr(np.linalg, _name))(getattr(linalg, _name))
for _name in ("cholesky", "det", "inv", "slogdet", "solve", "tensorinv", "tensorsolve", "qr"):
    implements(getattr(np.linalg, _name))(getattr(linalg, _name))
for _name in ("cond", "eigh", "eigvalsh", "lstsq", "matrix_rank", "pinv", "svd", "svdvals"):
    implements(getattr(np.linalg, _name))(getattr(linalg, _name))
implements(np.linalg.matmul)(linalg.matmul)
implements(np.linalg.vecdot)(linalg.vecdot)
implements(np.linalg.tensordot)(linalg.tensordot)
implements(np.linalg.norm)(linalg.norm)
implements(np.linalg.multi_dot)(linalg.multi_dot)


@implements(np.tensordot)
def tensordot(
    a: Any,
    b: Any,
    axes: Any = 2,
    *,
    out: Array | None = None,
    precision: Precision = "default",
    dtype: Any = None,
) -> Array:
    """The sums of `a * b` over pairs of axes. A number n pairs the last n with the first n."""
    return linalg.tensordot(a, b, axes=axes, out=out, precision=precision, dtype=dtype)


@implements(np.linalg.matrix_power)
def _matrix_power(a: Array, n: int) -> Array:
    """For an `n` of 1 the standard gives a copy, and NumPy gives `a` itself."""
    power = linalg.matrix_power(a, n)
    return a if n == 1 else power


@implements(np.dot)
def dot(a: Any, b: Any, out: Any = None) -> Array:
    """The sums of products over the last axis of `a` and the last but one, or only one, of `b`."""
    if not (isinstance(a, Array) and isinstance(b, Array)):
        a, b = as_arrays(a, b, out=out)
    if not a.ndim or not (b_ndim := b.ndim):
        return _ops.multiply(a, b, out=out)
    if b_ndim <= 2 and out is None:
        return plain_product(a, b)
    return linalg.tensordot(a, b, axes=(-1, max(b_ndim - 2, 0)), out=out)


@implements(np.vdot)
def vdot(a: Any, b: Any, /) -> Array:
    """The sum of `conj(a) * b` over all elements."""
    return linalg.vecdot(*[reshape(x, -1) for x in as_arrays(a, b)])


@implements(np.outer)
def outer(a: Any, b: Any, out: Any = None) -> Array:
    """The matrix of the products of each element of `a` with each of `b`."""
    a, b = as_arrays(a, b, out=out)
    return _ops.multiply(reshape(a, (a.size, 1)), b if b.ndim == 1 else reshape(b, b.size), out=out)


@implements(np.diagonal)
def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """The view of the diagonals over two axes, which become one last axis."""
    return linalg.diagonal(moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset)


@implements(np.trace)
def trace(
    a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
) -> Any:
    """The sum of each such diagonal."""
    return np.sum(diagonal(as_array(a, out), offset, axis1, axis2), -1, dtype, out)


@implements(np.inner)
def inner(a: Any, b: Any, /) -> Array:
    """The sums of products over the last axis of each."""
    a, b = as_arrays(a, b)
    return linalg.tensordot(a, b, axes=(-1, -1)) if a.ndim and b.ndim else _ops.multiply(a, b)


@implements(np.cross)
def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Array:
    """The cross products of vectors of 3, or the last component of those of two vectors of 2."""
    if axis is not None:
        axisa = axisb = axisc = axis
    a, b = as_arrays(a, b)
    a, b = moveaxis(a, axisa, -1), moveaxis(b, axisb, -1)
    if a.shape[-1] == b.shape[-1] == 2:
        return _ops.subtract(a[..., 0] * b[..., 1], a[..., 1] * b[..., 0])
    return moveaxis(linalg.cross(a, b), -1, axisc)
