"""The methods of NumPy's ufuncs, and the protocol through which it hands a ufunc's call over."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core.array import Array, require_array
from .._core.operands import as_array, as_arrays, is_weak
from .._dtype import as_dtype
from .._functions import indexing
from .._functions.creation import astype
from .._functions.reductions import cumulative
from .._functions.types import result_type
from .._numbers import BINARY
from .registry import FUNCTIONS, call, check_cast, defers_to, lacking
from .ufuncs import SAME_TYPES, call_elementwise

# Operands that have no protocol of their own to defer to.
_PLAIN = {Array, float, int}

FOLDS: dict[tuple[np.ufunc, str], Any] = {
    (np.add, "reduce"): np.sum,
    (np.multiply, "reduce"): np.prod,
    (np.minimum, "reduce"): np.min,
    (np.maximum, "reduce"): np.max,
    (np.logical_and, "reduce"): np.all,
    (np.logical_or, "reduce"): np.any,
    (np.add, "accumulate"): np.cumulative_sum,
    (np.multiply, "accumulate"): np.cumulative_prod,
}
_RUNNING = {np.minimum: "cumulative_min", np.maximum: "cumulative_max"}
_UPDATES = (np.add, np.subtract, np.multiply, np.minimum, np.maximum)


def _at(ufunc: np.ufunc, a: Array, indices: Any, b: Any) -> None:
    b = b if is_weak(b) else as_array(b, require_array("a", a))
    check_cast(result_type(a, b), require_array("a", a).dtype, "same_kind")
    indexing.update(BINARY[ufunc.__name__], a, indices, b)


def _fold(ufunc: np.ufunc, method: str, x: Any, shown: str, options: dict[str, Any]) -> Any:
    function = FUNCTIONS[FOLDS[ufunc, method]]
    if ufunc not in (np.add, np.multiply) and "dtype" in options:
        x, dtype = as_array(x, options.get("out")), as_dtype(options.pop("dtype"))
        kinds, signature = (None, x.dtype.to_numpy(), None), (dtype.to_numpy(), None, None)
        ufunc.resolve_dtypes(kinds, signature=signature, casting="unsafe", reduction=True)
        x = astype(x, dtype, copy=False)
    return call(shown, function, (x,), {"axis": 0, **options})


def _outer(ufunc: np.ufunc, inputs: Any, outs: Sequence[Any], options: dict[str, Any]) -> Any:
    if ufunc.nin != 2 or ufunc.signature:
        raise ValueError(f"outer needs an elementwise function of two inputs, not {ufunc.__name__}")
    a, b = as_arrays(*inputs, out=outs[0] if outs else None)
    return call_elementwise(ufunc, (a[(..., *[None] * b.ndim)], b), outs, options)


def call_method(ufunc: np.ufunc, method: str, inputs: Any, options: dict[str, Any]) -> Any:
    """`getattr(ufunc, method)(*inputs, **options)`, where all but the inputs are keywords."""
    options = {key: value for key, value in options.items() if value is not None or key == "axis"}
    outs = options.pop("out", ())
    outs = outs if isinstance(outs, tuple) else (outs,)
    if method == "__call__":
        return call_elementwise(ufunc, inputs, outs, options)
    if method == "outer":
        return _outer(ufunc, inputs, outs, options)
    if method == "at" and ufunc in _UPDATES:
        return _at(ufunc, *inputs)
    if method == "accumulate" and ufunc in _RUNNING:
        x, axis = as_array(inputs[0], *outs), options.get("axis", 0)
        return cumulative(_RUNNING[ufunc], x, axis, options.get("dtype"), outs[0] if outs else None)
    shown = f"numpy.{ufunc.__name__}.{method}"
    if (ufunc, method) not in FOLDS:
        raise lacking(shown)
    return _fold(ufunc, method, inputs[0], shown, options | ({"out": outs[0]} if outs else {}))


def call_ufunc(ufunc: np.ufunc, method: str, inputs: Any, options: dict[str, Any]) -> Any:
    is_plain = method == "__call__" and not options and _PLAIN.issuperset(map(type, inputs))
    if is_plain and ufunc in SAME_TYPES:
        return SAME_TYPES[ufunc](*inputs)
    if any(defers_to(type(x), "__array_ufunc__") for x in (*inputs, *options.get("out", ()))):
        return NotImplemented
    return call_method(ufunc, method, inputs, options)
