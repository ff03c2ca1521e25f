"""Reductions, and running ones. One build repeats each bit for bit on one device."""

import functools
from ctypes import byref, c_double
from typing import TypeAlias

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, warn_of_lost_parts
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._native import abi, fill, int64, lib, unconverted
from .._numbers import CUMULATIVE, REDUCE
from .selection import only_axis

Axes: TypeAlias = int | tuple[int, ...] | None
_reduce, _reduce_into = unconverted("galileo_reduce"), unconverted("galileo_reduce_into")


def cast_first(x: Array, dtype: DType) -> int:
    warn_of_lost_parts(x.dtype, dtype := as_dtype(dtype))
    return dtype.number


def _real(x: float) -> float:
    return x if type(x) is float else c_double(x).value


@functools.lru_cache(maxsize=256)
def _options(
    axes: tuple[int, ...] | None, dtype: int, keepdims: bool, correction: float, order: float
) -> object:
    """A pointer to them, as C takes them."""
    options = fill(lib.galileo_reduce_options_init, abi.ReduceOptions())
    if axes is not None:
        options.axes, options.axis_count = _native.int64s(axes), len(axes)
    options.dtype, options.keep_dims = dtype, keepdims
    options.correction, options.order = correction, order
    return byref(options)


def reduce(
    name: str,
    x: Operand,
    axis: Axes,
    keepdims: bool,
    out: Array | None,
    dtype: DType | None = None,
    correction: float = 0.0,
    order: float = 2.0,
) -> Array:
    x = as_array(x, out)
    axes = None if axis is None else tuple(map(int64, _native.one_or_several(axis)))
    number = 0 if dtype is None else cast_first(x, dtype)
    options = _options(axes, number, bool(keepdims), _real(correction), _real(order))
    if trace := recording.get():
        return trace.reduce(REDUCE[name], x, options, out)
    return run(_reduce, _reduce_into, x, out, REDUCE[name], x._handle, options)


def _cumulative(
    name: str, x: Operand, axis: int | None, dtype: DType | None, initial: bool, out: Array | None
) -> Array:
    x = as_array(x, out)
    options = fill(lib.galileo_cumulative_options_init, abi.CumulativeOptions())
    options.dtype = 0 if dtype is None else cast_first(x, dtype)
    options.include_initial = bool(initial)
    arguments = CUMULATIVE[name], x._handle, only_axis(x, axis), byref(options)
    return run(lib.galileo_cumulative, lib.galileo_cumulative_into, x, out, *arguments)


def sum(
    x: Operand,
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
    x: Operand,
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
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The least element, or NaN if there is one."""
    return reduce("min", x, axis, keepdims, out)


def max(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The greatest element, or NaN if there is one."""
    return reduce("max", x, axis, keepdims, out)


def argmin(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The place of the first least element or NaN, in row-major order over the axes."""
    return reduce("argmin", x, axis, keepdims, out)


def argmax(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The place of the first greatest element or NaN, in row-major order over the axes."""
    return reduce("argmax", x, axis, keepdims, out)


def mean(
    x: Operand,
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
    x: Operand,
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
    x: Operand,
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
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether no element is zero."""
    return reduce("all", x, axis, keepdims, out)


def any(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """Whether some element is not zero."""
    return reduce("any", x, axis, keepdims, out)


def count_nonzero(
    x: Operand, /, *, axis: Axes = None, keepdims: bool = False, out: Array | None = None
) -> Array:
    """How many elements are not zero."""
    return reduce("count_nonzero", x, axis, keepdims, out)


def cumulative_sum(
    x: Operand,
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
    x: Operand,
    /,
    *,
    axis: int | None = None,
    dtype: DType | None = None,
    include_initial: bool = False,
    out: Array | None = None,
) -> Array:
    """Running products along an axis, after a 1 if `include_initial` is true."""
    return _cumulative("cumulative_prod", x, axis, dtype, include_initial, out)
