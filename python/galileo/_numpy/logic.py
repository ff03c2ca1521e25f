"""NumPy's elementwise functions that are no ufuncs, and its tests of whole arrays."""

import math
from typing import Any

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import as_array, as_arrays, is_weak
from .._functions import reductions, selection
from .._functions.creation import astype
from .._functions.types import finfo, result_type
from . import ufuncs
from .approximation import isclose
from .registry import implements

__all__ = [
    "allclose",
    "angle",
    "array_equal",
    "array_equiv",
    "clip",
    "fix",
    "iscomplex",
    "iscomplexobj",
    "isneginf",
    "isposinf",
    "isreal",
    "isrealobj",
    "real_if_close",
]


@implements(np.iscomplexobj)
def iscomplexobj(x: Any) -> bool:
    """Whether the type of `x` is complex."""
    return x.dtype.kind == "c" if isinstance(x, Array) else bool(np.iscomplexobj(x))


@implements(np.isrealobj)
def isrealobj(x: Any) -> bool:
    """Whether the type of `x` is not complex."""
    return not iscomplexobj(x)


@implements(np.iscomplex)
def iscomplex(x: Any) -> Array:
    """Whether each element has an imaginary part that is not zero."""
    return as_array(x).imag != 0


@implements(np.isreal)
def isreal(x: Any) -> Array:
    """Whether the imaginary part of each element is zero."""
    return as_array(x).imag == 0


def _is_infinity(x: Any, infinity: float, out: Any) -> Array:
    if (x := as_array(x, out)).dtype.kind == "c":
        raise TypeError(f"the infinities of {x.dtype} have no sign")
    return ufuncs.call_plainly(np.equal, (x, infinity), out)


@implements(np.isposinf)
def isposinf(x: Any, out: Any = None) -> Array:
    """Whether each element is positive infinity."""
    return _is_infinity(x, math.inf, out)


@implements(np.isneginf)
def isneginf(x: Any, out: Any = None) -> Array:
    """Whether each element is negative infinity."""
    return _is_infinity(x, -math.inf, out)


@implements(np.fix)
def fix(x: Any, out: Any = None) -> Array:
    """Each element rounded toward zero."""
    return ufuncs.call_plainly(np.trunc, (x,), out)


@implements(np.angle)
def angle(z: Any, deg: bool = False, *, out: Array | None = None) -> Array:
    """The argument of each complex number, in radians or degrees."""
    z = as_array(z, out)
    # NumPy takes `arctan2(0, z)`, in which the 0 makes integers of bools.
    z = z + 0 if z.dtype.kind == "b" else z
    return _ops.multiply(_ops.angle(z), 180 / math.pi, out=out) if deg else _ops.angle(z, out=out)


@implements(np.real_if_close)
def real_if_close(a: Any, tol: float = 100) -> Array:
    """The real parts if all imaginary ones are below `tol`, and otherwise `a`. It waits.

    A `tol` over 1 counts the type's epsilons.
    """
    array = as_array(a)
    if array.dtype.kind != "c":
        return array
    limit = tol * finfo(array).eps if tol > 1 else tol
    return array.real if reductions.all(abs(array.imag) < limit) else array


def _bounds(a_min: Any, a_max: Any, min: Any, max: Any) -> tuple[Any, Any]:
    if (a_min is not None and min is not None) or (a_max is not None and max is not None):
        raise ValueError("a_min and min, or a_max and max, are the same bound: give only one")
    return a_min if min is None else min, a_max if max is None else max


def clip(
    a: Any,
    min: Any = None,
    max: Any = None,
    out: Any = None,
    *,
    a_min: Any = None,
    a_max: Any = None,
) -> Array:
    """`a` raised to at least `min` and then lowered to at most `max`.

    The result has the type of `a`, unless a bound is of a higher kind.
    """
    if a_min is not None or a_max is not None:
        min, max = _bounds(a_min, a_max, min, max)
    return selection.clip(a, min, max, out=out)


@implements(np.clip)
def _clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Array:
    """The standard keeps the type of `a`, and NumPy promotes all three."""
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("give the bounds as a_min and a_max, or as min and max, not as both")
    given = _bounds(a_min, a_max, min, max)
    a = as_array(a, *given, out)
    low, high = (x if x is None or is_weak(x) else as_array(x, a) for x in given)
    dtype = result_type(a, *[x for x in (low, high) if isinstance(x, Array)])
    return clip(astype(a, dtype, copy=False), low, high, out)


@implements(np.allclose)
def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere. It waits for the answer."""
    return bool(reductions.all(isclose(a, b, rtol, atol, equal_nan)))


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    """Whether the two have the same shape and elements. It waits for the answer."""
    given = [x if isinstance(x, Array) else np.asanyarray(x) for x in (a1, a2)]
    if any(x.dtype.kind in "OSU" for x in given):
        # Text and other objects are equal to no number that an array holds.
        return False
    a, b = as_arrays(a1, a2)
    if a.shape != b.shape:
        return False
    return bool(reductions.all((a == b) | ((a != a) & (b != b)) if equal_nan else a == b))


@implements(np.array_equiv)
def array_equiv(a1: Any, a2: Any) -> bool:
    """`array_equal` of the two broadcast to one shape, and False if they cannot be."""
    a, b = as_arrays(a1, a2)
    pairs = zip(a.shape[::-1], b.shape[::-1], strict=False)
    return all(m == n or 1 in (m, n) for m, n in pairs) and bool(reductions.all(a == b))
