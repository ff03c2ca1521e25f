"""`x[key]` and `x[key] = value`, by NumPy's rules."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from .. import _native
from .._core.array import Array
from .._core.calls import binary, run
from .._core.operands import as_number, as_operand, is_weak, warn_of_lost_parts
from .._core.recording import CANNOT_FUSE, recording
from .._native import INT64_MAX, INT64_MIN, abi, check, lib, listed
from .._runtime import current_queue
from .creation import asarray, astype, full
from .manipulation import expand_dims, moveaxis
from .selection import as_indices, compress, true_indices, where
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


def _is_mask(key: Any) -> bool:
    return isinstance(key, Array) and key.dtype.kind == "b"


def _as_mask(key: Any, x: Array) -> Any:
    """Bools from the host as an array on the device, and any other key as it is."""
    is_bools = isinstance(key, _SEQUENCES[1:]) and np.asarray(key).dtype.kind == "b"
    return asarray(key, device=x.device) if is_bools else key


def _with_masks(x: Array, keys: tuple[Any, ...]) -> tuple[Array, tuple[Any, ...]]:
    """Check each mask against its dimensions. A single bool gets a new one to choose from."""
    given = [_as_mask(key, x) for key in keys]
    if not any(map(_is_mask, given)):
        return x, keys
    widths = [key.ndim if _is_mask(key) else key is not None and key is not ... for key in given]
    if (spare := x.ndim - sum(widths)) < 0:
        raise IndexError(f"too many indices for the shape {x.shape}")
    axis = 0
    for place, (key, width) in enumerate(zip(given, widths, strict=True)):
        if _is_mask(key) and not width:
            x, given[place], axis = expand_dims(x, axis), key[None], axis + 1
        elif _is_mask(key):
            sizes = zip(key.shape, x.shape[axis:], strict=False)
            if any(own not in (size, 0) for own, size in sizes):
                raise IndexError(
                    f"a mask of shape {key.shape} does not fit {x.shape} at axis {axis}"
                )
        axis += spare if key is ... else width
    return x, tuple(given)


def _only_mask(x: Array, keys: tuple[Any, ...]) -> tuple[Array, Array, int] | None:
    """If a mask is all that picks: the view for the other keys, the mask, and its first axis."""
    places = [i for i, key in enumerate(keys) if key is not None and not isinstance(key, _RANGES)]
    if len(places) > 1 or not _is_mask(mask := keys[places[0]]) or not mask.size:
        return None
    before, after = keys[: places[0]], keys[places[0] + 1 :]
    view = _view(x, (*before, *[slice(None)] * mask.ndim, *after)) if len(keys) > 1 else x
    return view, mask, view.ndim - len(after) - mask.ndim if ... in before else len(before)


def _as_integers(keys: tuple[Any, ...]) -> tuple[Any, ...]:
    """The keys, with the indices of its true elements in the place of each mask."""
    return tuple(each for key in keys for each in (true_indices(key) if _is_mask(key) else [key]))


def _picks_rows(x: Array, keys: tuple[Any, ...]) -> bool:
    """Whether an array of integers follows only integers, which is common in loops."""
    *before, last = keys
    is_indices = isinstance(last, Array) and last.dtype.kind in "iu"
    return is_indices and len(keys) <= x.ndim and all(type(key) is int for key in before)


def _take(x: Array, first: int, indices: Sequence[Array]) -> Array:
    return run(lib.galileo_take_nd, None, x, None, x._handle, *listed(indices), first, None)


def get(x: Array, key: Any) -> Array:
    keys, is_basic = _split(key)
    if is_basic:
        return _view(x, keys)
    if _picks_rows(x, keys):
        return _take(_view(x, keys[:-1]), 0, keys[-1:])
    x, keys = _with_masks(x, keys)
    if masked := _only_mask(x, keys):
        return compress(*masked)
    view, first, indices, _ = _side_by_side(x, _as_integers(keys))
    return _take(view, first, indices)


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


def _assign_where(x: Array, mask: Array, axis: int, value: Any) -> None:
    """A value that is the same for all the chosen slices needs no wait."""
    rest, queue = x.shape[axis + mask.ndim :], current_queue(x.device)
    value, spread = _as_source(value, x, len(rest)), reshape(mask, mask.shape + (1,) * len(rest))
    if not isinstance(value, Array):
        check(
            lib.galileo_masked_fill(queue, spread._handle, _native.scalar(value), None, x._handle)
        )
    elif value.ndim <= len(rest):
        where(spread, broadcast_to(astype(value, x.dtype, copy=False), rest), x, out=x)
    else:
        check(lib.galileo_put_masked(queue, mask._handle, value._handle, axis, None, x._handle))


def _put(x: Array, keys: tuple[Any, ...], value: Any, function: Any, *op: int) -> None:
    view, first, indices, ndim = _side_by_side(x, _as_integers(keys))
    value = _as_source(value, x, view.ndim - len(indices) + ndim)
    if not isinstance(value, Array):
        value = full((), value, dtype=x.dtype, device=x.device)
    arguments = *op, *listed(indices), value._handle, first, None, view._handle
    check(function(current_queue(x.device), *arguments))


def assign(x: Array, key: Any, value: Any) -> None:
    if trace := recording.get():
        trace.check_can_fill(x)
    keys, is_basic = _split(key)
    if is_basic:
        view = _view(x, keys)
        source = as_operand(_as_source(value, view, view.ndim), view)
        check(lib.galileo_cast_into(current_queue(x.device), source._handle, None, view._handle))
        return
    x, keys = _with_masks(x, keys)
    if masked := _only_mask(x, keys):
        _assign_where(*masked, value)
    else:
        _put(x, keys, value, lib.galileo_put_nd)


def update(op: int, x: Array, key: Any, value: Any) -> None:
    """`x[key] = op(x[key], value)`, once for each time that `key` names an element."""
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    keys, is_basic = _split(key)
    if is_basic:
        view = _view(x, keys)
        binary(op, view, value, view)
    else:
        _put(*_with_masks(x, keys), value, lib.galileo_scatter, op)
