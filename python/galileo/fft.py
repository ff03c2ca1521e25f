"""Fourier transforms along one axis, of lengths that are powers of two up to 4096.

`n` cuts the axis or pads it with zeros. `norm` names the direction that is scaled by `1 / n`;
"ortho" scales both by `1 / sqrt(n)`.
"""

from ctypes import byref
from typing import Literal, TypeAlias

from ._array import Array, require_array, run
from ._native import FftOptions, constant, fill, int64s, lib

__all__ = ["fft", "ifft", "rfft"]

Norm: TypeAlias = Literal["backward", "ortho", "forward"]

_FORWARD, _INVERSE, _REAL_FORWARD = 1, 2, 3


def _transform(
    kind: int, x: Array, n: int | None, axis: int, norm: Norm, out: Array | None
) -> Array:
    options = fill(lib.galileo_fft_options_init, FftOptions())
    options.norm = constant("norm", norm, ("backward", "ortho", "forward"))
    options.axes = int64s([axis])
    if n is not None:
        options.lengths = int64s([n])
    arguments = kind, require_array("x", x)._handle, byref(options)
    return run(lib.galileo_fft, lib.galileo_fft_into, x, out, *arguments)


def fft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = "backward",
    out: Array | None = None,
) -> Array:
    """The discrete Fourier transform."""
    return _transform(_FORWARD, x, n, axis, norm, out)


def ifft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = "backward",
    out: Array | None = None,
) -> Array:
    """The inverse discrete Fourier transform."""
    return _transform(_INVERSE, x, n, axis, norm, out)


def rfft(
    x: Array,
    /,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = "backward",
    out: Array | None = None,
) -> Array:
    """The first `n // 2 + 1` bins of the transform of real numbers."""
    return _transform(_REAL_FORWARD, x, n, axis, norm, out)
