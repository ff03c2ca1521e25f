"""Functions of `scipy.special`. In its array API mode, SciPy calls these for Galileo's arrays."""

import math

from . import _ops
from ._core.array import Array
from ._core.operands import Operand, as_array
from ._functions.selection import where

__all__ = ["entr", "erf", "erfc", "expit", "ndtr"]


def _as_float(x: Operand) -> Array:
    x = as_array(x)
    return x if x.dtype.kind in "fc" else x.astype(x.device.default_float)


def erf(x: Operand, /) -> Array:
    """The error function."""
    return _ops.erf(_as_float(x))


def erfc(x: Operand, /) -> Array:
    """`1 - erf(x)`, without cancellation."""
    return _ops.erfc(_as_float(x))


def expit(x: Operand, /) -> Array:
    """The logistic function, `1 / (1 + exp(-x))`."""
    return _ops.sigmoid(_as_float(x))


def ndtr(x: Operand, /) -> Array:
    """The distribution function of the standard normal distribution."""
    return _ops.erfc(_as_float(x) * -math.sqrt(0.5)) / 2


def entr(x: Operand, /) -> Array:
    """`-x * log(x)`, which is 0 at 0 and minus infinity below it."""
    x = _as_float(x)
    return where(x < 0, -math.inf, where(x == 0, 0, -x * _ops.log(x)))
