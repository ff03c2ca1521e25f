"""NumPy's reductions that the standard lacks, among them those that skip NaN."""

from typing import Any

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import Operand, as_array
from .._core.recording import recording
from .._functions import reductions
from .._functions.reductions import (
    NO_CORRECTION,
    Axes,
    accumulator,
    cumulative,
    extreme,
    reduce,
    spread,
)
from .registry import implements

__all__ = [
    "amax",
    "amin",
    "cumprod",
    "cumsum",
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanprod",
    "nanstd",
    "nansum",
    "nanvar",
]

for _name in ("sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "all", "any"):
    implements(getattr(np, _name))(getattr(reductions, _name))
implements(np.count_nonzero)(reductions.count_nonzero)
implements(np.cumulative_sum)(reductions.cumulative_sum)
implements(np.cumulative_prod)(reductions.cumulative_prod)
amin = implements(np.amin)(reductions.min)
amax = implements(np.amax)(reductions.max)


@implements(np.cumsum)
def cumsum(
    a: Operand, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Array:
    """Running sums along an axis, by default in row-major order."""
    return cumulative("cumulative_sum", a, axis, dtype, out, flattens=True)


@implements(np.cumprod)
def cumprod(
    a: Operand, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Array:
    """Running products along an axis, by default in row-major order."""
    return cumulative("cumulative_prod", a, axis, dtype, out, flattens=True)


@implements(np.nancumsum)
def nancumsum(
    a: Operand, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Array:
    """`cumsum`, in which NaN counts as 0."""
    return cumulative("cumulative_sum", a, axis, dtype, out, flattens=True, skip_nan=True)


@implements(np.nancumprod)
def nancumprod(
    a: Operand, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Array:
    """`cumprod`, in which NaN counts as 1."""
    return cumulative("cumulative_prod", a, axis, dtype, out, flattens=True, skip_nan=True)


@implements(np.nansum)
def nansum(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """`sum`, in which NaN counts as 0."""
    dtype = accumulator(a, dtype, out)
    return reduce("sum", a, axis, keepdims, out, dtype, initial=initial, where=where, skip_nan=True)


@implements(np.nanprod)
def nanprod(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """`prod`, in which NaN counts as 1."""
    dtype = accumulator(a, dtype, out)
    return reduce(
        "prod", a, axis, keepdims, out, dtype, initial=initial, where=where, skip_nan=True
    )


@implements(np.nanmin)
def nanmin(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The least element that is not NaN, or NaN if there is none."""
    return extreme("min", a, axis, out, keepdims, initial, where, skip_nan=True)


@implements(np.nanmax)
def nanmax(
    a: Operand,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The greatest element that is not NaN, or NaN if there is none."""
    return extreme("max", a, axis, out, keepdims, initial, where, skip_nan=True)


@implements(np.nanmean)
def nanmean(
    a: Operand,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The mean of the elements that are not NaN."""
    dtype = accumulator(a, dtype, out, is_mean=True)
    return reduce("mean", a, axis, keepdims, out, dtype, where=where, skip_nan=True)


@implements(np.nanvar)
def nanvar(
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
    """The variance of the elements that are not NaN."""
    return spread("var", a, axis, dtype, out, ddof, keepdims, where, correction, skip_nan=True)


@implements(np.nanstd)
def nanstd(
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
    """The square root of `nanvar`."""
    return spread("std", a, axis, dtype, out, ddof, keepdims, where, correction, skip_nan=True)


def _place(name: str, a: Operand, axis: Axes, out: Array | None, keepdims: bool) -> Array:
    a = as_array(a, out)
    places = reduce(name, a, axis, keepdims, None, skip_nan=True)
    if a.dtype.kind == "f" and not recording.get() and reductions.any(places == -1):
        raise ValueError(f"All-NaN slice encountered, which has no nan{name}")
    return places if out is None else _ops.positive(places, out=out)


@implements(np.nanargmin)
def nanargmin(
    a: Operand, axis: Axes = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The place of the first least number. It waits once, to refuse a line that is all NaN."""
    return _place("argmin", a, axis, out, keepdims)


@implements(np.nanargmax)
def nanargmax(
    a: Operand, axis: Axes = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The place of the first greatest number. It waits once, to refuse a line that is all NaN."""
    return _place("argmax", a, axis, out, keepdims)
