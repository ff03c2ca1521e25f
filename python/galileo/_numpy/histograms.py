"""Counts, or sums of weights, by bin. One build repeats each bit for bit on one device."""

import builtins
import math
import operator
from collections.abc import Callable
from ctypes import c_double
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays
from .._functions import creation, reductions
from .._functions.creation import astype
from .._functions.joining import stack
from .._functions.types import result_type
from .._functions.views import reshape
from .._native import int64, lib, listed
from .quantiles import percentile
from .registry import implements

__all__ = ["bincount", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _handle_of(weights: Array | None) -> object:
    return None if weights is None else weights._handle


@implements(np.bincount)
def bincount(x: Operand, /, weights: "Operand | None" = None, minlength: int = 0) -> Array:
    """How often each number from 0 on occurs, or the sum of its `weights`. It waits once."""
    is_untyped = isinstance(x, list | tuple) and not x
    x = as_array(np.empty(0, np.int64) if is_untyped else x, weights)
    weights = None if weights is None else as_array(weights, x)
    if weights is not None and weights.dtype.kind not in "fc":
        weights = astype(weights, x.device.default_float)
    arguments = x._handle, _handle_of(weights), int64(minlength), None
    return run(lib.galileo_bincount, None, x, None, *arguments)


def _sturges(x: Array, span: float) -> float:
    return span / (math.log2(x.size) + 1)


def _freedman_diaconis(x: Array, span: float) -> float:
    upper, lower = percentile(x, [75, 25]).tolist()
    return float(2 * (upper - lower) * x.size ** (-1 / 3))


def _doane(x: Array, span: float) -> float:
    n, deviation = x.size, float(reductions.std(x))
    if n <= 2 or not deviation:
        return 0.0
    skewness = float(reductions.mean(((x - reductions.mean(x)) / deviation) ** 3))
    error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
    return span / (1 + math.log2(n) + math.log2(1 + abs(skewness) / error))


# The width of a bin, from the elements and the distance between their extremes.
_WIDTHS: dict[str, Callable[[Array, float], float]] = {
    "auto": lambda x, span: min(
        _sturges(x, span), max(_freedman_diaconis(x, span), span / math.sqrt(x.size) / 2)
    ),
    "doane": _doane,
    "fd": _freedman_diaconis,
    "rice": lambda x, span: span / (2 * x.size ** (1 / 3)),
    "scott": lambda x, _: (24 * math.sqrt(math.pi) / x.size) ** (1 / 3) * float(reductions.std(x)),
    "sqrt": lambda x, span: span / math.sqrt(x.size),
    "sturges": _sturges,
}


def _even_edges(x: Array, bins: int, range: Any) -> Array:
    ends = [] if range is None else [float(end) for end in range]
    arguments = x._handle, int64(bins), len(ends), (c_double * len(ends))(*ends), None
    return run(lib.galileo_histogram_edges, None, x, None, *arguments)


def _estimated_count(x: Array, rule: str, range: Any) -> int:
    if rule not in _WIDTHS:
        raise ValueError(f"bins is {rule!r}; it takes {', '.join(map(repr, _WIDTHS))}")
    low, high = _even_edges(x, 1, range).tolist()
    x = x if range is None else x[(x >= low) & (x <= high)]
    if not x.size:
        return 1
    width = _WIDTHS[rule](x, float(reductions.max(x)) - float(reductions.min(x)))
    return math.ceil((high - low) / max(width, x.dtype.kind != "f")) if width else 1


def _edges(x: Array, bins: Any, range: Any) -> Array:
    if isinstance(bins, str):
        return _even_edges(x, _estimated_count(x, bins, range), range)
    if not np.ndim(bins):
        return _even_edges(x, operator.index(bins), range)
    edges = as_array(bins, x)
    if edges.ndim != 1 or reductions.any(edges[1:] < edges[:-1]):
        raise ValueError("the edges of bins must be a vector that rises monotonically")
    return edges


@implements(np.histogram_bin_edges)
def histogram_bin_edges(
    a: Operand, bins: Any = 10, range: Any = None, weights: "Operand | None" = None
) -> Array:
    """The edges that `histogram` uses."""
    if isinstance(bins, str) and weights is not None:
        raise TypeError("the number of bins cannot be estimated with weights")
    return _edges(as_array(a, bins, weights), bins, range)


def _as_density(totals: Array, edges: list[Array]) -> Array:
    real = totals.device.default_float
    density = astype(totals, result_type(totals, real)) / reductions.sum(totals)
    for d, each in enumerate(edges):
        density /= reshape(each[1:] - each[:-1], (-1,) + (1,) * (len(edges) - d - 1))
    return density


@implements(np.histogram)
def histogram(
    a: Operand,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: "Operand | None" = None,
) -> tuple[Array, Array]:
    """The count of each bin, or the sum of its `weights`, and the edges.

    `bins` is the edges, or the number of even bins over `range`, or the name of a rule for that
    number. A number and a range need no wait.
    """
    a = as_array(a, bins, weights)
    weights = None if weights is None else as_array(weights, a)
    edges = histogram_bin_edges(a, bins, range, weights)
    arguments = a._handle, edges._handle, _handle_of(weights), None
    totals = run(lib.galileo_histogram, None, a, None, *arguments)
    if density:
        return _as_density(totals, [edges]), edges
    if weights is not None and weights.dtype.kind != "b":
        totals = astype(totals, weights.dtype, copy=False)
    return totals, edges


@implements(np.histogramdd)
def histogramdd(
    sample: Any,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: "Operand | None" = None,
) -> tuple[Array, list[Array]]:
    """`histogram` of the rows of a matrix, or of a list of coordinates. `bins` and `range` may
    have an entry for each coordinate."""
    if isinstance(sample, list | tuple) and sample and np.ndim(sample[0]):
        sample = stack(as_arrays(*sample, out=weights)).T
    points = as_array(sample, weights)
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2:
        raise ValueError(f"the sample has shape {points.shape}, and must be a matrix")
    count, real = points.shape[1], points.device.default_float
    bins = bins if isinstance(bins, list | tuple) or np.ndim(bins) else [bins] * count
    ranges = [None] * count if range is None else range
    if not len(bins) == len(ranges) == count:
        raise ValueError(f"bins and range need an entry for each of {count} coordinates")
    # The edges of a given range have the default type, whatever the points have.
    blank = creation.empty(0, dtype=real, device=points.device)
    edges = [
        _edges(points[:, d] if ranges[d] is None else blank, bins[d], ranges[d])
        for d in builtins.range(count)
    ]
    weights = None if weights is None else as_array(weights, points)
    arguments = points._handle, *listed(edges), _handle_of(weights), None
    totals = run(lib.galileo_histogram_nd, None, points, None, *arguments)
    return _as_density(totals, edges) if density else astype(totals, real, copy=False), edges


@implements(np.histogram2d)
def histogram2d(
    x: Operand,
    y: Operand,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: "Operand | None" = None,
) -> tuple[Array, Array, Array]:
    """`histogramdd` of two coordinates. A vector of more than two edges serves both."""
    if (isinstance(bins, list | tuple) or np.ndim(bins)) and len(bins) > 2:
        bins = [bins, bins]
    totals, edges = histogramdd([x, y], bins, range, density, weights)
    return totals, edges[0], edges[1]
