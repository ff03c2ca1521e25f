"""A backend for `scipy.fft`: `with scipy.fft.set_backend(galileo.scipy_fft): ...`

NumPy arrays go to the current device and come back; a CPU device works on them where they are.
Galileo arrays stay on their device. SciPy itself runs what Galileo lacks, such as the Hankel
transforms and long doubles, also after `set_global_backend`, unless `only=True` forbids that.
"""

import functools
import importlib
import math
import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core.array import Array
from ._exchange.dlpack import CPU, from_dlpack
from ._functions.creation import asarray
from ._numbers import MAX_DIMS
from ._runtime import context_of
from .fft import _cosine
from .fft._transforms import Kind, kind_number, transform

__all__ = ["__ua_domain__", "__ua_function__"]

__ua_domain__ = "numpy.scipy.fft"

# The complex transform that each kind runs along all its axes but the last.
_ALONG_OTHER_AXES: dict[Kind, Kind] = {
    "fft": "fft",
    "ifft": "ifft",
    "rfft": "fft",
    "irfft": "ifft",
    "hfft": "fft",
    "ihfft": "ifft",
}
_TAKES_REALS, _GIVES_REALS = ("rfft", "ihfft"), ("irfft", "hfft")


class _Call(NamedTuple):
    """A transform whose lengths and axes are explicit."""

    kind: Kind
    lengths: list[int]
    axes: list[int]
    norm: Any

    def on_device(self, x: Array) -> Array:
        return transform(kind_number(self.kind), x, self.lengths, self.axes, self.norm, None)


class _CosineCall(NamedTuple):
    name: str
    type: int
    lengths: list[int]
    axes: list[int]
    norm: Any
    orthogonalize: bool | None

    def on_device(self, x: Array) -> Array:
        name, kind, lengths, axes, norm, orthogonalize = self
        if orthogonalize is None or bool(orthogonalize) == (norm == "ortho"):
            return _cosine.transform(name, x, kind, lengths, axes, norm, None)
        # Galileo weights the ends under "ortho" alone, so this takes another scaling and undoes it.
        unscaled = "forward" if name.startswith("i") else "backward"
        powers = {"forward": -1.0, "backward": -1.0, "ortho": -0.5} | {unscaled: 0.0}
        taken: Any = "ortho" if orthogonalize else unscaled
        power = powers[norm or "backward"] - powers[taken]
        extra = 0 if kind != 1 else -1 if name.endswith("dct") else 1
        result = _cosine.transform(name, x, kind, lengths, axes, taken, None)
        return result * float(math.prod(2 * (n + extra) for n in lengths) ** power)


def _to_device(host: NDArray[Any]) -> Array:
    has_whole_strides = not any(stride % host.itemsize for stride in host.strides)
    is_shared = context_of().device.kind == "cpu" and has_whole_strides
    return from_dlpack(host) if is_shared else asarray(host)


def _to_host(x: Array) -> NDArray[Any]:
    if x.__dlpack_device__()[0] != CPU:
        return np.asarray(x)
    return np.require(np.from_dlpack(x), requirements="W")


def _axis_by_axis(call: _Call | _CosineCall, host: NDArray[Any]) -> NDArray[Any]:
    """For more dimensions than an array may have. Each step sees the data as three."""
    steps = [
        (axis, call._replace(lengths=[length], axes=[1]))
        for length, axis in zip(call.lengths, call.axes, strict=True)
    ]
    if isinstance(call, _Call):
        other = _ALONG_OTHER_AXES[call.kind]
        steps[:-1] = [
            (axis, _Call(other, step.lengths, [1], call.norm)) for axis, step in steps[:-1]
        ]
        steps = steps[::-1] if call.kind in _TAKES_REALS else steps
    x, shape = _to_device(host.ravel()), list(host.shape)
    for axis, step in steps:
        x = x.reshape(math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :]))
        x = step.on_device(x)
        shape[axis] = x.shape[1]
    return _to_host(x).reshape(shape)


def _run(call: _Call | _CosineCall, x: Array | NDArray[Any]) -> Any:
    if isinstance(x, Array):
        return call.on_device(x)
    # SciPy computes half precision in single, and integers in double.
    is_single = x.dtype.char in "efF"
    is_double = x.dtype.char in "dD" or x.dtype.kind in "biu"
    if not (is_single or (is_double and context_of().device.has_fp64)):
        return NotImplemented
    host = np.require(x, np.result_type(x, np.float32 if is_single else np.float64), "A")
    try:
        if host.ndim > MAX_DIMS:
            return _axis_by_axis(call, host)
        return _to_host(call.on_device(_to_device(host)))
    except NotImplementedError:
        # A length is past Galileo's limit.
        return NotImplemented


def _as_array(x: Any) -> Array | NDArray[Any]:
    return x if isinstance(x, Array) else np.asarray(x)


def _check_kind(kind: Kind, x: Array | NDArray[Any]) -> None:
    if kind in _TAKES_REALS and x.dtype.kind == "c":
        raise TypeError(f"{kind} takes real numbers, not {x.dtype}")


def _along_one_axis(
    kind: Kind,
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: Any = None,
) -> Any:
    if plan is not None:
        return NotImplemented
    _check_kind(kind, x := _as_array(x))
    if n is not None and n < (0 if kind in _GIVES_REALS else 1):
        raise ValueError(f"the length of an fft is {n}, and must be at least 1")
    if not -x.ndim <= operator.index(axis) < x.ndim:
        raise np.exceptions.AxisError(axis, x.ndim)
    if n is None:
        length = 2 * max(x.shape[axis] - 1, 0) if kind in _GIVES_REALS else x.shape[axis]
    else:
        # Where SciPy is asked for 0 real samples, it gives 1.
        length = max(operator.index(n), 1)
    return _run(_Call(kind, [length], [axis % x.ndim], norm), x)


def _integers(name: str, given: Any) -> list[int]:
    try:
        return list(map(operator.index, given if isinstance(given, Iterable) else [given]))
    except TypeError:
        raise ValueError(f"{name} is {given!r}, and must be one integer or several") from None


def _lengths_and_axes(shape: tuple[int, ...], s: Any, axes: Any) -> tuple[list[int], list[int]]:
    ndim, lengths = len(shape), None if s is None else _integers("s", s)
    rank = ndim if lengths is None else len(lengths)
    named = list(range(-rank, 0)) if axes is None else _integers("axes", axes)
    if not all(-ndim <= axis < ndim for axis in named):
        raise ValueError(f"the axes {named} do not all lie in {ndim} dimensions")
    if len({axis % ndim for axis in named}) < len(named):
        raise ValueError(f"the axes {named} name one twice")
    if lengths is None or not named:
        lengths = [-1] * len(named)
    if len(lengths) != len(named):
        raise ValueError(f"an fft over {len(named)} axes has {len(lengths)} lengths")
    lengths = [shape[axis] if n == -1 else n for n, axis in zip(lengths, named, strict=True)]
    if min(lengths, default=1) < 1:
        raise ValueError(f"the lengths of an fft are {lengths}, and must be at least 1")
    return lengths, [axis % ndim for axis in named]


def _along_axes(kind: Kind, usual: tuple[int, int] | None) -> Callable[..., Any]:
    def call(
        x: Any,
        s: Any = None,
        axes: Any = usual,
        norm: Any = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        *,
        plan: Any = None,
    ) -> Any:
        if plan is not None:
            return NotImplemented
        _check_kind(kind, x := _as_array(x))
        lengths, named = _lengths_and_axes(x.shape, s, axes)
        if not named and kind not in ("fft", "ifft"):
            raise ValueError("a real fft needs at least one axis")
        if not named and not isinstance(x, Array):
            # As in SciPy, a transform along no axis is the input itself.
            return x
        if s is None and kind in _GIVES_REALS:
            # SciPy makes one sample of one bin, where NumPy refuses.
            lengths[-1] = max(2 * (lengths[-1] - 1), 1)
        return _run(_Call(kind, lengths, named, norm), x)

    return call


def _cosine_along_axes(
    name: str,
    x: Any,
    type: int = 2,
    s: Any = None,
    axes: Any = None,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    orthogonalize: bool | None = None,
) -> Any:
    lengths, named = _lengths_and_axes((x := _as_array(x)).shape, s, axes)
    if not named and not isinstance(x, Array):
        return x
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"norm is {norm!r}, and must be backward, ortho or forward")
    return _run(_CosineCall(name, type, lengths, named, norm, orthogonalize), x)


def _cosine_along_one_axis(
    name: str, x: Any, type: int = 2, n: Any = None, axis: int = -1, *others: Any, **options: Any
) -> Any:
    if n is not None and n < 1:
        raise ValueError(f"the length of a {name} is {n}, and must be at least 1")
    if not -(x := _as_array(x)).ndim <= operator.index(axis) < x.ndim:
        raise np.exceptions.AxisError(axis, x.ndim)
    return _cosine_along_axes(name, x, type, n, axis, *others, **options)


_COSINES = "dct", "dst", "idct", "idst"
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{kind: functools.partial(_along_one_axis, kind) for kind in _ALONG_OTHER_AXES},
    **{f"{kind}2": _along_axes(kind, (-2, -1)) for kind in _ALONG_OTHER_AXES},
    **{f"{kind}n": _along_axes(kind, None) for kind in _ALONG_OTHER_AXES},
    **{name: functools.partial(_cosine_along_one_axis, name) for name in _COSINES},
    **{f"{name}n": functools.partial(_cosine_along_axes, name) for name in _COSINES},
}


def _keep_scipy_as_last_backend() -> None:
    """`set_global_backend` replaces SciPy's own, and then nothing answers what this one declines.

    Registering it regardless would put it ahead of the backends that the user registers later.
    """
    fft = importlib.import_module("scipy.fft")
    try:
        with fft.skip_backend(sys.modules[__name__]):
            fft.dct([0.0])
    except NotImplementedError:
        fft.register_backend("scipy")


def __ua_function__(method: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    function = _FUNCTIONS.get(method.__name__)
    result = NotImplemented if function is None else function(*arguments, **options)
    if result is NotImplemented:
        _keep_scipy_as_last_backend()
    return result
