"""NumPy's functions that call a function of the caller's on parts of an array."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._core.array import Array
from .._core.operands import as_array
from .._functions import creation, manipulation
from .._native import one_or_several
from .registry import implements

__all__ = ["apply_along_axis", "apply_over_axes"]


@implements(np.apply_along_axis)
def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any
) -> Array:
    """`func1d` of each line along `axis`, in a loop on the host. Its results replace that axis."""
    arr = as_array(arr)
    lines = manipulation.moveaxis(arr, axis := normalize_axis_index(axis, arr.ndim), -1)
    outer, results = lines.shape[:-1], None
    for place in np.ndindex(outer):
        result = as_array(func1d(lines[place], *args, **kwargs), arr)
        if results is None:
            results = creation.empty(outer + result.shape, dtype=result.dtype, device=arr.device)
        results[place] = result
    if results is None:
        raise ValueError(f"the shape {arr.shape} has no line along axis {axis}")
    own = tuple(range(len(outer), results.ndim))
    return manipulation.moveaxis(results, own, tuple(range(axis, axis + len(own))))


@implements(np.apply_over_axes)
def apply_over_axes(func: Callable[..., Any], a: Any, axes: Any) -> Array:
    """`func(a, axis)` for each of `axes` in turn. An axis that it drops comes back with size 1."""
    value = as_array(a)
    for axis in one_or_several(axes):
        axis = normalize_axis_index(axis, value.ndim)
        result = as_array(func(value, axis), value)
        if result.ndim not in (value.ndim, value.ndim - 1):
            raise ValueError(f"the function made the shape {result.shape} from {value.shape}")
        value = result if result.ndim == value.ndim else manipulation.expand_dims(result, axis)
    return value
