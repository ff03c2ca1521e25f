"""Reductions, and running ones. One build repeats each bit for bit on one device."""

from ctypes import byref
from typing import TypeAlias

from . import _native, _structs
from ._array import Array, require_array, run
from ._dtype import DType, as_dtype
from ._native import fill, lib
from ._numbers import CUMULATIVE, REDUCE
from ._recording import recording
from ._selection import only_axis

Axes: TypeAlias = int | tuple[int, ...] | None


def reduce(
    name: str,
    x: Array,
    axis: Axes,
    keepdims: bool,
    out: Array | None,
    dtype: DType | None = None,
    correction: float = 0.0,
    order: float = 2.0,
) -> Array:
    options = fill(lib.galileo_reduce_options_init, _structs.ReduceOptions())
    if axis is not None:
        options.axes = axes = _native.axes(axis)
        options.axis_count = len(axes)
    options.dtype = 0 if dtype is None else as_dtype(dtype).number
    options.keep_dims, options.correction, options.order = bool(keepdims), correction, order
    if trace := recording.get():
        return trace.reduce(REDUCE[name], require_array("x", x), byref(options), out)
    arguments = REDUCE[name], require_array("x", x)._handle, byref(options)
    return run(lib.galileo_reduce, lib.galileo_reduce_into, x, out, *arguments)


def _cumulative(
    name: str, x: Array, axis: int | None, dtype: DType | None, initial: bool, out: Array | None
) -> Array:
    options = fill(lib.galileo_cumulative_options_init, _structs.CumulativeOptions())
    options.dtype = 0 if dtype is None else as_dtype(dtype).number
    options.include_initial = bool(initial)
    arguments = CUMULATIVE[name], require_array("x", x)._handle, only_axis(x, axis), byref(options)
    return run(lib.galileo_cumulative, lib.galileo_cumulative_into, x, out, *arguments)


def sum(
    x: Array,
    /,
    *,
    axis: Axes = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The sum. That of integers is an int64 or uint64, and wraps."""
    return reduce("sum", x, axis, keepdims, out, dtype)


def prod(
    x: Array,
    /,
    *,
    axis: Axes = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The product, in the type of the sum."""
    return reduce("prod", x, axis, keepdims, out, dtype)


def min(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The least element, or NaN if there is one."""
    return reduce("min", x, axis, keepdims, out)


def max(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The greatest element, or NaN if there is one."""
    return reduce("max", x, axis, keepdims, out)


def argmin(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The place of the first least element or NaN, in row-major order over the axes."""
    return reduce("argmin", x, axis, keepdims, out)


def argmax(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The place of the first greatest element or NaN, in row-major order over the axes."""
    return reduce("argmax", x, axis, keepdims, out)


def mean(
    x: Array,
    /,
    *,
    axis: Axes = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The mean. That of integers has the default float type."""
    return reduce("mean", x, axis, keepdims, out, dtype)


def var(
    x: Array,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The variance, whose divisor is the count less `correction`."""
    return reduce("var", x, axis, keepdims, out, correction=correction)


def std(
    x: Array,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array:
    """The square root of `var`."""
    return reduce("std", x, axis, keepdims, out, correction=correction)


def all(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether no element is zero."""
    return reduce("all", x, axis, keepdims, out)


def any(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether some element is not zero."""
    return reduce("any", x, axis, keepdims, out)


def count_nonzero(
    x: Array, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """How many elements are not zero."""
    return reduce("count_nonzero", x, axis, keepdims, out)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
    out: Array | None = None,
) -> Array:
    """Running sums along an axis, after a 0 if `include_initial` is true."""
    return _cumulative("cumulative_sum", x, axis, dtype, include_initial, out)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
    out: Array | None = None,
) -> Array:
    """Running products along an axis, after a 1 if `include_initial` is true."""
    return _cumulative("cumulative_prod", x, axis, dtype, include_initial, out)
