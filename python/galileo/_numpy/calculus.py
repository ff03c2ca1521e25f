"""NumPy's derivatives, integrals and values of sampled functions and polynomials."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from .. import _dtypes
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays, as_operand
from .._functions.creation import astype
from .._functions.reductions import Axes
from .._functions.types import result_type
from .._native import int64, lib
from .registry import implements

__all__ = ["gradient", "interp", "polyval", "trapezoid", "vander"]


@implements(np.gradient)
def gradient(
    f: Operand, *varargs: Operand, axis: Axes = None, edge_order: int = 1
) -> Array | tuple[Array, ...]:
    """The derivative along each of some axes, by default all, from central differences.

    `varargs` is one distance between samples, or for each axis a distance or a vector of
    coordinates. The differences at the ends have `edge_order` 1 or 2.
    """
    f = as_array(f, *varargs)
    axes = range(f.ndim) if axis is None else normalize_axis_tuple(axis, f.ndim)
    spacings = varargs or (1,)
    if len(spacings) == 1 and np.ndim(spacings[0]) == 0:
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient has {len(spacings)} spacings for {len(axes)} axes")

    def along(axis: int, given: Operand) -> Array:
        spacing = as_operand(given, f)
        arguments = f._handle, spacing._handle, axis, int64(edge_order), None
        return run(lib.galileo_gradient, None, f, None, *arguments)

    results = tuple(map(along, axes, spacings))
    return results[0] if len(results) == 1 else results


@implements(np.trapezoid)
def trapezoid(y: Operand, x: "Operand | None" = None, dx: Operand = 1.0, axis: int = -1) -> Array:
    """The integral of `y` along `axis`, whose samples lie at `x`, or else `dx` apart."""
    y = as_array(y, x, dx)
    x, step = None if x is None else as_array(x, y), as_operand(dx, y)
    arguments = y._handle, None if x is None else x._handle, step._handle, int64(axis), None
    return run(lib.galileo_trapezoid, None, y, None, *arguments)


@implements(np.interp)
def interp(
    x: Operand,
    xp: Operand,
    fp: Operand,
    left: "Operand | None" = None,
    right: "Operand | None" = None,
    period: float | None = None,
) -> Array:
    """At each of `x`, the piecewise linear function with the values `fp` at the ascending `xp`.

    Outside those it is `left` and `right`, by default its values at the ends, or it has a `period`.
    """
    x, xp, fp = as_arrays(x, xp, fp)
    samples = x._handle, xp._handle, fp._handle
    if period is not None:
        return run(lib.galileo_interp_periodic, None, x, None, *samples, float(period), None)
    outside = [None if each is None else as_array(each, x) for each in (left, right)]
    handles = [None if each is None else each._handle for each in outside]
    return run(lib.galileo_interp, None, x, None, *samples, *handles, None)


@implements(np.polyval)
def polyval(p: Operand, x: Operand) -> Array:
    """The polynomial with the coefficients `p`, the highest power's first, at each of `x`."""
    p, x = as_arrays(p, x)
    return run(lib.galileo_polyval, None, p, None, p._handle, x._handle, None)


@implements(np.vander)
def vander(x: Operand, N: int | None = None, increasing: bool = False) -> Array:
    """The matrix whose columns are the first `N` powers of the vector `x`, by default falling."""
    x = as_array(x)
    # NumPy promotes with int64, which for floats and uint64 means the default float.
    is_float = x.dtype.kind in "fc" or x.dtype is _dtypes.uint64
    x = astype(x, result_type(x.device.default_float if is_float else _dtypes.int64, x), copy=False)
    arguments = x._handle, x.size if N is None else int64(N), bool(increasing), None
    return run(lib.galileo_vander, None, x, None, *arguments)
