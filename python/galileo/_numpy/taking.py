"""NumPy's functions that read or write the elements at some indices, or choose between arrays."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .. import _dtypes
from .._core.array import Array, require_array
from .._core.operands import as_array, as_arrays, is_weak
from .._functions import creation, joining, manipulation, selection, views
from .._functions.creation import astype
from .._functions.types import result_type
from .flat import Flat
from .registry import check_cast, implements
from .stacking import with_weak_numbers

__all__ = ["choose", "put", "put_along_axis", "select", "take", "take_along_axis"]


def within(indices: Any, size: int, mode: Any, partner: Array) -> Any:
    """The indices, wrapped or clipped to `size` if `mode` asks for that."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode is {mode!r}; it takes 'raise', 'wrap', 'clip'")
    if mode == "raise" or not np.size(indices):
        return indices
    given = as_array(indices, partner)
    check_cast(given.dtype, _dtypes.int64, "same_kind")
    given = astype(given, _dtypes.int64, copy=False)
    return given % size if mode == "wrap" else selection.clip(given, 0, size - 1)


@implements(np.take)
def take(a: Any, indices: Any, axis: Any = None, out: Any = None, mode: Any = "raise") -> Array:
    """The elements of `a` at `indices` along `axis`, or in row-major order.

    A negative index counts from the end. Unless `mode` wraps or clips it, one out of range is an
    error if it comes from the host, and gives 0 if it is in a Galileo array.
    """
    a = as_array(a, indices, out)
    if a.ndim != 1 and (axis is None or not a.ndim):
        a = views.reshape(a, -1)
    if mode != "raise":
        indices = within(indices, a.shape[normalize_axis_index(axis or 0, a.ndim)], mode, a)
    return selection.take(a, indices, axis=axis, out=out)


@implements(np.take_along_axis)
def take_along_axis(arr: Any, indices: Any, axis: Any = -1, *, out: Array | None = None) -> Array:
    """For each line of `arr` along `axis`, its elements at the same line of `indices`."""
    if axis is None:
        arr, axis = views.reshape(as_array(arr, indices), -1), 0
    return selection.take_along_axis(arr, indices, axis=axis, out=out)


def _as_integers(indices: Any, a: Array, axis: int) -> Array:
    places = selection.as_indices(indices, a, axis)
    if places.dtype.kind not in "iu":
        raise IndexError(f"an array of indices holds integers, not {places.dtype}")
    return places


@implements(np.put)
def put(a: Array, ind: Any, v: Any, mode: Any = "raise") -> None:
    """Write `v`, repeated as needed, to the elements of `a` at `ind` in row-major order."""
    places = within(ind, require_array("a", a).size, mode, a)
    if np.size(places) and not a.size:
        raise IndexError("an empty array has no elements to write to")
    line = views.broadcast_to(creation.empty((), dtype=_dtypes.bool, device=a.device), a.size)
    Flat(a)[_as_integers(places, line, 0)] = v


@implements(np.put_along_axis)
def put_along_axis(arr: Array, indices: Any, values: Any, axis: Any) -> None:
    """For each line of `arr` along `axis`, write `values` at the same line of `indices`."""
    if axis is None:
        line = views.reshape(require_array("arr", arr), -1)
        put_along_axis(line, indices, values, 0)
        if not arr._is_row_major():
            arr[...] = views.reshape(line, arr.shape)
        return
    axis = normalize_axis_index(axis, require_array("arr", arr).ndim)
    if (places := _as_integers(indices, arr, axis)).ndim != arr.ndim:
        raise ValueError(f"the indices have shape {places.shape}, and the array has {arr.shape}")
    lines = [creation.arange(size, device=arr.device) for size in arr.shape]
    key = manipulation.meshgrid(*lines, indexing="ij", sparse=True, copy=False)
    arr[(*key[:axis], places, *key[axis + 1 :])] = values


def _alternatives(given: list[Any], *neighbours: Any) -> list[Array]:
    pieces = [as_array(each, *neighbours, *given) for each in given]
    return pieces if all(map(is_weak, given)) else with_weak_numbers(given, pieces)


@implements(np.choose)
def choose(a: Any, choices: Any, out: Any = None, mode: Any = "raise") -> Array:
    """At each place, the element of the array among `choices` that `a` names."""
    options = _alternatives(list(choices), a, out)
    if not options:
        raise ValueError("at least one choice is needed")
    if mode == "raise" and not isinstance(a, Array):
        host = np.asarray(a)
        if host.size and not 0 <= host.min() <= host.max() < len(options):
            raise ValueError(f"an index is out of range for {len(options)} choices")
    which = as_array(within(a, len(options), mode, options[0]), options[0])
    check_cast(which.dtype, _dtypes.int64, "same_kind")
    which, *options = manipulation.broadcast_arrays(astype(which, _dtypes.int64), *options)
    into = None if out is None else require_array("out", out)[None]
    chosen = selection.take_along_axis(joining.stack(options), which[None], axis=0, out=into)
    return chosen[0] if out is None else require_array("out", out)


@implements(np.select)
def select(condlist: Any, choicelist: Any, default: Any = 0) -> Array:
    """At each place, the choice of the first condition that holds, or else `default`."""
    if len(condlist) != len(choicelist) or not len(condlist):
        raise ValueError(f"there are {len(condlist)} conditions for {len(choicelist)} choices")
    *choices, chosen = _alternatives([*choicelist, default], *condlist)
    conditions = as_arrays(*condlist, out=chosen)
    chosen = astype(chosen, result_type(*choices, chosen), copy=False)
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        if condition.dtype.kind != "b":
            raise TypeError(f"a condition holds bools, not {condition.dtype}")
        chosen = selection.where(condition, choice, chosen)
    return chosen
