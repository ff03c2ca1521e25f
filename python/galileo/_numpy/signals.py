"""NumPy's filters of vectors and its window functions."""

import operator
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays, as_scalar
from .._functions.creation import made
from .._functions.views import reshape
from .._native import constant, int64, lib
from .._runtime import DeviceLike, context_of
from .registry import implements

__all__ = [
    "bartlett",
    "blackman",
    "convolve",
    "correlate",
    "hamming",
    "hanning",
    "i0",
    "kaiser",
    "unwrap",
]

_MODES = ("full", "same", "valid")
_WINDOWS = ("hanning", "hamming", "blackman", "bartlett", "kaiser")


def _filter(function: Any, a: Array, v: Array, mode: Any) -> Array:
    # NumPy also numbers the modes, from "valid" on.
    number = 2 - mode if mode in (0, 1, 2) else constant("mode", mode, _MODES)
    return run(function, None, a, None, a._handle, v._handle, number, None)


@implements(np.convolve)
def convolve(a: Operand, v: Operand, mode: str = "full") -> Array:
    """The convolution of two vectors, in their promoted type. `fft.convolve` takes images too."""
    a, v = (x if x.ndim else reshape(x, 1) for x in as_arrays(a, v))
    return _filter(lib.galileo_convolve1d, a, v, mode)


@implements(np.correlate)
def correlate(a: Operand, v: Operand, mode: str = "valid") -> Array:
    """`convolve` with `v` reversed and conjugated."""
    a, v = as_arrays(a, v)
    return _filter(lib.galileo_correlate1d, a, v, mode)


@implements(np.unwrap)
def unwrap(
    p: Operand, discont: float | None = None, axis: int = -1, *, period: float = 2 * np.pi
) -> Array:
    """`p` with multiples of `period` added, so that no step along `axis` exceeds half of it.

    Steps under `discont` stay as they are.
    """
    p = as_array(p)
    arguments = p._handle, as_scalar(period), float(discont or 0), int64(axis), None
    return run(lib.galileo_unwrap, None, p, None, *arguments)


@implements(np.i0)
def i0(x: Operand) -> Array:
    """The modified Bessel function of the first kind and order 0."""
    x = as_array(x)
    return run(lib.galileo_i0, None, x, None, x._handle, None)


def _window(name: str, length: Any, beta: float, dtype: Any, device: DeviceLike) -> Array:
    length = int(length) if isinstance(length, float) and length % 1 == 0 else length
    context = context_of(device)
    arguments = 1 + _WINDOWS.index(name), int64(max(operator.index(length), 0)), float(beta)
    dtype = context.default_float if dtype is None else dtype
    return made(lib.galileo_window_function, dtype, context, *arguments)


@implements(np.hanning)
def hanning(M: int, *, dtype: Any = None, device: DeviceLike = None) -> Array:
    """`M` points of a raised cosine that ends at 0."""
    return _window("hanning", M, 0, dtype, device)


@implements(np.hamming)
def hamming(M: int, *, dtype: Any = None, device: DeviceLike = None) -> Array:
    """`M` points of a raised cosine that ends at 0.08."""
    return _window("hamming", M, 0, dtype, device)


@implements(np.blackman)
def blackman(M: int, *, dtype: Any = None, device: DeviceLike = None) -> Array:
    """`M` points of Blackman's sum of two cosines."""
    return _window("blackman", M, 0, dtype, device)


@implements(np.bartlett)
def bartlett(M: int, *, dtype: Any = None, device: DeviceLike = None) -> Array:
    """`M` points of a triangle."""
    return _window("bartlett", M, 0, dtype, device)


@implements(np.kaiser)
def kaiser(M: int, beta: float, *, dtype: Any = None, device: DeviceLike = None) -> Array:
    """`M` points of Kaiser's window, which narrows as `beta` grows."""
    return _window("kaiser", M, beta, dtype, device)
