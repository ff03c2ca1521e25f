"""Matrix products, and the contractions that are built on them."""

from collections.abc import Sequence
from ctypes import byref
from typing import Literal, TypeAlias, get_args

from numpy.typing import DTypeLike

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_arrays
from .._dtype import DType, as_dtype
from .._native import abi, fill, int64, lib, unconverted

Precision: TypeAlias = Literal["default", "tf32", "split"]
_PRECISIONS = get_args(Precision)
_matmul = unconverted("galileo_matmul")


def plain_product(x1: Array, x2: Array) -> Array:
    """`matmul` with no options, in less time."""
    return run(_matmul, None, x1, None, x1._handle, x2._handle, None)


def matmul(
    x1: Operand,
    x2: Operand,
    /,
    out: Array | None = None,
    *,
    alpha: complex = 1,
    beta: complex = 0,
    precision: Precision = "default",
    dtype: DType | DTypeLike | None = None,
    conjugate: tuple[bool, bool] = (False, False),
) -> Array:
    """`alpha * x1 @ x2 + beta * out`, with NumPy's rules for vectors and batches.

    `precision` is the arithmetic that float32 and complex64 may use. `dtype` is the product's type,
    as if both inputs were cast to it. `conjugate` says which of them are conjugated first.
    """
    options = product_options(precision, dtype)
    if alpha != 1 or beta != 0:
        options.alpha, options.beta = _native.scalar(alpha), _native.scalar(beta)
    options.conjugate_a, options.conjugate_b = conjugate
    x1, x2 = as_arrays(x1, x2, out=out)
    arguments = x1._handle, x2._handle, byref(options)
    return run(lib.galileo_matmul, lib.galileo_matmul_into, x1, out, *arguments)


def product_options(precision: Precision, dtype: DType | DTypeLike | None) -> abi.MatmulOptions:
    options = fill(lib.galileo_matmul_options_init, abi.MatmulOptions())
    options.precision = _native.constant("precision", precision, _PRECISIONS)
    options.dtype = 0 if dtype is None else as_dtype(dtype).number
    return options


def vecdot(
    x1: Operand,
    x2: Operand,
    /,
    out: Array | None = None,
    *,
    axis: int = -1,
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
