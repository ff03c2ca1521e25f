"""NumPy's dispatch protocols: its ufuncs and functions as calls of ours, with its signatures."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

import galileo as g

from ._array import Array
from ._dtype import as_dtype
from ._fusion import fuse
from ._numbers import BINARY, UNARY
from ._recording import NumberStandIn

_RENAMED_UFUNCS = {
    **{f"arc{name}": f"a{name}" for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")},
    "absolute": "abs",
    "conjugate": "conj",
    "expit": "sigmoid",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
    "rint": "round",
}

_ELEMENTWISE = {*UNARY, *BINARY}
_CALLABLE = {*_ELEMENTWISE, "matmul", "vecdot"}
# Operands that have no protocol of their own to defer to.
_PLAIN = {Array, float, int}

# The function for a method of a ufunc, where there is one.
_FOLDS = {
    ("add", "reduce"): "sum",
    ("multiply", "reduce"): "prod",
    ("minimum", "reduce"): "min",
    ("maximum", "reduce"): "max",
    ("logical_and", "reduce"): "all",
    ("logical_or", "reduce"): "any",
    ("add", "accumulate"): "cumulative_sum",
    ("multiply", "accumulate"): "cumulative_prod",
}


def _lacking(call: str) -> TypeError:
    return TypeError(
        f"Galileo has no {call}. To run NumPy's on the host, copy the array back first with "
        "numpy.asarray(x)"
    )


def _call(name: str, function: Callable[..., Any], arguments: Any, options: dict[str, Any]) -> Any:
    try:
        return function(*arguments, **options)
    except TypeError:
        try:
            inspect.signature(function).bind(*arguments, **options)
        except TypeError as mismatch:
            raise _lacking(f"{name} with these arguments ({mismatch})") from None
        raise


def _defers_to(kind: type, protocol: str) -> bool:
    return hasattr(kind, protocol) and not issubclass(kind, Array | np.ndarray | NumberStandIn)


def call_ufunc(ufunc: np.ufunc, method: str, inputs: Any, options: dict[str, Any]) -> Any:
    name = _RENAMED_UFUNCS.get(ufunc.__name__, ufunc.__name__)
    is_plain = method == "__call__" and not options and _PLAIN.issuperset(map(type, inputs))
    if is_plain and name in _ELEMENTWISE:
        return getattr(g, name)(*inputs)
    outputs = options.pop("out", ())
    if any(_defers_to(type(x), "__array_ufunc__") for x in (*inputs, *outputs)):
        return NotImplemented
    shown = f"numpy.{ufunc.__name__}" + ("" if method == "__call__" else f".{method}")
    options = {key: value for key, value in options.items() if value is not None or key == "axis"}
    options |= {"out": outputs[0]} if outputs else {}
    if (name, method) in _FOLDS:
        name, options = _FOLDS[name, method], {"axis": 0, **options}
    elif method != "__call__" or name not in _CALLABLE:
        raise _lacking(shown)
    elif "dtype" in options:
        dtype = options.pop("dtype")
        inputs = [x.astype(dtype, copy=False) if isinstance(x, Array) else x for x in inputs]
    return _call(shown, getattr(g, name), inputs, options)


def call_function(function: Any, types: Any, arguments: Any, options: dict[str, Any]) -> Any:
    if any(_defers_to(kind, "__array_function__") for kind in types):
        return NotImplemented
    name = f"{function.__module__}.{function.__name__}"
    if function not in _functions():
        raise _lacking(name)
    return _call(name, _functions()[function], arguments, options)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _total(function: Any) -> Callable[..., Any]:
    return lambda a, axis=None, dtype=None, out=None, keepdims=False: function(
        a, axis=axis, dtype=dtype, out=out, keepdims=keepdims
    )


def _extreme(function: Any) -> Callable[..., Any]:
    return lambda a, axis=None, out=None, keepdims=False: function(
        a, axis=axis, out=out, keepdims=keepdims
    )


def _spread(function: Any) -> Callable[..., Any]:
    return lambda a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, correction=0: (
        function(
            a if dtype is None else a.astype(dtype, copy=False),
            axis=axis,
            out=out,
            correction=ddof or correction,
            keepdims=keepdims,
        )
    )


def _running(function: Any) -> Callable[..., Any]:
    return lambda a, axis=None, dtype=None, out=None: function(
        a.reshape(-1) if axis is None else a, axis=axis, dtype=dtype, out=out
    )


def _full_like(a: Array, fill_value: Any, dtype: Any = None, *, shape: Any = None, **_: Any) -> Any:
    like = _empty_like(a, dtype, shape=shape)
    like[...] = fill_value
    return like


def _empty_like(
    a: Array, dtype: Any = None, order: Any = None, subok: Any = None, shape: Any = None
) -> Any:
    dtype = a.dtype if dtype is None else as_dtype(dtype)
    if shape is None:
        return g.empty_like(a, dtype=dtype)
    return g.empty(shape, dtype=dtype, device=a.device)


def _dot(a: Any, b: Any, out: Array | None = None) -> Array:
    if not np.ndim(a) or not np.ndim(b):
        return g.multiply(a, b, out=out)
    return g.tensordot(a, b, axes=(-1, max(b.ndim - 2, 0)), out=out)


def _norm(x: Array, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Array:
    axes = tuple(range(x.ndim)) if axis is None else tuple(np.atleast_1d(axis))
    if ord is None or len(axes) == 1:
        return g.vector_norm(x, axis=axes, keepdims=keepdims, ord=2 if ord is None else ord)
    norms = g.linalg.matrix_norm(g.moveaxis(x, axes, (-2, -1)), ord=ord)
    return g.expand_dims(norms, axes) if keepdims else norms


@fuse
def _isclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Any:
    is_finite = g.isfinite(b) if isinstance(b, Array) else abs(b) < np.inf
    is_close = (abs(a * 1.0 - b) <= atol + rtol * abs(b)) & is_finite | (a == b)
    return is_close | ((a != a) & (b != b)) if equal_nan else is_close


def _transforms() -> dict[Any, Callable[..., Any]]:
    def along_one(function: Any) -> Callable[..., Any]:
        return lambda a, n=None, axis=-1, norm=None, out=None: function(
            a, n=n, axis=axis, norm=norm, out=out
        )

    def along_many(function: Any, usual: Any) -> Callable[..., Any]:
        return lambda a, s=None, axes=usual, norm=None, out=None: function(
            a, s=s, axes=axes, norm=norm, out=out
        )

    kinds, table = ("fft", "ifft", "rfft", "irfft"), {}
    for name in (*kinds, "hfft", "ihfft"):
        table[getattr(np.fft, name)] = along_one(getattr(g.fft, name))
    for suffix, usual in (("2", (-2, -1)), ("n", None)):
        for name in (kind + suffix for kind in kinds):
            table[getattr(np.fft, name)] = along_many(getattr(g.fft, name), usual)
    return table


@functools.cache
def _functions() -> dict[Any, Callable[..., Any]]:
    def each(adapter: Callable[[Any], Any], names: str) -> dict[Any, Any]:
        return {getattr(np, name): adapter(getattr(g, name)) for name in names.split()}

    as_they_are = (
        "angle astype broadcast_arrays broadcast_to can_cast cumulative_prod cumulative_sum "
        "expand_dims imag matrix_transpose meshgrid moveaxis real result_type unstack where"
    )
    linalg = [name for name in g.linalg.__all__ if hasattr(np.linalg, name)]
    return {
        **each(lambda function: function, as_they_are),
        **{getattr(np.linalg, name): getattr(g.linalg, name) for name in linalg},
        **each(_total, "sum prod mean"),
        **each(_extreme, "min max argmin argmax all any"),
        **each(_spread, "var std"),
        **each(lambda function: lambda m, k=0: function(m, k=k), "tril triu"),
        **_transforms(),
        np.amin: _extreme(g.min),
        np.amax: _extreme(g.max),
        np.cumsum: _running(g.cumulative_sum),
        np.cumprod: _running(g.cumulative_prod),
        np.count_nonzero: _extreme(g.count_nonzero),
        np.shape: lambda a: a.shape,
        np.ndim: lambda a: a.ndim,
        np.size: lambda a, axis=None: a.size if axis is None else a.shape[axis],
        np.iscomplexobj: lambda x: x.dtype.kind == "c",
        np.isrealobj: lambda x: x.dtype.kind != "c",
        np.copy: lambda a, order=None: a.copy(),
        np.copyto: lambda dst, src: dst.__setitem__(..., src),
        np.empty_like: _empty_like,
        np.full_like: _full_like,
        np.zeros_like: lambda a, dtype=None, **rest: _full_like(a, False, dtype, **rest),
        np.ones_like: lambda a, dtype=None, **rest: _full_like(a, True, dtype, **rest),
        np.reshape: lambda a, shape, *, copy=None: g.reshape(a, shape, copy=copy),
        np.ravel: lambda a: a.reshape(-1),
        np.transpose: lambda a, axes=None: g.permute_dims(
            a, tuple(reversed(range(a.ndim)) if axes is None else axes)
        ),
        np.swapaxes: lambda a, axis1, axis2: (
            a if (axis1 - axis2) % a.ndim == 0 else g.moveaxis(a, (axis1, axis2), (axis2, axis1))
        ),
        np.squeeze: lambda a, axis=None: g.squeeze(
            a, tuple(d for d, size in enumerate(a.shape) if size == 1) if axis is None else axis
        ),
        np.flip: lambda m, axis=None: g.flip(m, axis=axis),
        np.roll: lambda a, shift, axis=None: g.roll(a, shift, axis=axis),
        np.repeat: lambda a, repeats, axis=None: g.repeat(a, repeats, axis=axis),
        np.tile: lambda A, reps: g.tile(A, tuple(np.atleast_1d(reps))),
        np.concatenate: lambda arrays, axis=0, out=None: g.concat(arrays, axis=axis, out=out),
        np.stack: lambda arrays, axis=0, out=None: g.stack(arrays, axis=axis, out=out),
        np.pad: lambda array, *rest, **options: g.pad(array, *rest, **options),
        np.take: lambda a, indices, axis=None, out=None: g.take(
            a.reshape(-1) if axis is None else a,
            g.asarray(indices, device=a.device),
            axis=axis,
            out=out,
        ),
        np.take_along_axis: lambda arr, indices, axis=-1: g.take_along_axis(
            arr, indices, axis=axis
        ),
        np.clip: lambda a, a_min=None, a_max=None, out=None, *, min=None, max=None: g.clip(
            a, out=out, **(_given(min=a_min, max=a_max) | _given(min=min, max=max))
        ),
        np.round: lambda a: g.round(a),
        np.diff: lambda a, n=1, axis=-1, prepend=None, append=None: g.diff(
            a, n=n, axis=axis, prepend=prepend, append=append
        ),
        np.searchsorted: lambda a, v, side="left", sorter=None: g.searchsorted(
            a, g.asarray(v, device=a.device), side=side, sorter=sorter
        ),
        np.diagonal: lambda a, offset=0, axis1=0, axis2=1: g.linalg.diagonal(
            g.moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset
        ),
        np.trace: lambda a, offset=0, axis1=0, axis2=1, dtype=None: g.linalg.trace(
            g.moveaxis(a, (axis1, axis2), (-2, -1)), offset=offset, dtype=dtype
        ),
        np.dot: _dot,
        np.vdot: lambda a, b: g.vecdot(a.reshape(-1), b.reshape(-1)),
        np.outer: lambda a, b: g.linalg.outer(a.reshape(-1), b.reshape(-1)),
        np.tensordot: lambda a, b, axes=2: g.tensordot(a, b, axes=axes),
        np.linalg.norm: _norm,
        np.isclose: _isclose,
        np.allclose: lambda *arguments, **options: bool(g.all(_isclose(*arguments, **options))),
        np.array_equal: lambda a1, a2: np.shape(a1) == np.shape(a2) and bool(g.all(a1 == a2)),
        np.fft.fftshift: lambda x, axes=None: g.fft.fftshift(x, axes=axes),
        np.fft.ifftshift: lambda x, axes=None: g.fft.ifftshift(x, axes=axes),
    }
