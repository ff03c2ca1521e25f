"""NumPy's and SciPy's ufuncs, with NumPy's own choice of the types that a call computes in."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _dtypes, _ops
from .._core.array import Array, require_array
from .._core.operands import as_array, is_weak
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._functions.contractions import matmul, vecdot
from .._functions.creation import astype, empty_like
from .._functions.views import broadcast_to
from .creation import copyto
from .registry import UFUNCS, call, check_cast, check_order, lacking

_RENAMED = {
    **{f"arc{name}": f"a{name}" for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")},
    "absolute": "abs",
    "conjugate": "conj",
    "expit": "sigmoid",
    "gammaln": "lgamma",
    "invert": "bitwise_invert",
    "left_shift": "bitwise_left_shift",
    "power": "pow",
    "right_shift": "bitwise_right_shift",
}
_BY_NAME: dict[str, Callable[..., Array]] = {
    **{name: getattr(_ops, name) for name in _ops.__all__},
    "matmul": matmul,
    "vecdot": vecdot,
}


def _ours(ufunc: np.ufunc) -> Callable[..., Array] | None:
    """Anyone's ufunc may have a name such as "square", so only these two libraries' are taken."""
    name, homes = ufunc.__name__, (np, sys.modules.get("scipy.special._ufuncs"))
    is_known = any(getattr(home, name, None) is ufunc for home in homes)
    return UFUNCS.get(ufunc) or (_BY_NAME.get(_RENAMED.get(name, name)) if is_known else None)


# Those that are one op, which chooses its types as they do.
SAME_TYPES = {
    ufunc: function
    for ufunc in vars(np).values()
    if isinstance(ufunc, np.ufunc) and ufunc not in UFUNCS and (function := _ours(ufunc))
}
_KINDS = "buifc"


def _kind(x: Any) -> Any:
    """What NumPy chooses a loop by."""
    if isinstance(x, Array):
        return x.dtype.to_numpy()
    kind = next(kind for kind in (bool, int, float, complex) if isinstance(x, kind))
    return np.dtype(bool) if kind is bool else kind


def _in_type(x: Any, dtype: DType) -> Any:
    if isinstance(x, Array):
        return astype(x, dtype, copy=False)
    is_higher = _KINDS.index(np.dtype(_kind(x)).kind) > max(_KINDS.index(dtype.kind), 2)
    is_higher |= dtype.kind == "b" and not isinstance(x, bool)
    if isinstance(x, complex) and dtype.kind not in "cb":
        raise TypeError(f"a complex number is not a value of {dtype}")
    return np.asarray(x).astype(dtype.to_numpy()) if is_higher else x


def _usual_loop(ufunc: np.ufunc, kinds: tuple[Any, ...]) -> Any:
    try:
        return ufunc.resolve_dtypes((*kinds[: ufunc.nin], *[None] * ufunc.nout))
    except TypeError:
        return None


def _for_loop(
    ufunc: np.ufunc, inputs: Sequence[Any], out: Array | None, dtype: Any, signature: Any, rule: Any
) -> list[Any]:
    """The inputs in the types of the loop that NumPy would choose."""
    operands = [x if is_weak(x) else as_array(x, *inputs, out) for x in inputs]
    wanted = None if dtype is None else as_dtype(dtype)
    if wanted is not None:
        signature = (*[None] * ufunc.nin, *[wanted.to_numpy()] * ufunc.nout)
    kinds = (*map(_kind, operands), *[None if out is None else out.dtype.to_numpy()] * ufunc.nout)
    if rule == "equiv":
        # Under this rule Python's numbers have their default types. NumPy 2.4 crashes on others.
        kinds = tuple(np.dtype(kind) if isinstance(kind, type) else kind for kind in kinds)
    given = {} if signature is None else {"signature": signature}
    loop = ufunc.resolve_dtypes(kinds, casting=rule, **given)
    has_twins = all(x.dtype._widened is x.dtype for x in operands if isinstance(x, Array))
    has_twins = signature is None or (has_twins and (wanted is None or wanted._widened is wanted))
    if all(map(is_weak, operands)):
        operands[0] = as_array(operands[0], out)
    elif (
        ufunc in SAME_TYPES
        and has_twins
        and (signature is None or loop == _usual_loop(ufunc, kinds))
    ):
        return operands
    arrays = [x for x in operands if isinstance(x, Array)]
    # NumPy has seen the types that it lacks as wider ones, and knows nothing of the device.
    narrow = wanted or (arrays[0].dtype if signature is None else _dtypes.bool)
    own = {narrow._widened: narrow}
    own |= {_dtypes.float64: arrays[0].device.default_float} if signature is None else {}
    types = [own.get(as_dtype(each), as_dtype(each)) for each in loop[: ufunc.nin]]
    return list(map(_in_type, operands, types))


def _elementwise(
    ufunc: np.ufunc,
    function: Callable[..., Array],
    inputs: Sequence[Any],
    /,
    out: Array | None = None,
    dtype: Any = None,
    signature: Any = None,
    casting: Any = "same_kind",
    order: Any = None,
    subok: bool = True,
    axis: Any = None,
) -> Array:
    check_order(order)
    out = None if out is None else require_array("out", out)
    if dtype is not None and signature is not None:
        raise TypeError("a signature names the result's type too, so give only it or dtype")
    is_usual = dtype is None and signature is None and casting == "same_kind"
    if not is_usual or ufunc not in SAME_TYPES:
        inputs = _for_loop(ufunc, inputs, out, dtype, signature, casting)
    options = {} if axis is None else {"axis": axis}
    if out is None:
        return function(*inputs, **options)
    if ufunc.signature is None and not recording.get():
        inputs = _as_large_as(out, list(inputs))
    if casting != "unsafe":
        return function(*inputs, out=out, **options)
    result = function(*inputs, **options)
    if result.shape != out.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    out[...] = result
    return out


def _as_large_as(out: Array, inputs: list[Any]) -> list[Any]:
    """NumPy broadcasts the inputs to the shape of `out`."""
    place = next((i for i, x in enumerate(inputs) if not is_weak(x)), 0)
    x = as_array(inputs[place], out)
    inputs[place] = x if x.shape == out.shape else broadcast_to(x, out.shape)
    return inputs


def _spread(result: Array, shape: tuple[int, ...]) -> Array:
    """A mask or another output may make a result larger than the inputs do."""
    shape = np.broadcast_shapes(result.shape, shape)
    return result if shape == result.shape else broadcast_to(result, shape).copy()


def _masked(compute: Callable[..., Array], inputs: Sequence[Any], out: Any, where: Any) -> Array:
    """Every element is computed. Those that the mask leaves out keep what `out` holds."""
    mask = as_array(where, *inputs, out)
    check_cast(mask.dtype, _dtypes.bool, "safe" if hasattr(where, "dtype") else "unsafe")
    if out is None:
        return _spread(compute(None), mask.shape)
    result = compute(empty_like(require_array("out", out)))
    copyto(out, result, where=astype(mask, _dtypes.bool, copy=False))
    return require_array("out", out)


def _several(compute: Callable[..., Any], outs: Sequence[Any], where: Any, rule: Any) -> Any:
    """A ufunc with two results makes new arrays, which are then copied to the outputs."""
    pairs = list(zip(compute(None), outs, strict=True))
    given = [(result, require_array("out", out)) for result, out in pairs if out is not None]
    shape = np.broadcast_shapes(np.shape(where), *[x.shape for pair in given for x in pair])
    for result, out in given:
        check_cast(result.dtype, out.dtype, rule)
        if out.shape != shape:
            raise ValueError(f"out has shape {out.shape}, but the result has shape {shape}")
    for result, out in given:
        copyto(out, result, rule, where)
    return tuple(_spread(result, shape) if out is None else out for result, out in pairs)


def call_elementwise(
    ufunc: np.ufunc, inputs: Sequence[Any], outs: Sequence[Any], options: dict[str, Any]
) -> Any:
    """`ufunc(*inputs, out=outs, **options)`, where `outs` may be empty."""
    shown, where = f"numpy.{ufunc.__name__}", options.pop("where", True)
    if (function := _ours(ufunc)) is None or (ufunc.signature and where is not True):
        raise lacking(shown if function is None else f"{shown} with a mask")
    if outs and len(outs) != ufunc.nout:
        raise ValueError(f"{shown} has {ufunc.nout} outputs, not {len(outs)}")

    def compute(out: Array | None) -> Any:
        return call(shown, _elementwise, (ufunc, function, inputs, out), options)

    outs = outs or [None] * ufunc.nout
    if ufunc.nout > 1:
        return _several(compute, outs, where, options.get("casting", "same_kind"))
    return compute(outs[0]) if where is True else _masked(compute, inputs, outs[0], where)


def call_plainly(ufunc: np.ufunc, inputs: Sequence[Any], out: Array | None) -> Array:
    result: Array = call_elementwise(ufunc, inputs, [out], {})
    return result
