"""NumPy's functions that take numbers approximately."""

import math
from typing import Any

import numpy as np

from .. import _dtypes, _ops
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_operand, is_huge, is_weak
from .._core.recording import recording
from .._functions.creation import astype
from .._native import int64, lib
from .registry import implements

__all__ = ["around", "isclose", "nan_to_num", "round"]


def round(a: Operand, decimals: int = 0, out: Array | None = None) -> Array:
    """`a` rounded to `decimals` places after the point, or before it. Ties go to even digits."""
    a = as_array(a, out)
    if not int64(decimals):
        return _ops.round(a, out=out)
    forms = lib.galileo_round_decimals, lib.galileo_round_decimals_into
    return run(*forms, a, out, a._handle, int64(decimals), None)


@implements(np.round, np.around)
def around(a: Operand, decimals: int = 0, out: Array | None = None) -> Array:
    """As `round`, but bools become float16, as in NumPy."""
    a = as_array(a, out)
    return round(
        astype(a, _dtypes.float16) if a.dtype.kind == "b" and not decimals else a, decimals, out
    )


@implements(np.nan_to_num)
def nan_to_num(
    x: Operand,
    copy: bool = True,
    nan: Operand = 0.0,
    posinf: "Operand | None" = None,
    neginf: "Operand | None" = None,
) -> Array:
    """`x` with `nan` for NaN, and by default the largest finite numbers for the infinities."""
    x = as_array(x, nan, posinf, neginf)
    owners = [None if each is None else as_operand(each, x) for each in (nan, posinf, neginf)]
    handles = [None if owner is None else owner._handle for owner in owners]
    forms = lib.galileo_nan_to_num, lib.galileo_nan_to_num_into
    return run(*forms, x, None if copy else x, x._handle, *handles, None)


def _traced_closeness(a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool) -> Any:
    """The library's formula, as calls that a fused function records."""
    b = b * 1.0 if is_weak(b) or b.dtype.kind in "biu" else b
    is_finite = abs(b) < math.inf if is_weak(b) else _ops.isfinite(b)
    is_close = (abs(a - b) <= atol + rtol * abs(b)) & is_finite | (a == b)
    return is_close | ((a != a) & (b != b)) if equal_nan else is_close


@implements(np.isclose)
def isclose(
    a: Operand, b: Operand, rtol: Operand = 1e-5, atol: Operand = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    given: list[Any] = [float(x) if is_huge(x) else x for x in (a, b, rtol, atol)]  # type: ignore[arg-type]
    first = 1 if is_weak(a) and not is_weak(b) else 0
    given[first] = partner = as_array(given[first], *given)
    if recording.get():
        a, b, rtol, atol = (x if is_weak(x) else as_array(x, partner) for x in given)
        return as_array(_traced_closeness(a, b, rtol, atol, equal_nan))
    operands = [as_operand(x, partner) for x in given]
    handles = [operand._handle for operand in operands]
    return run(lib.galileo_isclose, None, partner, None, *handles, bool(equal_nan), None)
