"""The six kinds of transform, along one axis or several."""

from collections.abc import Sequence
from ctypes import byref
from typing import Any, Literal, Protocol, TypeAlias, get_args

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array
from .._ffi.abi import FftOptions
from .._native import constant, fill, lib

Kind: TypeAlias = Literal["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Integers: TypeAlias = Sequence[int] | None


def kind_number(kind: Kind) -> int:
    return 1 + constant("kind", kind, get_args(Kind))


def options_of(lengths: Integers, axes: Integers, norm: Norm, rank: int) -> FftOptions:
    """`rank` counts the last axes that are transformed if neither lengths nor axes are given."""
    options = fill(lib.galileo_fft_options_init, FftOptions())
    scalings = "backward", "ortho", "forward"
    options.norm = 0 if norm is None else constant("norm", norm, scalings)
    if lengths is not None:
        options.lengths = sizes = _native.axes(lengths)
        rank = len(sizes)
    if axes is not None:
        options.axes = named = _native.axes(axes)
        if lengths is not None and len(named) != rank:
            raise ValueError(f"an fft over {len(named)} axes has {rank} lengths")
        rank = len(named)
    options.axis_count = rank
    return options


def transform(kind: int, x: Operand, s: Integers, axes: Integers, norm: Norm, out: Any) -> Array:
    x = as_array(x, out)
    options = options_of(s, axes, norm, x.ndim if axes is None else 0)
    return run(lib.galileo_fft, lib.galileo_fft_into, x, out, kind, x._handle, byref(options))


class AlongOneAxis(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = "backward",
        out: Array | None = None,
    ) -> Array: ...


class AlongAxes(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        s: Integers = None,
        axes: Integers = ...,
        norm: Norm = "backward",
        out: Array | None = None,
    ) -> Array: ...


def _along_one_axis(kind: Kind, summary: str) -> AlongOneAxis:
    number = kind_number(kind)

    def function(
        x: Operand,
        /,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = "backward",
        out: Array | None = None,
    ) -> Array:
        if n is None and axis == -1 and norm == "backward":
            x = as_array(x, out)
            return run(lib.galileo_fft, lib.galileo_fft_into, x, out, number, x._handle, None)
        if n == -1:
            raise ValueError("the length of an fft is -1, and cannot be negative")
        return transform(number, x, None if n is None else (n,), (axis,), norm, out)

    function.__name__ = function.__qualname__ = kind
    function.__doc__ = summary
    return function


def _along_axes(kind: Kind, suffix: str, default_axes: Integers) -> AlongAxes:
    number = kind_number(kind)

    def function(
        x: Operand,
        /,
        s: Integers = None,
        axes: Integers = default_axes,
        norm: Norm = "backward",
        out: Array | None = None,
    ) -> Array:
        return transform(number, x, s, axes, norm, out)

    function.__name__ = function.__qualname__ = kind + suffix
    function.__doc__ = (
        f"`{kind}` along the last of `axes`, and complex transforms along the others.\n\n"
        "`axes=None` means all, or as many last ones as `s` has. In `s`, -1 is the input's size."
    )
    return function


fft = _along_one_axis("fft", "The discrete Fourier transform.")
ifft = _along_one_axis("ifft", "The inverse discrete Fourier transform.")
rfft = _along_one_axis("rfft", "The first `n // 2 + 1` bins of the transform of real numbers.")
irfft = _along_one_axis("irfft", "The inverse of `rfft`. By default `n` is `2 * (bins - 1)`.")
hfft = _along_one_axis("hfft", "The real spectrum of a Hermitian signal, from its first half.")
ihfft = _along_one_axis("ihfft", "The inverse of `hfft`.")

fftn, fft2 = _along_axes("fft", "n", None), _along_axes("fft", "2", (-2, -1))
ifftn, ifft2 = _along_axes("ifft", "n", None), _along_axes("ifft", "2", (-2, -1))
rfftn, rfft2 = _along_axes("rfft", "n", None), _along_axes("rfft", "2", (-2, -1))
irfftn, irfft2 = _along_axes("irfft", "n", None), _along_axes("irfft", "2", (-2, -1))
