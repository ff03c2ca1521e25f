"""Lengths, frequencies and their order."""

import ctypes
from collections.abc import Sequence

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array
from .._dtype import DType
from .._functions.creation import made
from .._native import check, int64, lib
from .._runtime import DeviceLike, context_of


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor over 11, or over 5 if `real`."""
    length = ctypes.c_int64()
    check(lib.galileo_fft_next_fast_len(int64(target), bool(real), ctypes.byref(length)))
    return length.value


def _frequencies(n: int, d: float, is_real: bool, dtype: DType | None, device: DeviceLike) -> Array:
    context = context_of(device)
    dtype = context.default_float if dtype is None else dtype
    return made(lib.galileo_fft_frequencies, dtype, context, int64(n), float(d), is_real)


def fftfreq(
    n: int, d: float = 1.0, device: DeviceLike = None, *, dtype: DType | None = None
) -> Array:
    """The frequency of each bin of `fft`, for `n` samples that lie `d` apart."""
    return _frequencies(n, d, False, dtype, device)


def rfftfreq(
    n: int, d: float = 1.0, device: DeviceLike = None, *, dtype: DType | None = None
) -> Array:
    """The frequency of each bin of `rfft`, for `n` samples that lie `d` apart."""
    return _frequencies(n, d, True, dtype, device)


def _shift(
    x: Operand, axes: int | Sequence[int] | None, is_inverse: bool, out: Array | None
) -> Array:
    named = None if axes is None else _native.axes(axes)
    x = as_array(x, out)
    arguments = x._handle, len(named or ()), named, is_inverse, None
    return run(lib.galileo_fft_shift, lib.galileo_fft_shift_into, x, out, *arguments)


def fftshift(
    x: Operand, axes: int | Sequence[int] | None = None, *, out: Array | None = None
) -> Array:
    """`x` rolled so that frequency 0 is in the middle of `axes`, by default of all."""
    return _shift(x, axes, False, out)


def ifftshift(
    x: Operand, axes: int | Sequence[int] | None = None, *, out: Array | None = None
) -> Array:
    """The inverse of `fftshift`."""
    return _shift(x, axes, True, out)
