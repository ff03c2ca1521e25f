"""Evenly spaced numbers, and grids of them."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _dtypes, _ops
from .._core.array import Array
from .._core.operands import is_weak
from .._dtype import as_dtype
from .._functions import creation, joining, manipulation
from .._functions.creation import as_shape, astype
from .._functions.types import result_type
from .._functions.views import reshape
from .._runtime import DeviceLike, context_of
from .registry import CREATORS, implements

__all__ = ["arange", "fromfunction", "indices", "linspace"]


@implements(np.arange, table=CREATORS)
def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`start`, `start + step` and so on, up to but not including `stop`."""
    if start is None and stop is None:
        raise TypeError("arange needs a number at which to stop")
    numbers = 0 if start is None else start, stop, 1 if step is None else step
    return creation.arange(*numbers, dtype=dtype, device=device)


def _ends(start: Any, stop: Any, device: DeviceLike) -> tuple[Array, Array]:
    """Both as arrays of one shape, and of the float or complex type in which they meet."""
    context = context_of(device or _device_of(start, stop))
    given = [x if is_weak(x) else creation.asarray(x, device=context) for x in (start, stop)]
    typed = given if any(isinstance(x, Array) for x in given) else [context.default_float, *given]
    dtype = result_type(*typed, 1.0)
    ends = [creation.asarray(x, dtype=dtype, device=context) for x in given]
    first, last = manipulation.broadcast_arrays(*ends)
    return first, last


def _device_of(*operands: Any) -> DeviceLike:
    return next((x.device for x in operands if isinstance(x, Array)), None)


def _between(first: Array, last: Array, num: int, endpoint: bool) -> Array:
    """A line from each element of `first` to that of `last`, along a new first axis."""
    counts = creation.arange(num, dtype=first.real.dtype, device=first.device)
    step = (last - first) / max(num - endpoint, 1)
    lines = reshape(counts, (num, *[1] * first.ndim)) * step + first
    if endpoint and num > 1:
        lines[-1] = last
    return lines


def _count(num: Any) -> int:
    if (count := operator.index(num)) < 0:
        raise ValueError(f"num is {count}, and cannot be negative")
    return count


def _finished(lines: Array, dtype: Any, axis: int) -> Array:
    lines = lines if axis == 0 else manipulation.moveaxis(lines, 0, axis)
    return lines if dtype is None else astype(lines, dtype, copy=False)


@implements(np.linspace)
def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """`num` evenly spaced numbers from `start` to `stop`, or to one step short of it.

    For an integer `dtype` they are rounded down. Ends that are arrays give a line for each element,
    along `axis`. With `retstep` the result is a pair, of which the second is the step.
    """
    num, endpoint = _count(num), bool(endpoint)
    kind = "" if dtype is None else as_dtype(dtype).kind
    if np.ndim(start) or np.ndim(stop):
        start, stop = _ends(start, stop, device)
        lines = _between(start, stop, num, endpoint)
    else:
        device = device or _device_of(start, stop)
        start, stop = (x if is_weak(x) else np.asarray(x).item() for x in (start, stop))
        if kind in ("b", "i", "u"):
            # Rounding down magnifies the last bit, so the arithmetic must be NumPy's.
            lines = _between(*_ends(start, stop, device), num, endpoint)
        else:
            ends = start, stop, num
            lines = creation.linspace(*ends, dtype=dtype, device=device, endpoint=endpoint)
    lines = _finished(_ops.floor(lines) if kind in ("i", "u") else lines, dtype, axis)
    if not retstep:
        return lines
    return lines, (stop - start) / (num - endpoint) if num > endpoint else math.nan


@implements(np.meshgrid)
def _meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: Any = "xy"
) -> tuple[Array, ...]:
    """The standard has a list where NumPy has a tuple."""
    return tuple(manipulation.meshgrid(*xi, copy=copy, sparse=sparse, indexing=indexing))


def grid_of(lines: list[Array], sparse: bool) -> Any:
    """The tuple of the lines, each along an axis of its own, or their dense stack."""
    grids = manipulation.meshgrid(*lines, indexing="ij", sparse=sparse, copy=False)
    return tuple(grids) if sparse else joining.stack(grids)


@implements(np.indices)
def indices(
    dimensions: Any, dtype: Any = _dtypes.int64, sparse: bool = False, *, device: DeviceLike = None
) -> Any:
    """The array whose element `[d, *place]` is `place[d]`. `sparse` gives a line for each axis."""
    if min(sizes := as_shape(dimensions), default=0) < 0:
        raise ValueError(f"the shape {sizes} has a negative size")
    lines = [astype(creation.arange(n, device=device), dtype, copy=False) for n in sizes]
    return grid_of(lines, sparse) if sizes or sparse else creation.empty(0, dtype=dtype)


@implements(np.fromfunction, table=CREATORS)
def fromfunction(
    function: Callable[..., Any],
    shape: Any,
    *,
    dtype: Any = None,
    device: DeviceLike = None,
    **kwargs: Any,
) -> Any:
    """`function` of the arrays of `indices`, which by default are floats."""
    dtype = context_of(device).default_float if dtype is None else dtype
    return function(*indices(shape, dtype, device=device), **kwargs)
