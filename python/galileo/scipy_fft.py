"""A backend for `scipy.fft`: `with scipy.fft.set_backend(galileo.scipy_fft): ...`

NumPy arrays go to the current device and come back; a CPU device works on them where they are.
Galileo arrays stay on their device. SciPy itself runs what Galileo lacks, such as the cosine
transforms and long doubles.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ._array import Array
from ._creation import asarray
from ._dlpack import CPU, from_dlpack
from ._dtype import BY_NAME
from ._runtime import context_of
from .fft._transforms import kind_number, transform

__all__ = ["__ua_domain__", "__ua_function__"]

__ua_domain__ = "numpy.scipy.fft"


def _run(kind: Any, x: Any, s: Any, axes: Any, norm: Any, plan: Any) -> Any:
    if plan is not None:
        return NotImplemented
    if isinstance(x, Array):
        return transform(kind_number(kind), x, s, axes, norm, None)
    host, context = np.asarray(x), context_of()
    is_single = host.dtype.name in ("float16", "float32", "complex64")
    if host.dtype.name not in BY_NAME or not (is_single or context.device.has_fp64):
        return NotImplemented
    # SciPy computes half precision in single, and integers in double.
    wanted = np.result_type(host, np.float32 if is_single else np.float64)
    host = np.require(host, wanted, "A")
    is_shared = context.device.kind == "cpu" and not any(s % host.itemsize for s in host.strides)
    given = from_dlpack(host) if is_shared else asarray(host)
    result = transform(kind_number(kind), given, s, axes, norm, None)
    if result.__dlpack_device__()[0] != CPU:
        return np.asarray(result)
    return np.require(np.from_dlpack(result), requirements="W")


def _along_one_axis(
    kind: str,
    x: Any,
    n: int | None = None,
    axis: int = -1,
    norm: Any = None,
    overwrite_x: bool = False,
    workers: int | None = None,
    *,
    plan: Any = None,
) -> Any:
    if n is not None and n < 1:
        raise ValueError(f"the length of an fft is {n}, and must be at least 1")
    return _run(kind, x, None if n is None else (n,), (axis,), norm, plan)


def _along_axes(kind: str, usual: tuple[int, int] | None) -> Callable[..., Any]:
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
        return _run(kind, x, s, axes, norm, plan)

    return call


_KINDS = ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{kind: functools.partial(_along_one_axis, kind) for kind in _KINDS},
    **{f"{kind}2": _along_axes(kind, (-2, -1)) for kind in _KINDS},
    **{f"{kind}n": _along_axes(kind, None) for kind in _KINDS},
}


def __ua_function__(method: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    function = _FUNCTIONS.get(method.__name__)
    return NotImplemented if function is None else function(*arguments, **options)
