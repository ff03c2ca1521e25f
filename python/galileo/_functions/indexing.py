"""`x[key]` and `x[key] = value`, by NumPy's rules."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import as_number, as_operand, is_weak, warn_of_lost_parts
from .._core.recording import recording
from .._native import INT64_MAX, INT64_MIN, abi, check, lib, listed
from .._runtime import current_queue
from .creation import asarray, astype, full
from .manipulation import moveaxis
from .selection import as_indices, where
from .views import broadcast_to, reshape

_SEQUENCES = (Array, np.ndarray, list, tuple, range, bool, np.bool_)
# The kinds of `galileo_subscript`.
_AT, _SLICE, _NEW_AXIS, _ELLIPSIS = range(1, 5)
# An integer for each dimension, a new axis in its place, and an ellipsis.
_MOST_KEYS = 33


def _clamped(value: SupportsIndex | None, default: int) -> int:
    return default if value is None else min(max(operator.index(value), INT64_MIN), INT64_MAX)


def _subscript(key: Any) -> tuple[int, ...]:
    """The fields of a `galileo_subscript`. The extremes of 64 bits stand for a slice's ends."""
    if key is None or key is ...:
        return (_NEW_AXIS if key is None else _ELLIPSIS,)
    if isinstance(key, slice):
        step = _clamped(key.step, 1)
        first, last = (INT64_MIN, INT64_MAX) if step > 0 else (INT64_MAX, INT64_MIN)
        return _SLICE, 0, _clamped(key.start, first), _clamped(key.stop, last), step
    if not hasattr(key, "__index__"):
        raise IndexError(f"an index is an integer, slice, ..., None or array, not {key!r}")
    return _AT, 0, _clamped(key, 0)


def _view(x: Array, keys: Sequence[Any]) -> Array:
    if not keys or (len(keys) == 1 and keys[0] is ...):
        return x
    subscripts = (abi.Subscript * len(keys))(*[abi.Subscript(*_subscript(key)) for key in keys])
    return x._view(lib.galileo_tensor_index, len(keys), subscripts)


def _index_array(key: Any, x: Array, axis: int) -> Array:
    given = as_indices(key, x, axis)
    if given.dtype.kind == "b":
        raise NotImplementedError(
            "indexing by booleans gives a shape that depends on the data, which Galileo does not "
            "offer: use galileo.where, or x[mask] = number"
        )
    if given.dtype.kind not in "iu":
        raise IndexError(f"an array of indices holds integers, not {given.dtype}")
    return given


def _apply(x: Array, keys: tuple[Any, ...]) -> tuple[Array, dict[int, Array]]:
    """The view for the slices, and the indices for each of its axes that has some."""
    is_array = [key is not None and not isinstance(key, _RANGES) for key in keys]
    if not all(is_array):
        x = _view(
            x, [slice(None) if picks else key for key, picks in zip(keys, is_array, strict=True)]
        )
    elif len(keys) > x.ndim:
        raise IndexError(f"too many indices for the shape {x.shape}")
    axis, indices = 0, {}
    for key, picks in zip(keys, is_array, strict=True):
        if picks:
            indices[axis] = _index_array(key, x, axis)
        axis += x.ndim - len(keys) + 1 if key is ... else 1
    return x, indices


def _side_by_side(x: Array, keys: tuple[Any, ...]) -> tuple[Array, int, list[Array], int]:
    """A view whose indexed axes are neighbours, the first of those, their indices, and the number
    of dimensions that these broadcast to."""
    x, indices = _apply(x, keys)
    places = [i for i, key in enumerate(keys) if key is not None and not isinstance(key, _RANGES)]
    first = min(indices) if places[-1] - places[0] < len(places) else 0
    x = moveaxis(x, tuple(indices), tuple(range(first, first + len(indices))))
    try:
        shape = np.broadcast_shapes(*(each.shape for each in indices.values()))
    except ValueError as mismatch:
        raise IndexError(f"the arrays of indices do not broadcast: {mismatch}") from None
    return x, first, list(indices.values()), len(shape)


_RANGES = (slice, type(...))


def _split(key: Any) -> tuple[tuple[Any, ...], bool]:
    keys = key if isinstance(key, tuple) else (key,)
    if len(keys) > _MOST_KEYS:
        raise IndexError(f"too many indices: {len(keys)}, for an array of at most 16 dimensions")
    return keys, not any(isinstance(each, _SEQUENCES) for each in keys)


def get(x: Array, key: Any) -> Array:
    keys, is_basic = _split(key)
    if is_basic:
        return _view(x, keys)
    view, first, indices, _ = _side_by_side(x, keys)
    arguments = view._handle, *listed(indices), first, None
    return run(lib.galileo_take_nd, lib.galileo_take_nd_into, view, None, *arguments)


def _as_source(value: Any, x: Array, ndim: int) -> Any:
    """A number as it is, and anything else as an array of at most `ndim` dimensions if it can."""
    if is_weak(value):
        return bool(value) if x.dtype.kind == "b" else as_number(value, x)
    if isinstance(value, list | tuple | range):
        # Python's numbers must fit the type, in a list as they must alone.
        value = asarray(value, dtype=x.dtype, device=x.device)
    if isinstance(value, np.ndarray):
        value = asarray(value, device=x.device)
    value = as_operand(value, x)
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
    view, first, indices, ndim = _side_by_side(x, keys)
    value = _as_source(value, x, view.ndim - len(indices) + ndim)
    if not isinstance(value, Array):
        value = full((), value, dtype=x.dtype, device=x.device)
    arguments = *listed(indices), value._handle, first, None, view._handle
    check(lib.galileo_put_nd(current_queue(x.device), *arguments))


def assign(x: Array, key: Any, value: Any) -> None:
    if trace := recording.get():
        trace.check_can_fill(x)
    keys, is_basic = _split(key)
    if is_basic:
        view = _view(x, keys)
        source = as_operand(_as_source(value, view, view.ndim), view)
        check(lib.galileo_cast_into(current_queue(x.device), source._handle, None, view._handle))
    elif len(keys) == 1 and (mask := _as_mask(keys[0], x)) is not None:
        _assign_where(x, mask, value)
    else:
        _put(x, keys, value)


def _as_mask(key: Any, x: Array) -> Array | None:
    given = key if isinstance(key, Array) else np.asarray(key)
    return asarray(given, device=x.device) if given.dtype.kind == "b" else None
