"""NumPy's ufuncs that are a few of Galileo's ops."""

import math
from typing import Any

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import as_arrays
from .._functions.contractions import matmul
from .._functions.selection import where
from .ufunc_objects import composed

__all__ = [
    "deg2rad",
    "degrees",
    "divmod",
    "fabs",
    "float_power",
    "logaddexp2",
    "rad2deg",
    "radians",
    "rint",
]


@composed(np.fabs)
def fabs(x: Array, out: Array | None = None) -> Array:
    """The absolute value of a real number, as a float."""
    return _ops.abs(x, out=out)


@composed(np.rint)
def rint(x: Array, out: Array | None = None) -> Array:
    """The nearest integer as a float, with ties going to the even one."""
    return _ops.round(x, out=out)


def _to_radians(x: Array, out: Array | None = None) -> Array:
    """An angle in degrees, in radians."""
    return _ops.multiply(x, math.pi / 180, out=out)


def _to_degrees(x: Array, out: Array | None = None) -> Array:
    """An angle in radians, in degrees."""
    return _ops.multiply(x, 180 / math.pi, out=out)


deg2rad, radians = composed(np.deg2rad)(_to_radians), composed(np.radians)(_to_radians)
rad2deg, degrees = composed(np.rad2deg)(_to_degrees), composed(np.degrees)(_to_degrees)


@composed(np.float_power)
def float_power(x1: Any, x2: Any, out: Array | None = None) -> Array:
    """`x1` to the power `x2`, in double precision where the device has that."""
    return _ops.pow(x1, x2, out=out)


@composed(np.logaddexp2)
def logaddexp2(x1: Any, x2: Any, out: Array | None = None) -> Array:
    """`log2(2**x1 + 2**x2)`, without overflow on the way."""
    high, low = _ops.maximum(x1, x2), _ops.minimum(x1, x2)
    # Equal infinities have no difference.
    gap = where(high == low, 0, low - high)
    return _ops.add(high, _ops.log1p(_ops.exp2(gap)) / math.log(2), out=out)


@composed(np.divmod)
def divmod(x1: Any, x2: Any) -> tuple[Array, Array]:
    """`floor_divide` and `remainder`."""
    return _ops.floor_divide(x1, x2), _ops.remainder(x1, x2)


def _matvec(x1: Any, x2: Any, out: Array | None = None) -> Array:
    """The product of each matrix with a vector."""
    a, b = _of_ranks("matvec", (2, 1), x1, x2, out)
    product = matmul(a, b[..., None], None if out is None else out[..., None])
    return product[..., 0] if out is None else out


def _vecmat(x1: Any, x2: Any, out: Array | None = None) -> Array:
    """The product of each conjugated vector with a matrix."""
    a, b = _of_ranks("vecmat", (1, 2), x1, x2, out)
    into = None if out is None else out[..., None, :]
    product = matmul(a[..., None, :], b, into, conjugate=(True, False))
    return product[..., 0, :] if out is None else out


def _of_ranks(name: str, least: tuple[int, int], x1: Any, x2: Any, out: Any) -> list[Array]:
    a, b = as_arrays(x1, x2, out=out)
    if a.ndim < least[0] or b.ndim < least[1]:
        raise ValueError(f"{name} needs {least} dimensions, not the shapes {a.shape} and {b.shape}")
    return [a, b]


# NumPy has these two from 2.2 on.
if hasattr(np, "matvec"):
    matvec, vecmat = composed(np.matvec)(_matvec), composed(np.vecmat)(_vecmat)
    __all__ += ["matvec", "vecmat"]
