"""NumPy's elementwise functions that are no ufuncs, and its tests of whole arrays."""

import math
from typing import Any

import numpy as np

from .. import _dtypes, _ops
from .._core.array import Array
from .._core.operands import as_array, as_arrays, is_weak
from .._functions import reductions, selection
from .._functions.creation import astype
from .._functions.types import result_type
from .._fusion import fuse
from .registry import implements, lacking

implements(np.iscomplexobj)(lambda x: x.dtype.kind == "c")
implements(np.isrealobj)(lambda x: x.dtype.kind != "c")


@implements(np.angle)
def _angle(z: Array, deg: bool = False) -> Array:
    # NumPy takes `arctan2(0, z)`, in which the 0 makes integers of bools.
    angle = _ops.angle(z + 0 if z.dtype.kind == "b" else z)
    return angle * (180 / math.pi) if deg else angle


@implements(np.round, np.around)
def _round(a: Any, decimals: int = 0, out: Any = None) -> Array:
    if decimals != 0:
        raise lacking("numpy.round with decimals")
    a = as_array(a, out)
    return _ops.round(astype(a, _dtypes.float16) if a.dtype.kind == "b" else a, out=out)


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
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("give the bounds as a_min and a_max, or as min and max, not as both")
    given = (a_min if min is None else min, a_max if max is None else max)
    a = as_array(a, *given, out)
    bounds = [x if x is None or is_weak(x) else as_array(x, a) for x in given]
    # The standard keeps the type of `a`, and NumPy promotes all three.
    dtype = result_type(a, *[x for x in bounds if isinstance(x, Array)])
    return selection.clip(astype(a, dtype, copy=False), *bounds, out=out)


@fuse
def _are_close(a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool) -> Any:
    # As a float, `b` lets neither the difference nor its own size wrap.
    b = b * 1.0 if is_weak(b) or b.dtype.kind in "biu" else b
    is_close = (abs(a - b) <= atol + rtol * abs(b)) & (
        abs(b) < math.inf if is_weak(b) else _ops.isfinite(b)
    ) | (a == b)
    return is_close | ((a != a) & (b != b)) if equal_nan else is_close


@implements(np.isclose)
def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    given = a, b, rtol, atol
    return _are_close(*[x if is_weak(x) else as_array(x, *given) for x in given], bool(equal_nan))


@implements(np.allclose)
def _allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    return bool(reductions.all(_isclose(a, b, rtol, atol, equal_nan)))


@implements(np.array_equal)
def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    given = [x if isinstance(x, Array) else np.asanyarray(x) for x in (a1, a2)]
    if any(x.dtype.kind in "OSU" for x in given):
        # Text and other objects are equal to no number that an array holds.
        return False
    a, b = as_arrays(a1, a2)
    if a.shape != b.shape:
        return False
    return bool(reductions.all((a == b) | ((a != a) & (b != b)) if equal_nan else a == b))
