"""NumPy's reductions, and its running ones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import as_array
from .._dtype import as_dtype
from .._functions import reductions
from .._functions.creation import astype
from .._functions.types import result_type
from .._functions.views import reshape
from .registry import implements, lacking


def _accumulator(a: Array, dtype: Any, out: Any) -> Any:
    """Without a `dtype`, NumPy accumulates in a type that holds both the input and `out`."""
    if dtype is None and isinstance(out, Array) and out.dtype.kind in "bfc":
        return result_type(a, out)
    return dtype


def _total(function: Callable[..., Array]) -> Callable[..., Array]:
    def total(
        a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False
    ) -> Array:
        a = as_array(a, out)
        is_fixed = function is reductions.mean and a.dtype.kind not in "fc"
        dtype = dtype if is_fixed else _accumulator(a, dtype, out)
        return function(a, axis=axis, dtype=dtype, out=out, keepdims=keepdims)

    return total


def _extreme(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda a, axis=None, out=None, keepdims=False: function(
        a, axis=axis, out=out, keepdims=keepdims
    )


def _spread(name: str) -> Callable[..., Array]:
    def spread(
        a: Any,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        correction: float | None = None,
    ) -> Array:
        if ddof and correction is not None:
            raise ValueError("ddof and correction are the same thing, so give only one")
        a, dtype = as_array(a, out), None if dtype is None else as_dtype(dtype)
        if dtype is not None and dtype.kind not in ("c" if a.dtype.kind == "c" else "fc"):
            raise lacking(f"numpy.{name} of {a.dtype} with dtype={dtype}")
        # The distances from the mean are at least as precise as the input.
        widest = dtype or (out.dtype if isinstance(out, Array) else None)
        wide = result_type(a, widest) if widest and a.dtype.kind in "fc" else None
        arguments = name, a, axis, keepdims, out if dtype is None else None, wide
        result = reductions.reduce(*arguments, correction=correction or ddof)
        if dtype is None:
            return result
        result = astype(result, dtype, copy=False)
        return result if out is None else _ops.positive(result, out=out)

    return spread


def _running(function: Callable[..., Array], flattens: bool) -> Callable[..., Array]:
    def running(
        a: Any, axis: Any = None, dtype: Any = None, out: Any = None, include_initial: bool = False
    ) -> Array:
        a = as_array(a, out)
        a = reshape(a, -1) if not a.ndim or (flattens and axis is None) else a
        dtype = _accumulator(a, dtype, out)
        return function(a, axis=axis, dtype=dtype, out=out, include_initial=include_initial)

    return running


for _name in ("sum", "prod", "mean"):
    implements(getattr(np, _name))(_total(getattr(reductions, _name)))
for _name in ("min", "max", "argmin", "argmax", "all", "any", "count_nonzero"):
    implements(getattr(np, _name))(_extreme(getattr(reductions, _name)))
implements(np.amin)(_extreme(reductions.min))
implements(np.amax)(_extreme(reductions.max))
implements(np.var)(_spread("var"))
implements(np.std)(_spread("std"))
implements(np.cumsum)(_running(reductions.cumulative_sum, True))
implements(np.cumprod)(_running(reductions.cumulative_prod, True))
implements(np.cumulative_sum)(_running(reductions.cumulative_sum, False))
implements(np.cumulative_prod)(_running(reductions.cumulative_prod, False))
