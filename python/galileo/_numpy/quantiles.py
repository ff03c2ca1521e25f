"""Medians, quantiles and percentiles."""

from collections.abc import Callable
from ctypes import c_double
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .._core.array import Array, require_array
from .._core.calls import run
from .._core.operands import Operand, as_array, inferred, is_weak
from .._functions.reductions import Axes
from .._functions.types import result_type
from .._functions.views import reshape
from .._native import constant, int64s, lib
from .registry import check_cast, implements

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# In the order of their constants, from 1.
_METHODS = (
    "inverted_cdf",
    "averaged_inverted_cdf",
    "closest_observation",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
    "lower",
    "higher",
    "midpoint",
    "nearest",
)
# Those whose result is one of the elements.
_PICKING = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")


def _over(a: Array, axis: Axes, keepdims: bool) -> tuple[tuple[int, object], tuple[int, ...]]:
    """The axes as C takes them, and the shape that is left."""
    axes = range(a.ndim) if axis is None else normalize_axis_tuple(axis, a.ndim)
    kept = [1 if d in axes else n for d, n in enumerate(a.shape) if keepdims or d not in axes]
    return (0, None) if axis is None else (len(axes), int64s(axes)), tuple(kept)


def _delivered(result: Array, shape: tuple[int, ...], out: Array | None) -> Array:
    if out is None:
        return reshape(result, shape)
    if require_array("out", out).shape != shape:
        raise ValueError(f"out has shape {out.shape}, and the result has {shape}")
    check_cast(result.dtype, out.dtype, "same_kind")
    out[...] = reshape(result, shape)
    return out


def _named(function: Callable[..., Array], name: str, doc: str) -> Callable[..., Array]:
    skipping = " NaN is skipped." if name.startswith("nan") else ""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc + skipping
    return implements(getattr(np, name))(function)


def _median(name: str) -> Callable[..., Array]:
    def function(
        a: Operand,
        axis: Axes = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        keepdims: bool = False,
    ) -> Array:
        a = as_array(a, out)
        axes, shape = _over(a, axis, keepdims)
        arguments = a._handle, *axes, name.startswith("nan"), None
        return _delivered(run(lib.galileo_median, None, a, None, *arguments), shape, out)

    return _named(function, name, "The middle element, or the mean of the two in the middle.")


def _quantile(name: str, whole: int) -> Callable[..., Array]:
    def function(
        a: Operand,
        q: Any,
        axis: Axes = None,
        out: Array | None = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
    ) -> Array:
        a, given = as_array(a, q, out), np.asarray(q)
        fractions = [float(each) / whole for each in given.flat]
        if not all(0 <= each <= 1 for each in fractions):
            raise ValueError(f"q is {given}, and must be from 0 to {whole}")
        number, dtype = constant("method", method, _METHODS) + 1, 0
        if a.dtype.kind == "f" and method not in _PICKING and not is_weak(q):
            dtype = result_type(a, inferred(given / whole, a.device)).number
        axes, shape = _over(a, axis, keepdims)
        listed = len(fractions), (c_double * len(fractions))(*fractions)
        arguments = a._handle, *listed, *axes, number, name.startswith("nan"), dtype, None
        result = run(lib.galileo_quantile, None, a, None, *arguments)
        return _delivered(result, given.shape + shape, out)

    return _named(function, name, f"The value that `q` out of {whole} of the elements lie below.")


median, nanmedian = _median("median"), _median("nanmedian")
quantile, nanquantile = _quantile("quantile", 1), _quantile("nanquantile", 1)
percentile, nanpercentile = _quantile("percentile", 100), _quantile("nanpercentile", 100)
