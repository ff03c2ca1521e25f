"""Functions that give another view of an array's memory."""

from .._core.array import Array
from .._core.calls import unary
from .._core.operands import Operand, as_array
from .._native import axes as as_axes
from .._native import counted, int64, int64s, lib, unconverted
from .._numbers import UNARY
from .creation import Shape, as_shape, astype

_reshape = unconverted("galileo_tensor_reshape")


def reshape(x: Operand, /, shape: Shape, *, copy: bool | None = None) -> Array:
    """`x` with another shape, in which one size may be -1. It is a view where it can be."""
    x = as_array(x)
    sizes = counted(as_shape(shape))
    if not copy:
        try:
            return x._view(_reshape, *sizes)
        except NotImplementedError as needs_copy:
            if copy is False:
                raise ValueError(str(needs_copy)) from None
    return astype(x, x.dtype)._view(_reshape, *sizes)


def permute_dims(x: Operand, /, axes: tuple[int, ...]) -> Array:
    """The view whose dimension `i` is dimension `axes[i]` of `x`."""
    order = as_axes(axes)
    return as_array(x)._view(lib.galileo_tensor_permute, len(order), order)


def flip(x: Operand, /, *, axis: int | tuple[int, ...] | None = None) -> Array:
    """The view that runs backwards along some axes, or along all."""
    axes = None if axis is None else as_axes(axis)
    return as_array(x)._view(lib.galileo_tensor_flip, len(axes or ()), axes)


def real(x: Operand, /, *, out: Array | None = None) -> Array:
    """The real part. Without `out`, it is a view."""
    return as_array(x).real if out is None else unary(UNARY["real"], x, out)


def imag(x: Operand, /, *, out: Array | None = None) -> Array:
    """The imaginary part. That of a complex array is a view, without `out`."""
    x = as_array(x, out)
    is_view = out is None and x.dtype.kind == "c"
    return x.imag if is_view else unary(UNARY["imag"], x, out)


def matrix_transpose(x: Operand, /) -> Array:
    """The view with the last two dimensions swapped."""
    return as_array(x).mT


def broadcast_to(x: Operand, /, shape: Shape) -> Array:
    """The view that repeats `x` to fill `shape`."""
    sizes = int64s(as_shape(shape))
    return as_array(x)._view(lib.galileo_tensor_broadcast_to, len(sizes), sizes)


def sliding_window(x: Operand, /, size: int, *, step: int = 1, axis: int = -1) -> Array:
    """The view of windows of `size` elements along `axis`, one every `step`.

    That axis counts the windows, and a new last one runs through each.
    """
    numbers = int64(axis), int64(size), int64(step)
    return as_array(x)._view(lib.galileo_tensor_sliding_window, *numbers)
