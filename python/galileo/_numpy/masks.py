"""NumPy's functions that find, keep, drop or replace the elements that a condition chooses."""

from typing import Any, overload

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .. import _dtypes
from .._core.array import Array, require_array
from .._core.operands import Operand, as_array, as_arrays
from .._functions import creation, reductions, selection
from .._functions.creation import asarray, astype
from .._functions.manipulation import moveaxis
from .._functions.views import reshape
from .flat import Flat, repeated_to
from .registry import implements
from .sorting import argsort

__all__ = [
    "argwhere",
    "compress",
    "delete",
    "extract",
    "flatnonzero",
    "insert",
    "nonzero",
    "place",
    "putmask",
    "trim_zeros",
    "where",
]


@implements(np.nonzero)
def nonzero(a: Operand) -> tuple[Array, ...]:
    """For each dimension, the indices of the elements that are not zero. It waits once."""
    if not (a := as_array(a)).ndim:
        raise ValueError("nonzero needs at least one dimension")
    return tuple(selection.true_indices(a))


@implements(np.argwhere)
def argwhere(a: Operand) -> Array:
    """A row of indices for each element that is not zero. It waits once."""
    return selection.true_indices(as_array(a)).T


@implements(np.flatnonzero)
def flatnonzero(a: Operand) -> Array:
    """The places in row-major order of the elements that are not zero. It waits once."""
    return nonzero(reshape(as_array(a), -1))[0]


@overload
def where(condition: Operand, /) -> tuple[Array, ...]: ...
@overload
def where(
    condition: Operand, x1: Operand, x2: Operand, /, *, out: Array | None = None
) -> Array: ...
@implements(np.where)
def where(
    condition: Operand,
    x1: "Operand | None" = None,
    x2: "Operand | None" = None,
    /,
    *,
    out: Array | None = None,
) -> Any:
    """`x1` where `condition` is true, and `x2` elsewhere. Without those it is `nonzero`."""
    if x1 is not None and x2 is not None:
        return selection.where(condition, x1, x2, out=out)
    if x1 is not None or x2 is not None or out is not None:
        raise ValueError("where takes a condition and two arrays, or a condition alone")
    return nonzero(condition)


def _lines(a: Array, axis: int | None) -> tuple[Array, int]:
    return (reshape(a, -1), 0) if axis is None else (a, normalize_axis_index(axis, a.ndim))


def _along(axis: int, key: Any) -> tuple[Any, ...]:
    return *[slice(None)] * axis, key


@implements(np.compress)
def compress(
    condition: Operand, a: Operand, axis: int | None = None, out: Array | None = None
) -> Array:
    """The slices along `axis` that the vector `condition` chooses. It may be the shorter."""
    condition, a = as_arrays(condition, a, out=out)
    if condition.ndim != 1:
        raise ValueError(f"condition must be a vector, not of shape {condition.shape}")
    a, axis = _lines(a, axis)
    size = min(a.shape[axis], condition.size)
    if condition.size > size and reductions.any(condition[size:]):
        raise IndexError(f"condition chooses a slice past the end of an axis of size {size}")
    chosen = selection.compress(a[_along(axis, slice(size))], condition[:size], axis)
    if out is None:
        return chosen
    if require_array("out", out).shape != chosen.shape:
        raise ValueError(f"out has shape {out.shape}, and the result has {chosen.shape}")
    out[...] = chosen
    return out


@implements(np.extract)
def extract(condition: Operand, arr: Operand) -> Array:
    """The elements that `condition` chooses, with both in row-major order."""
    return compress(reshape(as_array(condition, arr), -1), arr)


def _mask_for(a: Array, mask: Operand) -> Array:
    if (mask := as_array(mask, a)).size != a.size:
        raise ValueError(f"the mask has {mask.size} elements, and the array has {a.size}")
    return reshape(astype(mask, _dtypes.bool, copy=False), a.shape)


@implements(np.place)
def place(arr: Array, mask: Operand, vals: Operand) -> None:
    """Write `vals`, repeated as needed, to the elements that `mask` chooses, in order."""
    places = flatnonzero(_mask_for(require_array("arr", arr), mask))
    if places.size and not np.size(vals):
        raise ValueError("there are places to fill, and no values")
    Flat(arr)[places] = vals


@implements(np.putmask)
def putmask(a: Array, /, mask: Operand, values: Operand) -> None:
    """Where `mask` is true, write the same element of `values`, repeated to the size of `a`."""
    mask = _mask_for(require_array("a", a), mask)
    if (source := asarray(values, dtype=a.dtype, device=a.device)).size:
        shape = a.shape if source.size > 1 else ()
        source = repeated_to(source, a.size) if shape else source
        selection.where(mask, reshape(source, shape), a, out=a)


@implements(np.delete)
def delete(arr: Operand, obj: Any, axis: int | None = None) -> Array:
    """A copy without the slices along `axis` that the index, slice or mask `obj` names."""
    a, axis = _lines(as_array(arr, obj), axis)
    is_kept = creation.ones(a.shape[axis], dtype=_dtypes.bool, device=a.device)
    is_kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return selection.compress(a, is_kept, axis)


@implements(np.insert)
def insert(arr: Operand, obj: Any, values: Operand, axis: int | None = None) -> Array:
    """A copy with `values` before the slices along `axis` that `obj` names."""
    a, axis = _lines(as_array(arr, obj, values), axis)
    size, new = a.shape[axis], asarray(values, dtype=a.dtype, device=a.device)
    given = range(*obj.indices(size)) if isinstance(obj, slice) else obj
    places = as_array(given if np.size(given) else np.empty(0, np.int64), a)
    places = flatnonzero(places) if places.dtype.kind == "b" else places
    if places.ndim > 1 or places.dtype.kind not in "iu":
        raise ValueError("obj must be an integer, a slice or a vector of integers")
    places = astype(places, _dtypes.int64, copy=False)
    if reductions.any((places < -size) | (places > size)):
        raise IndexError(f"an index is out of range for axis {axis} of size {size}")
    places = selection.where(places < 0, places + size, places)
    if places.size == 1:
        new = reshape(new, (1,) * (a.ndim - new.ndim) + new.shape)
        new = new if places.ndim else moveaxis(new, 0, axis)
        places = places + creation.arange(new.shape[axis], device=a.device)
    else:
        # Each moves up by the number of those that come before it.
        places = places + argsort(argsort(places))
    shape = (*a.shape[:axis], size + places.size, *a.shape[axis + 1 :])
    result = creation.empty(shape, dtype=a.dtype, device=a.device)
    is_old = creation.ones(shape[axis], dtype=_dtypes.bool, device=a.device)
    is_old[places] = False
    result[_along(axis, places)] = new
    result[_along(axis, is_old)] = a
    return result


@implements(np.trim_zeros)
def trim_zeros(filt: Operand, trim: str = "fb", axis: Any = None) -> Array:
    """The view without the slices of zeros at the front ("f") and the back ("b")."""
    a, ends = as_array(filt), trim.lower()
    if ends not in ("fb", "bf", "f", "b"):
        raise ValueError(f"trim is {trim!r}; it takes 'f', 'b', 'fb'")
    key = [slice(None)] * a.ndim
    for d in range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim):
        used = flatnonzero(reductions.any(a, tuple(each for each in range(a.ndim) if each != d)))
        first, last = (int(used[0]), int(used[-1])) if used.size else (0, -1)
        key[d] = slice(first if "f" in ends else 0, last + 1 if "b" in ends or last < 0 else None)
    return a[tuple(key)]
