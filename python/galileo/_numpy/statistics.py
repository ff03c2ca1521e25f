"""NumPy's ranges, weighted means, covariances and correlations."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _ops
from .._core.array import Array
from .._core.calls import run, run_for_several
from .._core.operands import Operand, as_array
from .._dtype import DType, as_dtype
from .._functions import reductions
from .._functions.creation import astype, full_like
from .._functions.joining import concat
from .._functions.manipulation import expand_dims, moveaxis
from .._functions.reductions import Axes, over, widened
from .._functions.types import result_type
from .._functions.views import matrix_transpose, reshape
from .._native import lib
from .registry import implements

__all__ = ["average", "corrcoef", "cov", "ptp"]


@implements(np.ptp)
def ptp(a: Operand, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
    """The greatest element less the least."""
    a = widened(a, out)
    return run(lib.galileo_ptp, lib.galileo_ptp_into, a, out, a._handle, over(axis, keepdims))


def _lined_up(weights: Array, a: Array, axes: tuple[int, ...] | None) -> Array:
    """The view of `weights` that broadcasts to `a`."""
    if weights.shape == a.shape:
        return weights
    if axes is None:
        raise TypeError(f"weights of shape {weights.shape} for {a.shape} need an axis")
    if weights.shape != tuple(a.shape[axis] for axis in axes):
        raise ValueError(f"weights has shape {weights.shape}, unlike the axes {axes} of {a.shape}")
    padded = expand_dims(weights, tuple(range(weights.ndim, a.ndim)))
    return moveaxis(padded, tuple(range(weights.ndim)), axes)


@implements(np.average)
def average(
    a: Operand,
    axis: Axes = None,
    weights: "Operand | None" = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Array | tuple[Array, Array]:
    """The mean with `weights`, which have the shape of `a` or of its reduced axes.

    With `returned`, also the sum of the weights. It waits once, to refuse a sum of 0.
    """
    a = as_array(a, weights)
    axes = None if axis is None else normalize_axis_tuple(axis, a.ndim)
    if weights is None:
        mean = reductions.mean(a, axes, keepdims=keepdims)
        count = a.size if axes is None else math.prod(a.shape[axis] for axis in axes)
        return (mean, full_like(mean, count)) if returned else mean
    weights = _lined_up(as_array(weights, a), a, axes)
    arguments = a._handle, weights._handle, over(axes, keepdims)
    mean, total = run_for_several(lib.galileo_average, 2, a, *arguments)
    if not reductions.all(total):
        raise ZeroDivisionError("the weights sum to zero")
    return (mean, total) if returned else mean


def _observations(m: Operand, y: "Operand | None", rowvar: bool, dtype: Any) -> Array:
    """The matrix with a row for each variable."""
    m = as_array(m, y)
    given = [m] if y is None else [m, as_array(y, m)]
    dtype = result_type(*given, m.device.default_float) if dtype is None else as_dtype(dtype)
    if dtype.kind not in "fc":
        raise TypeError(f"a covariance is not defined for {dtype}")
    parts: list[Array] = []
    for x in given:
        if x.ndim > 2:
            raise ValueError(f"the observations have shape {x.shape}, and may have 2 dimensions")
        rows = astype(x if x.ndim == 2 else reshape(x, (1, x.size)), dtype, copy=False)
        # NumPy takes a single row of `y` for one variable, whatever `rowvar` says.
        is_upright = rowvar or x.ndim < 2 or (parts and x.shape[0] == 1)
        parts.append(rows if is_upright else matrix_transpose(rows))
    return concat(parts) if len(parts) > 1 else parts[0]


def _squeezed(matrix: Array) -> Array:
    return reshape(matrix, ()) if matrix.size == 1 else matrix


def _weights(name: str, given: "Operand | None", x: Array) -> Array | None:
    if given is None:
        return None
    weights = as_array(given, x)
    if (
        name == "fweights"
        and weights.dtype.kind == "f"
        and reductions.any(weights != _ops.round(weights))
    ):
        raise TypeError("fweights must be whole numbers")
    if reductions.any(weights < 0):
        raise ValueError(f"{name} cannot be negative")
    return weights


@implements(np.cov)
def cov(
    m: Operand,
    y: "Operand | None" = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: "Operand | None" = None,
    aweights: "Operand | None" = None,
    *,
    dtype: DType | None = None,
) -> Array:
    """The covariances of the rows of `m` and `y`, or of their columns if `rowvar` is false.

    The divisor is the number of observations less `ddof`, which is by default 1, or 0 with `bias`.
    `fweights` says how often each was seen, and `aweights` how much it counts. Checking them waits.
    """
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"ddof is {ddof}, and must be a whole number")
    x = _observations(m, y, rowvar, dtype)
    if fweights is not None or aweights is not None:
        x = astype(x, result_type(x, x.device.default_float), copy=False)
    factors = _weights("fweights", fweights, x), _weights("aweights", aweights, x)
    handles = [None if each is None else each._handle for each in factors]
    correction = float(not bias if ddof is None else ddof)
    return _squeezed(run(lib.galileo_cov, None, x, None, x._handle, correction, *handles, None))


@implements(np.corrcoef)
def corrcoef(
    x: Operand, y: "Operand | None" = None, rowvar: bool = True, *, dtype: DType | None = None
) -> Array:
    """Pearson's correlation coefficients, of the variables that `cov` takes."""
    x = _observations(x, y, rowvar, dtype)
    return _squeezed(run(lib.galileo_corrcoef, None, x, None, x._handle, None))
