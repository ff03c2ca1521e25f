"""NumPy's products, diagonals and norms."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _ops, linalg
from .._core.array import Array
from .._core.operands import as_array, as_arrays
from .._functions.contractions import plain_product
from .._functions.manipulation import expand_dims, moveaxis
from .._functions.reductions import reduce
from .._functions.views import reshape
from .registry import implements

__all__ = ["diagonal", "dot", "outer", "trace", "vdot"]

for _name in ("cross", "diagonal", "matrix_norm", "outer", "trace", "vector_norm"):
    implements(getattr(np.linalg, _name))(getattr(linalg, _name))
implements(np.linalg.matmul)(linalg.matmul)
implements(np.linalg.vecdot)(linalg.vecdot)
implements(np.linalg.tensordot)(linalg.tensordot)
implements(np.tensordot)(lambda a, b, axes=2: linalg.tensordot(a, b, axes=axes))


@implements(np.linalg.matrix_power)
def _matrix_power(a: Array, n: int) -> Array:
    power = linalg.matrix_power(a, n)
    return a if n == 1 else power


@implements(np.dot)
def dot(a: Any, b: Any, out: Any = None) -> Array:
    if not (isinstance(a, Array) and isinstance(b, Array)):
        a, b = as_arrays(a, b, out=out)
    if not a.ndim or not (b_ndim := b.ndim):
        return _ops.multiply(a, b, out=out)
    if b_ndim <= 2 and out is None:
        return plain_product(a, b)
    return linalg.tensordot(a, b, axes=(-1, max(b_ndim - 2, 0)), out=out)


@implements(np.vdot)
def vdot(a: Any, b: Any, /) -> Array:
    return linalg.vecdot(*[reshape(x, -1) for x in as_arrays(a, b)])


@implements(np.outer)
def outer(a: Any, b: Any, out: Any = None) -> Array:
    a, b = as_arrays(a, b, out=out)
    return _ops.multiply(reshape(a, (a.size, 1)), b if b.ndim == 1 else reshape(b, b.size), out=out)


@implements(np.diagonal)
def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    return linalg.diagonal(moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset)


@implements(np.trace)
def trace(
    a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None
) -> Any:
    return np.sum(diagonal(as_array(a, out), offset, axis1, axis2), -1, dtype, out)


@implements(np.linalg.norm)
def _norm(x: Array, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Array:
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    if ord is None and (axis is None or len(axes) in (1, 2)):
        return reduce("vector_norm", x, axes, keepdims, None)
    if len(axes) == 1 and not isinstance(ord, str):
        return linalg.vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"there is no norm of order {ord!r} over {len(axes)} axes")
    norms = linalg.matrix_norm(moveaxis(x, axes, (-2, -1)), ord="fro" if ord == "f" else ord)
    return expand_dims(norms, axes) if keepdims else norms
