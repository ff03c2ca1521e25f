"""The products that are built on matmul."""

from collections.abc import Sequence
from ctypes import byref

from numpy.typing import DTypeLike

from . import _native
from ._array import Array, Operand, Precision, as_arrays, product_options, run
from ._dtype import DType
from ._native import int64, lib


def vecdot(
    x1: Operand,
    x2: Operand,
    /,
    *,
    axis: int = -1,
    out: Array | None = None,
    dtype: DType | DTypeLike | None = None,
) -> Array:
    """The sums of `conj(x1) * x2` along `axis` of each. Their other axes broadcast."""
    x1, x2 = as_arrays(x1, x2, out=out)
    handles = x1._handle, x2._handle
    arguments = *handles, int64(axis), byref(product_options("default", dtype))
    return run(lib.galileo_vecdot, lib.galileo_vecdot_into, x1, out, *arguments)


def tensordot(
    x1: Operand,
    x2: Operand,
    /,
    *,
    axes: int | tuple[int | Sequence[int], int | Sequence[int]] = 2,
    out: Array | None = None,
    precision: Precision = "default",
    dtype: DType | DTypeLike | None = None,
) -> Array:
    """The sums of `x1 * x2` over pairs of axes. A number n pairs the last n with the first n."""
    x1, x2 = as_arrays(x1, x2, out=out)
    handles = x1._handle, x2._handle
    if not isinstance(axes, Sequence):
        axes = int64(axes)
        if not 0 <= axes <= min(x1.ndim, x2.ndim):
            raise ValueError(f"axes is {axes}, and the shapes are {x1.shape} and {x2.shape}")
        axes = range(-axes, 0), range(axes)
    first, second = map(_native.axes, axes)
    if len(first) != len(second):
        raise ValueError(f"axes pairs {len(first)} axes of x1 with {len(second)} of x2")
    arguments = *handles, len(first), first, second, byref(product_options(precision, dtype))
    return run(lib.galileo_tensordot, lib.galileo_tensordot_into, x1, out, *arguments)
