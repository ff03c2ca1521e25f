"""Reductions, and running ones. One build repeats each bit for bit on one device.

Each takes its arguments both as the array API standard and as NumPy does.
"""

import functools
from ctypes import byref, c_double
from typing import Any, TypeAlias

from .. import _native, _ops
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_scalar, warn_of_lost_parts
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._native import abi, fill, int64, lib, unconverted
from .._numbers import CUMULATIVE, REDUCE
from .creation import astype
from .selection import only_axis
from .types import result_type
from .views import reshape

Axes: TypeAlias = int | tuple[int, ...] | None
_reduce, _reduce_into = unconverted("galileo_reduce"), unconverted("galileo_reduce_into")


class _Default(float):
    """A default value that can be told from the same value given by the caller."""


# The standard's default is zero, and NumPy refuses `ddof` beside any given correction.
NO_CORRECTION = _Default(0)


def cast_first(x: Array, dtype: DType) -> int:
    warn_of_lost_parts(x.dtype, dtype := as_dtype(dtype))
    return dtype.number


def _real(x: float) -> float:
    return x if type(x) is float else c_double(x).value


def _new_options(
    axes: tuple[int, ...] | None,
    dtype: int,
    keepdims: bool,
    correction: float,
    order: float,
    skip_nan: bool,
    initial: Any = None,
) -> object:
    """A pointer to them, as C takes them."""
    options = fill(lib.galileo_reduce_options_init, abi.ReduceOptions())
    if axes is not None:
        options.axes, options.axis_count = _native.int64s(axes), len(axes)
    options.dtype, options.keep_dims, options.skip_nan = dtype, keepdims, skip_nan
    options.correction, options.order = correction, order
    if initial is not None:
        options.has_initial, options.initial = True, as_scalar(initial)
    return byref(options)


_options = functools.lru_cache(maxsize=256)(_new_options)


def _as_axes(axis: Axes) -> tuple[int, ...] | None:
    return None if axis is None else tuple(map(int64, _native.one_or_several(axis)))


def over(axis: Axes, keepdims: bool) -> object:
    """The options of a call that takes only these two."""
    return _options(_as_axes(axis), 0, bool(keepdims), 0.0, 2.0, False)


def reduce(
    name: str,
    x: Operand,
    axis: Axes,
    keepdims: bool,
    out: Array | None,
    dtype: DType | None = None,
    correction: float = 0.0,
    order: float = 2.0,
    initial: Any = None,
    where: Any = True,
    skip_nan: bool = False,
) -> Array:
    x = as_array(x, out, where)
    number = 0 if dtype is None else cast_first(x, dtype)
    settings = _as_axes(axis), number, bool(keepdims), _real(correction), _real(order), skip_nan
    options = _options(*settings) if initial is None else _new_options(*settings, initial)
    if where is not True:
        mask, forms = as_array(where, x), (lib.galileo_reduce_where, lib.galileo_reduce_where_into)
        return run(*forms, x, out, REDUCE[name], x._handle, mask._handle, options)
    if trace := recording.get():
        return trace.reduce(REDUCE[name], x, options, out)
    return run(_reduce, _reduce_into, x, out, REDUCE[name], x._handle, options)


def accumulator(a: Any, dtype: Any, out: Any, is_mean: bool = False) -> Any:
    """Without a `dtype`, NumPy accumulates in a type that holds both the input and `out`."""
    if dtype is not None or not isinstance(out, Array) or out.dtype.kind not in "bfc":
        return dtype
    a = as_array(a, out)
    return None if is_mean and a.dtype.kind not in "fc" else result_type(a, out)


def widened(a: Operand, out: Array | None) -> Array:
    """`a` in a type that holds both it and `out`, which is where NumPy compares."""
    a = as_array(a, out)
    return astype(a, result_type(a, out), copy=False) if isinstance(out, Array) else a


def extreme(
    name: str,
    a: Operand,
    axis: Axes,
    out: Array | None,
    keepdims: bool,
    initial: Any,
    where: Any,
    skip_nan: bool = False,
) -> Array:
    """The minimum or the maximum."""
    a = a if initial is None else widened(as_array(a, out, where), out)
    return reduce(name, a, axis, keepdims, out, initial=initial, where=where, skip_nan=skip_nan)


def spread(
    name: str,
    a: Operand,
    axis: Axes,
    dtype: Any,
    out: Array | None,
    ddof: float,
    keepdims: bool,
    where: Any,
    correction: float,
    skip_nan: bool = False,
) -> Array:
    """The variance or the standard deviation."""
    if ddof and correction is not NO_CORRECTION:
        raise ValueError("ddof and correction are the same thing, so give only one")
    a, dtype = as_array(a, out, where), None if dtype is None else as_dtype(dtype)
    if dtype is not None and dtype.kind not in ("c" if a.dtype.kind == "c" else "fc"):
        raise TypeError(f"{name} of {a.dtype} cannot be computed in {dtype}")
    # The distances from the mean are at least as precise as the input.
    widest = dtype or (out.dtype if isinstance(out, Array) else None)
    wide = result_type(a, widest) if widest and a.dtype.kind in "fc" else None
    arguments = name, a, axis, keepdims, out if dtype is None else None, wide, correction or ddof
    result = reduce(*arguments, where=where, skip_nan=skip_nan)
    if dtype is None:
        return result
    result = astype(result, dtype, copy=False)
    return result if out is None else _ops.positive(result, out=out)


def cumulative(
    name: str,
    x: Operand,
    axis: int | None,
    dtype: Any,
    out: Array | None,
    *,
    flattens: bool = False,
    include_initial: bool = False,
    skip_nan: bool = False,
) -> Array:
    """Without an axis, `x` must be a vector, unless it `flattens`."""
    x = as_array(x, out)
    x = reshape(x, -1) if not x.ndim or (flattens and axis is None) else x
    options = fill(lib.galileo_cumulative_options_init, abi.CumulativeOptions())
    dtype = accumulator(x, dtype, out)
    options.dtype = 0 if dtype is None else cast_first(x, dtype)
    options.include_initial, options.skip_nan = bool(include_initial), skip_nan
    arguments = CUMULATIVE[name], x._handle, only_axis(x, axis), byref(options)
    return run(lib.galileo_cumulative, lib.galileo_cumulative_into, x, out, *arguments)


def sum(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The sum. That of integers is an int64 or uint64, and wraps.

    Here and in its kin, `initial` is one more element for each result, and only the elements at
    which `where` is true count.
    """
    dtype = accumulator(a, dtype, out)
    return reduce("sum", a, axis, keepdims, out, dtype, initial=initial, where=where)


def prod(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The product, in the type of the sum."""
    dtype = accumulator(a, dtype, out)
    return reduce("prod", a, axis, keepdims, out, dtype, initial=initial, where=where)


def min(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The least element, or NaN if there is one. `where` needs an `initial`."""
    return extreme("min", a, axis, out, keepdims, initial, where)


def max(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The greatest element, or NaN if there is one. `where` needs an `initial`."""
    return extreme("max", a, axis, out, keepdims, initial, where)


def argmin(
    a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The place of the first least element or NaN, in row-major order over the axes."""
    return reduce("argmin", a, axis, keepdims, out)


def argmax(
    a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False
) -> Array:
    """The place of the first greatest element or NaN, in row-major order over the axes."""
    return reduce("argmax", a, axis, keepdims, out)


def mean(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The mean. That of integers has the default float type."""
    dtype = accumulator(a, dtype, out, is_mean=True)
    return reduce("mean", a, axis, keepdims, out, dtype, where=where)


def var(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    correction: float = NO_CORRECTION,
) -> Array:
    """The variance, whose divisor is the count less `ddof`, which is also called `correction`."""
    return spread("var", a, axis, dtype, out, ddof, keepdims, where, correction)


def std(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    correction: float = NO_CORRECTION,
) -> Array:
    """The square root of `var`."""
    return spread("std", a, axis, dtype, out, ddof, keepdims, where, correction)


def all(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """Whether no element is zero."""
    return reduce("all", a, axis, keepdims, out, initial=initial, where=where)


def any(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """Whether some element is not zero."""
    return reduce("any", a, axis, keepdims, out, initial=initial, where=where)


def count_nonzero(
    a: Operand, axis: Axes = None, *, keepdims: bool = False, out: Array | None = None
) -> Array:
    """How many elements are not zero."""
    return reduce("count_nonzero", a, axis, keepdims, out)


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
    return cumulative("cumulative_sum", x, axis, dtype, out, include_initial=include_initial)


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
    return cumulative("cumulative_prod", x, axis, dtype, out, include_initial=include_initial)
