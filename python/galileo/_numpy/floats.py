"""NumPy's ufuncs that take floats apart and put them together, and its `sinc`."""

from ctypes import c_void_p
from typing import Any

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays
from .._core.recording import CANNOT_FUSE, recording
from .._native import check, lib
from .._runtime import current_queue
from .registry import implements
from .ufunc_objects import composed

__all__ = ["frexp", "ldexp", "modf", "spacing"]

implements(np.sinc)(lambda x: _ops.sinc(x))


@composed(np.ldexp)
def ldexp(x1: Operand, x2: Operand, /, out: Array | None = None) -> Array:
    """`x1` times 2 to the power of the integer `x2`."""
    x, exponent = as_arrays(x1, x2, out=out)
    return run(lib.galileo_ldexp, lib.galileo_ldexp_into, x, out, x._handle, exponent._handle, None)


@composed(np.spacing)
def spacing(x: Operand, /, out: Array | None = None) -> Array:
    """The step to the next float away from zero. As in NumPy, that of float16 is always upwards."""
    x = as_array(x, out)
    return run(lib.galileo_spacing, lib.galileo_spacing_into, x, out, x._handle, None)


def _both(function: Any, x: Array) -> tuple[Array, Array]:
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    check(function(current_queue(x.device), x._handle, None, handles := (c_void_p * 2)()))
    return Array(c_void_p(handles[0]), x.device), Array(c_void_p(handles[1]), x.device)


@composed(np.frexp)
def frexp(x: Operand, /) -> tuple[Array, Array]:
    """The mantissas, of a size from 1/2 to under 1, and the exponents that `ldexp` takes."""
    return _both(lib.galileo_frexp, as_array(x))


@composed(np.modf)
def modf(x: Operand, /) -> tuple[Array, Array]:
    """The fractional and the whole parts, each with the sign of `x`."""
    return _both(lib.galileo_modf, as_array(x))
