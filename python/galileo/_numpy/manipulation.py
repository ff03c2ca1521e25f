"""NumPy's functions that describe, rearrange, join or index arrays."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .. import _dtypes
from .._core.array import Array
from .._core.operands import OPERANDS, as_array, as_arrays, is_weak
from .._dtype import as_dtype
from .._functions import joining, manipulation, searching, selection, views
from .._functions.creation import as_shape, astype, full
from .._functions.types import result_type
from .._native import lib
from .registry import check_cast, check_order, implements, lacking

implements(np.shape)(lambda a: a.shape)
implements(np.ndim)(lambda a: a.ndim)
implements(np.matrix_transpose, np.linalg.matrix_transpose)(views.matrix_transpose)
implements(np.real)(lambda val: val.real)
implements(np.imag)(lambda val: val.imag)
implements(np.flip)(lambda m, axis=None: views.flip(m, axis=axis))
implements(np.broadcast_to)(lambda array, shape, subok=False: views.broadcast_to(array, shape))
implements(np.expand_dims)(lambda a, axis: manipulation.expand_dims(a, axis))
implements(np.unstack)(manipulation.unstack)
implements(np.repeat)(lambda a, repeats, axis=None: manipulation.repeat(a, repeats, axis=axis))
implements(np.tile)(lambda A, reps: manipulation.tile(as_array(A, reps), reps))
implements(np.tril)(lambda m, k=0: manipulation.tril(m, k=k))
implements(np.triu)(lambda m, k=0: manipulation.triu(m, k=k))
implements(np.roll)(lambda a, shift, axis=None: joining.roll(a, shift, axis=axis))
implements(np.where)(lambda condition, x, y, /: selection.where(condition, x, y))


@implements(np.size)
def _size(a: Array, axis: Any = None) -> int:
    axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
    return math.prod(a.shape[d] for d in axes)


@implements(np.moveaxis)
def _moveaxis(a: Array, source: Any, destination: Any) -> Array:
    return manipulation.moveaxis(a, source, destination)


@implements(np.broadcast_arrays)
def _broadcast_arrays(*args: Any, subok: bool = False) -> tuple[Array, ...]:
    return tuple(manipulation.broadcast_arrays(*args))


@implements(np.meshgrid)
def _meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: Any = "xy"
) -> tuple[Array, ...]:
    return tuple(manipulation.meshgrid(*xi, copy=copy, sparse=sparse, indexing=indexing))


def _is_column_major(name: str, order: Any) -> bool:
    check_order(order)
    if order is not None and order.upper() in "AK":
        raise lacking(f"numpy.{name} with order={order!r}")
    return order in ("F", "f")


@implements(np.transpose)
def _transpose(a: Array, axes: Any = None) -> Array:
    return views.permute_dims(a, tuple(reversed(range(a.ndim))) if axes is None else axes)


@implements(np.reshape)
def _reshape(a: Array, shape: Any, order: Any = "C", *, copy: bool | None = None) -> Array:
    if not _is_column_major("reshape", order):
        return views.reshape(a, shape, copy=copy)
    return _transpose(views.reshape(_transpose(a), as_shape(shape)[::-1], copy=copy))


@implements(np.ravel)
def _ravel(a: Array, order: Any = "C") -> Array:
    """Unlike `reshape`, it is a view only of an array without gaps."""
    a = _transpose(a) if _is_column_major("ravel", order) else a
    if a._is_row_major():
        return views.reshape(a, -1)
    try:
        return views.reshape(a, -1, copy=False).copy()
    except ValueError:
        return views.reshape(a, -1)


@implements(np.swapaxes)
def _swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    first, second = (normalize_axis_index(axis, a.ndim) for axis in (axis1, axis2))
    return a._view(lib.galileo_tensor_swapaxes, first, second)


@implements(np.squeeze)
def _squeeze(a: Array, axis: Any = None) -> Array:
    ones = tuple(d for d, size in enumerate(a.shape) if size == 1)
    return manipulation.squeeze(a, ones if axis is None else axis)


def _joined(function: Callable[..., Array]) -> Callable[..., Array]:
    def join(
        arrays: Any,
        axis: Any = 0,
        out: Any = None,
        *,
        dtype: Any = None,
        casting: Any = "same_kind",
    ) -> Array:
        if dtype is not None and out is not None:
            raise TypeError("out has a type of its own, so give only one of out and dtype")
        given = list(arrays)
        pieces = as_arrays(*given, out=out)
        if axis is None and any(map(is_weak, given)):
            # Here Python's numbers take the type of the arrays.
            pairs = list(zip(given, pieces, strict=True))
            common = result_type(*[x if is_weak(x) else piece for x, piece in pairs])
            pieces = [
                full((), x, dtype=common, device=piece.device) if is_weak(x) else piece
                for x, piece in pairs
            ]
        wanted = getattr(out, "dtype", dtype)
        if pieces and (wanted is not None or casting != "same_kind"):
            wanted = result_type(*pieces) if wanted is None else as_dtype(wanted)
            for piece in pieces:
                check_cast(piece.dtype, wanted, casting)
            pieces = [astype(piece, wanted, copy=False) for piece in pieces]
        return function(pieces, axis=axis, out=out)

    return join


implements(np.concatenate)(_joined(joining.concat))
implements(np.stack)(_joined(joining.stack))


@implements(np.pad)
def _pad(array: Any, pad_width: Any, mode: Any = "constant", *, constant_values: Any = None) -> Any:
    if constant_values is None:
        return joining.pad(array, pad_width, mode)
    if mode != "constant":
        raise ValueError(f"the mode {mode!r} takes no constant_values")
    return joining.pad(array, pad_width, mode, constant_values=constant_values)


@implements(np.diff)
def _diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    if n == 0:
        return as_array(a, prepend, append)
    return manipulation.diff(a, n=n, axis=axis, prepend=prepend, append=append)


@implements(np.take)
def _take(a: Any, indices: Any, axis: Any = None, out: Any = None, mode: Any = "raise") -> Array:
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode is {mode!r}; it takes 'raise', 'wrap', 'clip'")
    a = as_array(a, indices, out)
    a, axis = (
        (views.reshape(a, -1), 0 if axis is None else axis)
        if axis is None or not a.ndim
        else (a, axis)
    )
    if mode != "raise" and np.size(indices):
        size, given = a.shape[normalize_axis_index(axis, a.ndim)], as_array(indices, a)
        check_cast(given.dtype, _dtypes.int64, "same_kind")
        given = astype(given, _dtypes.int64, copy=False)
        indices = given % size if mode == "wrap" else selection.clip(given, 0, size - 1)
    return selection.take(a, indices, axis=axis, out=out)


@implements(np.take_along_axis)
def _take_along_axis(arr: Any, indices: Any, axis: Any = -1) -> Array:
    if axis is None:
        arr, axis = views.reshape(as_array(arr, indices), -1), 0
    return selection.take_along_axis(arr, indices, axis=axis)


@implements(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: Any = "left", sorter: Any = None) -> Array:
    v = v if isinstance(v, OPERANDS) else np.asarray(v)
    return searching.searchsorted(a, v, side=side, sorter=sorter)


def _as_places(name: str, x: Array) -> Array:
    if x.dtype.kind not in "biu":
        raise TypeError(f"{name} needs integers, not {x.dtype}")
    return astype(x, _dtypes.int64, copy=False)


def _strides(name: str, shape: Any, order: Any) -> list[tuple[int, int]]:
    """Each size, with the stride that it has in a dense array."""
    sizes = as_shape(shape)
    if min(sizes, default=0) < 1:
        raise ValueError(f"the shape {sizes} has nothing to index")
    is_reversed = _is_column_major(name, order)
    return [
        (n, math.prod(sizes[:d] if is_reversed else sizes[d + 1 :])) for d, n in enumerate(sizes)
    ]


@implements(np.unravel_index)
def _unravel_index(indices: Array, shape: Any, order: Any = "C") -> tuple[Array, ...]:
    flat = _as_places("unravel_index", indices)
    return tuple(flat // stride % size for size, stride in _strides("unravel_index", shape, order))


@implements(np.ravel_multi_index)
def _ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: Any = "C") -> Any:
    if mode != "raise":
        raise lacking(f"numpy.ravel_multi_index with mode={mode!r}")
    name, given = "ravel_multi_index", list(multi_index)
    strides = _strides(name, dims, order)
    if len(given) != len(strides):
        raise ValueError(f"there are {len(given)} indices for {len(strides)} dimensions")
    for index, (size, _) in zip(given, strides, strict=True):
        if not isinstance(index, Array) and not all(0 <= i < size for i in np.ravel(index)):
            raise ValueError(f"an index is out of range for an axis of size {size}")
    places = [_as_places(name, each) for each in as_arrays(*given)]
    return sum(index * stride for index, (_, stride) in zip(places, strides, strict=True))
