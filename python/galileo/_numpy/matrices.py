"""Matrices that are built from a diagonal or a triangle."""

import operator
from typing import Any

import numpy as np

from .. import linalg
from .._core.array import Array, require_array
from .._core.operands import as_array
from .._functions import creation, manipulation
from .._functions.views import broadcast_to, reshape
from .._runtime import DeviceLike, context_of
from .creation import copy, has_order
from .flat import Flat
from .registry import CREATORS, implements

__all__ = [
    "diag",
    "diagflat",
    "eye",
    "fill_diagonal",
    "identity",
    "tri",
    "tril",
    "triu",
]


@implements(np.eye, table=CREATORS)
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = None,
    order: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """A matrix of zeros, with ones on the diagonal that starts `k` columns to the right."""
    matrix = creation.eye(N, M, k=k, dtype=dtype, device=device)
    return matrix if order is None or has_order(matrix, order) else copy(matrix, order)


@implements(np.identity, table=CREATORS)
def identity(n: int, dtype: Any = None, *, device: DeviceLike = None) -> Array:
    """The identity matrix of `n` rows."""
    return creation.eye(n, dtype=dtype, device=device)


@implements(np.tri, table=CREATORS)
def tri(
    N: int, M: int | None = None, k: int = 0, dtype: Any = None, *, device: DeviceLike = None
) -> Array:
    """A matrix of zeros, with ones on and below the diagonal that starts `k` to the right."""
    one = creation.ones((), dtype=dtype, device=context_of(device))
    return manipulation.tril(broadcast_to(one, (max(N, 0), max(N if M is None else M, 0))), k=k)


def _as_matrices(m: Any) -> Array:
    """NumPy takes a vector for each row of a square matrix."""
    m = as_array(m)
    return broadcast_to(m, m.shape * 2) if m.ndim == 1 else m


@implements(np.tril)
def tril(m: Any, k: int = 0) -> Array:
    """Each matrix with zeros above the diagonal that starts `k` columns to the right."""
    return manipulation.tril(_as_matrices(m), k=k)


@implements(np.triu)
def triu(m: Any, k: int = 0) -> Array:
    """Each matrix with zeros below the diagonal that starts `k` columns to the right."""
    return manipulation.triu(_as_matrices(m), k=k)


@implements(np.diag)
def diag(v: Any, k: int = 0) -> Array:
    """The view of a matrix's diagonal `k`, or the matrix that has the vector `v` there."""
    v = as_array(v)
    if v.ndim not in (1, 2):
        raise ValueError(f"diag takes a vector or a matrix, not the shape {v.shape}")
    return diagflat(v, k) if v.ndim == 1 else linalg.diagonal(v, offset=k)


@implements(np.diagflat)
def diagflat(v: Any, k: int = 0) -> Array:
    """The matrix that has the elements of `v` on its diagonal `k`, and zeros elsewhere."""
    v = as_array(v)
    size = v.size + abs(operator.index(k))
    matrix = creation.zeros((size, size), dtype=v.dtype, device=v.device)
    linalg.diagonal(matrix, offset=k)[...] = reshape(v, -1)
    return matrix


@implements(np.fill_diagonal)
def fill_diagonal(a: Array, val: Any, wrap: bool = False) -> None:
    """Write `val`, repeated as needed, to the elements of `a` whose indices are all equal.

    With `wrap`, the diagonal of a tall matrix starts again after each square and one more row.
    """
    shape = require_array("a", a).shape
    if len(shape) < 2 or (len(shape) > 2 and len(set(shape)) > 1):
        raise ValueError(f"the shape {shape} has no main diagonal")
    if len(shape) == 2 and wrap:
        Flat(a)[:: shape[1] + 1] = val
        return
    while a.ndim > 1:
        a = linalg.diagonal(a)
    Flat(a)[:] = val
