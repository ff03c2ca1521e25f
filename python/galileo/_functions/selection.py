"""Functions that choose between elements, or pick them by index."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_operand, is_huge, is_weak
from .._core.recording import NumberStandIn, recording
from .._native import INT64_MIN, int64, lib


def where(condition: Operand, x1: Operand, x2: Operand, /, *, out: Array | None = None) -> Array:
    """`x1` where `condition` is true, and `x2` elsewhere."""
    condition = as_array(condition, x1, x2, out)
    x1 = x1 if is_weak(x1) else as_array(x1, condition)
    x2 = x2 if is_weak(x2) else as_array(x2, condition)
    partner = x1 if isinstance(x1, Array) else x2 if isinstance(x2, Array) else condition
    if trace := recording.get():
        return trace.where((condition, x1, x2), partner, out)
    a, b = as_operand(x1, partner), as_operand(x2, partner)
    arguments = condition._handle, a._handle, b._handle, None
    return run(lib.galileo_where, lib.galileo_where_into, condition, out, *arguments)


def clip(
    x: Operand,
    /,
    min: "Operand | None" = None,
    max: "Operand | None" = None,
    *,
    out: Array | None = None,
) -> Array:
    """`x` raised to at least `min` and then lowered to at most `max`.

    The result has the type of `x`, unless a bound is of a higher kind.
    """
    x = as_array(x, min, max, out)
    low, high = _within_64_bits(min, x, True), _within_64_bits(max, x, False)
    if trace := recording.get():
        return trace.clip(x, low, high, out)
    bounds = [None if bound is None else as_operand(bound, x) for bound in (low, high)]
    handles = [None if bound is None else bound._handle for bound in bounds]
    return run(lib.galileo_clip, lib.galileo_clip_into, x, out, x._handle, *handles, None)


def _within_64_bits(bound: Any, x: Array, is_lower: bool) -> Any:
    """No integer reaches a bound that is beyond 64 bits, nor the last one within them."""
    is_beyond = not isinstance(bound, NumberStandIn) and is_huge(bound) and (bound < 0) == is_lower
    return (INT64_MIN if is_lower else 2**64 - 1) if is_beyond and x.dtype.kind in "biu" else bound


def only_axis(x: Array, axis: int | None) -> int:
    """`axis`, which the standard lets a caller leave out for one dimension."""
    if axis is None and x.ndim != 1:
        raise ValueError(f"an array of shape {x.shape} needs an axis")
    return 0 if axis is None else int64(axis)


def as_indices(indices: Operand, x: Array, axis: int) -> Array:
    """Indices that come from the host are checked there. The context may check the others."""
    if isinstance(indices, Array):
        return indices
    is_typed = isinstance(indices, np.ndarray)
    host = np.asarray(indices, None if is_typed or np.size(indices) else np.int64)
    size = x.shape[normalize_axis_index(axis, x.ndim)]
    # Python's integers of over 64 bits make an array of objects.
    is_integer = host.dtype.kind in "iu" or (host.dtype == object and all(map(is_weak, host.flat)))
    for index in (host.min(), host.max()) if is_integer and host.size else ():
        if not -size <= int(index) < size:
            raise IndexError(f"index {index} is out of range for axis {axis} of size {size}")
    return as_array(indices if is_typed else host, x)


def take(
    x: Operand, indices: Operand, /, *, axis: int | None = None, out: Array | None = None
) -> Array:
    """The elements of `x` at `indices` along `axis`.

    A negative index counts from the end. One out of range is an error if it comes from the host,
    and gives 0 if it is in a Galileo array.
    """
    x = as_array(x, indices, out)
    indices = as_indices(indices, x, axis := only_axis(x, axis))
    handles = x._handle, indices._handle
    return run(lib.galileo_take, lib.galileo_take_into, x, out, *handles, axis, None)


def take_along_axis(
    x: Operand, indices: Operand, /, *, axis: int = -1, out: Array | None = None
) -> Array:
    """For each line of `x` along `axis`, its elements at the same line of `indices`."""
    x = as_array(x, indices, out)
    indices = as_indices(indices, x, axis := int64(axis))
    forms = lib.galileo_take_along_axis, lib.galileo_take_along_axis_into
    return run(*forms, x, out, x._handle, indices._handle, axis, None)


def true_indices(x: Array) -> Array:
    """A row for each dimension, with the indices of the elements that are not zero."""
    return run(lib.galileo_nonzero, None, x, None, x._handle, None)


def compress(x: Array, mask: Array, axis: int) -> Array:
    """The slices that `mask` chooses, which has the shape of some dimensions from `axis` on."""
    return run(lib.galileo_compress, None, x, None, x._handle, mask._handle, axis, None)
