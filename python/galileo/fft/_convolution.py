"""Convolution, correlation and resampling."""

from collections.abc import Sequence
from ctypes import byref
from typing import Any, Literal, TypeAlias, get_args

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_arrays
from .._ffi.abi import ConvolveOptions
from .._ffi.arguments import int64
from .._native import constant, fill, lib

Mode: TypeAlias = Literal["full", "same", "valid"]
Axes: TypeAlias = int | Sequence[int] | None


def _filter(
    forms: tuple[Any, Any], x1: Operand, x2: Operand, mode: Mode, axes: Axes, out: Array | None
) -> Array:
    options = fill(lib.galileo_convolve_options_init, ConvolveOptions())
    options.mode = constant("mode", mode, get_args(Mode))
    if axes is not None:
        options.axes = named = _native.axes(axes)
        options.axis_count = len(named)
    x1, x2 = as_arrays(x1, x2, out=out)
    return run(*forms, x1, out, x1._handle, x2._handle, byref(options))


def convolve(
    x1: Operand, x2: Operand, /, mode: Mode = "full", *, axes: Axes = None, out: Array | None = None
) -> Array:
    """The convolution along `axes`, by default all, as in `scipy.signal.fftconvolve`.

    A short filter runs directly, and a long one through transforms.
    """
    return _filter((lib.galileo_convolve, lib.galileo_convolve_into), x1, x2, mode, axes, out)


def correlate(
    x1: Operand, x2: Operand, /, mode: Mode = "full", *, axes: Axes = None, out: Array | None = None
) -> Array:
    """`convolve` with `x2` reversed and conjugated, as in `scipy.signal.correlate`."""
    return _filter((lib.galileo_correlate, lib.galileo_correlate_into), x1, x2, mode, axes, out)


def upfirdn(
    h: Operand, x: Operand, up: int = 1, down: int = 1, axis: int = -1, *, out: Array | None = None
) -> Array:
    """Upsamples `x`, filters it with the taps `h` and downsamples it, as `scipy.signal.upfirdn`."""
    h, x = as_arrays(h, x, out=out)
    arguments = h._handle, x._handle, int64(up), int64(down), int64(axis)
    return run(lib.galileo_upfirdn, lib.galileo_upfirdn_into, x, out, *arguments, None)
