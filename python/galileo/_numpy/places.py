"""NumPy's functions that compute arrays of indices."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _dtypes
from .._core.array import Array
from .._core.operands import as_array, as_arrays
from .._functions import creation
from .._functions.creation import as_shape, astype
from .._functions.views import reshape
from .._runtime import DeviceLike
from .manipulation import is_column_major
from .masks import flatnonzero, nonzero
from .matrices import tri
from .registry import implements
from .taking import within

__all__ = [
    "diag_indices",
    "diag_indices_from",
    "ix_",
    "mask_indices",
    "ravel_multi_index",
    "tril_indices",
    "tril_indices_from",
    "triu_indices",
    "triu_indices_from",
    "unravel_index",
]


def _as_places(name: str, x: Array) -> Array:
    if x.dtype.kind not in "biu":
        raise TypeError(f"{name} needs integers, not {x.dtype}")
    return astype(x, _dtypes.int64, copy=False)


def _strides(name: str, shape: Any, order: Any) -> list[tuple[int, int]]:
    """Each size, with the stride that it has in a dense array."""
    sizes = as_shape(shape)
    if min(sizes, default=0) < 1:
        raise ValueError(f"the shape {sizes} has nothing to index")
    is_reversed = is_column_major(name, order)
    return [
        (n, math.prod(sizes[:d] if is_reversed else sizes[d + 1 :])) for d, n in enumerate(sizes)
    ]


def _check_on_host(index: Any, size: int) -> None:
    if not isinstance(index, Array) and not all(0 <= i < size for i in np.ravel(index)):
        raise ValueError(f"an index is out of range for a size of {size}")


@implements(np.unravel_index)
def unravel_index(indices: Any, shape: Any, order: Any = "C") -> tuple[Array, ...]:
    """The index along each axis of `shape`, for places that count all its elements."""
    strides = _strides("unravel_index", shape, order)
    _check_on_host(indices, math.prod(as_shape(shape)))
    flat = _as_places("unravel_index", as_array(indices))
    return tuple(flat // stride % size for size, stride in strides)


@implements(np.ravel_multi_index)
def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: Any = "C") -> Any:
    """The inverse of `unravel_index`. `mode` is that of `take`, or one for each axis."""
    name, given = "ravel_multi_index", list(multi_index)
    strides = _strides(name, dims, order)
    modes = [mode] * len(given) if isinstance(mode, str) else mode
    if not len(given) == len(modes) == len(strides):
        counts = f"{len(given)} indices and {len(modes)} modes"
        raise ValueError(f"there are {counts} for {len(strides)} dimensions")
    total: Any = 0
    for index, array, own, (size, stride) in zip(
        given, as_arrays(*given), modes, strides, strict=True
    ):
        if own == "raise":
            _check_on_host(index, size)
        total = total + within(_as_places(name, array), size, own, array) * stride
    return total


@implements(np.diag_indices)
def diag_indices(n: int, ndim: int = 2, *, device: DeviceLike = None) -> tuple[Array, ...]:
    """The indices of the main diagonal of an array with `ndim` dimensions of size `n`."""
    return (creation.arange(n, device=device),) * ndim


@implements(np.diag_indices_from)
def diag_indices_from(arr: Any) -> tuple[Array, ...]:
    """`diag_indices` for the shape of `arr`."""
    arr = as_array(arr)
    if arr.ndim < 2 or len(set(arr.shape)) > 1:
        raise ValueError(f"the shape {arr.shape} has no main diagonal")
    return diag_indices(arr.shape[0], arr.ndim, device=arr.device)


@implements(np.tril_indices)
def tril_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The indices of an `n` x `m` matrix on and below its diagonal `k`. It waits once."""
    return nonzero(tri(n, m, k, _dtypes.bool, device=device))


@implements(np.triu_indices)
def triu_indices(
    n: int, k: int = 0, m: int | None = None, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The indices of an `n` x `m` matrix on and above its diagonal `k`. It waits once."""
    return nonzero(~tri(n, m, k - 1, _dtypes.bool, device=device))


def _as_matrix(arr: Any) -> Array:
    if (matrix := as_array(arr)).ndim != 2:
        raise ValueError(f"the shape {matrix.shape} is not that of a matrix")
    return matrix


@implements(np.tril_indices_from)
def tril_indices_from(arr: Any, k: int = 0) -> tuple[Array, ...]:
    """`tril_indices` for the shape of `arr`."""
    arr = _as_matrix(arr)
    return tril_indices(arr.shape[0], k, arr.shape[1], device=arr.device)


@implements(np.triu_indices_from)
def triu_indices_from(arr: Any, k: int = 0) -> tuple[Array, ...]:
    """`triu_indices` for the shape of `arr`."""
    arr = _as_matrix(arr)
    return triu_indices(arr.shape[0], k, arr.shape[1], device=arr.device)


@implements(np.mask_indices)
def mask_indices(
    n: int, mask_func: Callable[[Any, int], Any], k: int = 0, *, device: DeviceLike = None
) -> tuple[Array, ...]:
    """The indices of an `n` x `n` matrix that a function such as `triu` keeps. It waits once."""
    return nonzero(mask_func(creation.ones((n, n), dtype=_dtypes.int64, device=device), k))


@implements(np.ix_)
def ix_(*args: Any) -> tuple[Array, ...]:
    """Each vector along an axis of its own, so that together they index all their combinations."""
    given = [np.empty(0, np.int64) if isinstance(x, list | tuple) and not x else x for x in args]
    lines = []
    for axis, line in enumerate(as_arrays(*given)):
        if line.ndim != 1:
            raise ValueError(f"ix_ takes vectors, not the shape {line.shape}")
        line = flatnonzero(line) if line.dtype.kind == "b" else line
        lines.append(reshape(line, [line.size if d == axis else 1 for d in range(len(args))]))
    return tuple(lines)
