"""`x[key]` and `x[key] = value`, by NumPy's rules."""

import math
from typing import Any, SupportsIndex

import numpy as np

from . import _dtypes, _native, _ops
from ._array import Array, as_operand, require_array, upload, warn_of_lost_parts
from ._creation import asarray, astype, full
from ._fusion import fuse
from ._manipulation import expand_dims, moveaxis
from ._native import INT64_MAX, INT64_MIN, check, int64, lib
from ._runtime import current_queue
from ._selection import take, where
from ._views import broadcast_to, reshape

_SEQUENCES = (Array, np.ndarray, list, tuple, bool, np.bool_)


def _bounds(key: slice) -> tuple[int, int, int]:
    """Start, stop and step as 64-bit integers, the extremes standing for the ends."""

    def clamped(value: SupportsIndex | None, default: int) -> int:
        return default if value is None else min(max(value.__index__(), INT64_MIN), INT64_MAX)

    step = clamped(key.step, 1)
    first, last = (INT64_MIN, INT64_MAX) if step > 0 else (INT64_MAX, INT64_MIN)
    return clamped(key.start, first), clamped(key.stop, last), step


def _index_array(key: Any, x: Array, axis: int) -> Array:
    """Indices that come from the host are checked there. Those on the device cannot be."""
    given = key if isinstance(key, Array | np.ndarray) or np.size(key) else np.array(key, int)
    given = given if isinstance(given, Array) else np.asarray(given)
    if given.dtype.kind == "b":
        raise NotImplementedError(
            "indexing by booleans gives a shape that depends on the data, which Galileo does not "
            "offer: use galileo.where, or x[mask] = number"
        )
    if given.dtype.kind not in "iu":
        raise IndexError(f"an array of indices holds integers, not {given.dtype}")
    if isinstance(given, Array):
        return given
    size = x.shape[axis]
    if given.size and not -size <= int(given.min()) <= int(given.max()) < size:
        raise IndexError(f"an index is out of range for an axis of size {size}")
    return upload(given, x.device)


def _apply(x: Array, keys: tuple[Any, ...], is_basic: bool) -> tuple[Array, dict[int, Array]]:
    """The view for the slices, and the indices for each of its axes that has some."""
    skipped = x.ndim - len([key for key in keys if key is not None and key is not ...])
    if skipped < 0 or len([key for key in keys if key is ...]) > 1:
        raise IndexError(f"too many indices for an array of shape {x.shape}")
    axis, indices = 0, {}
    for key in keys:
        if key is ...:
            axis += skipped
        elif key is None:
            x, axis = expand_dims(x, axis=axis), axis + 1
        elif isinstance(key, slice):
            x, axis = x._view(lib.galileo_tensor_slice, axis, *_bounds(key)), axis + 1
        elif not is_basic:
            indices[axis], axis = _index_array(key, x, axis), axis + 1
        elif isinstance(key, SupportsIndex):
            x = x._view(lib.galileo_tensor_select, axis, min(max(int(key), INT64_MIN), INT64_MAX))
        else:
            raise IndexError(f"an index is an integer, slice, ..., None or array, not {key!r}")
    return x, indices


def _along_one_axis(x: Array, keys: tuple[Any, ...]) -> tuple[Array, int, int, Array]:
    """A view, the first and the number of its indexed axes, and indices into those, flattened."""
    x, indices = _apply(x, keys, is_basic=False)
    places = [i for i, key in enumerate(keys) if key is not None and not isinstance(key, _RANGES)]
    first = min(indices) if places[-1] - places[0] < len(places) else 0
    sizes = [x.shape[axis] for axis in indices]
    x = moveaxis(x, tuple(indices), tuple(range(first, first + len(indices))))
    if len(indices) == 1:
        return x, first, 1, next(iter(indices.values()))
    try:
        np.broadcast_shapes(*(each.shape for each in indices.values()))
    except ValueError as mismatch:
        raise IndexError(f"the arrays of indices do not broadcast: {mismatch}") from None
    return x, first, len(sizes), _flat_index(sizes, list(indices.values()))


@fuse
def _flat_index(sizes: list[int], indices: list[Array]) -> Array:
    """The places in row-major order, or one past the end where an index is out of range."""
    flat: Any = 0
    is_outside: Any = False
    for size, given in zip(sizes, indices, strict=True):
        index = astype(given, _dtypes.int64, copy=False)
        index = where(index < 0, index + size, index) if given.dtype.kind == "i" else index
        flat, is_outside = flat * size + index, _ops.logical_or(is_outside, index < 0)
        is_outside |= index >= size
    return where(is_outside, math.prod(sizes), flat)


_RANGES = (slice, type(...))


def _flattened(x: Array, first: int, count: int, copy: bool | None = None) -> Array:
    before, merged, after = (
        x.shape[:first],
        x.shape[first : first + count],
        x.shape[first + count :],
    )
    return reshape(x, (*before, math.prod(merged), *after), copy=copy)


def _split(key: Any) -> tuple[tuple[Any, ...], bool]:
    keys = key if isinstance(key, tuple) else (key,)
    return keys, not any(isinstance(each, _SEQUENCES) for each in keys)


def get(x: Array, key: Any) -> Array:
    keys, is_basic = _split(key)
    if is_basic:
        return _apply(x, keys, is_basic)[0]
    view, first, count, indices = _along_one_axis(x, keys)
    return take(_flattened(view, first, count), indices, axis=first)


def _as_source(value: Any, x: Array, ndim: int) -> Any:
    """A number as it is, and anything else as an array of at most `ndim` dimensions if it can."""
    if isinstance(value, np.ndarray | list | tuple):
        value = asarray(value, device=x.device)
    if isinstance(value, np.generic):
        value = as_operand(value, x)
    if isinstance(value, Array):
        warn_of_lost_parts(value.dtype, x.dtype)
        while value.ndim > ndim and value.shape[0] == 1:
            value = value[0]
    return value


def _assign_where(x: Array, mask: Array, value: Any) -> None:
    if mask.shape != x.shape[: mask.ndim]:
        raise IndexError(f"a mask of shape {mask.shape} does not fit {x.shape}")
    rest = x.shape[mask.ndim :]
    mask, value = reshape(mask, mask.shape + (1,) * len(rest)), _as_source(value, x, len(rest))
    if not isinstance(value, Array):
        queue, number = current_queue(x.device), _native.scalar(value)
        check(lib.galileo_masked_fill(queue, mask._handle, number, None, x._handle))
    elif value.ndim <= len(rest):
        where(mask, broadcast_to(astype(value, x.dtype, copy=False), rest), x, out=x)
    else:
        raise NotImplementedError(
            "x[mask] takes one value for all the places that it picks: for others use galileo.where"
        )


def _put(x: Array, keys: tuple[Any, ...], value: Any) -> None:
    view, first, count, indices = _along_one_axis(x, keys)
    value = _as_source(value, x, view.ndim - count + indices.ndim)
    if isinstance(value, int | float | complex):
        value = full((), value, dtype=x.dtype, device=x.device)
    try:
        flat, is_copy = _flattened(view, first, count, copy=False), False
    except ValueError:
        flat, is_copy = _flattened(view, first, count), True
    handles = indices._handle, require_array("the value", value)._handle
    check(lib.galileo_put(current_queue(x.device), *handles, int64(first), None, flat._handle))
    if is_copy:
        view[...] = reshape(flat, view.shape)


def assign(x: Array, key: Any, value: Any) -> None:
    keys, is_basic = _split(key)
    if is_basic:
        view = _apply(x, keys, is_basic)[0]
        source = as_operand(_as_source(value, view, view.ndim), view)
        check(lib.galileo_cast_into(current_queue(x.device), source._handle, None, view._handle))
    elif len(keys) == 1 and (mask := _as_mask(keys[0], x)) is not None:
        _assign_where(x, mask, value)
    else:
        _put(x, keys, value)


def _as_mask(key: Any, x: Array) -> Array | None:
    given = key if isinstance(key, Array) else np.asarray(key)
    return asarray(given, device=x.device) if given.dtype.kind == "b" else None
