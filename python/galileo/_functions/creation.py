"""Functions that make arrays or change their type."""

import ctypes
import operator
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import (
    Operand,
    allocate,
    as_array,
    inferred,
    on_host,
    upload,
    warn_of_lost_parts,
)
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._exchange.dlpack import from_dlpack
from .._native import abi, create, fill, int64, lib
from .._runtime import Context, DeviceLike, context_of, queue_in_use

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def as_shape(shape: Shape) -> tuple[int, ...]:
    return tuple(map(operator.index, _native.one_or_several(shape)))


def _shared(obj: Any, dtype: DType | None, context: Context) -> Array:
    try:
        host = np.asarray(obj, None if dtype is None else as_dtype(dtype), copy=False)
        return from_dlpack(host, device=context, copy=False)
    except (BufferError, TypeError, ValueError) as refusal:
        raise ValueError(f"the data cannot become an array without a copy: {refusal}") from None


def asarray(
    obj: Any, /, *, dtype: DType | None = None, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """An array on the device, from a NumPy array, a number, nested lists or another array.

    Data on the host is copied. With `copy=False`, a CPU device shares it as `from_dlpack` does.
    """
    if isinstance(obj, Array) and (device is None or context_of(device) is obj.device):
        dtype = obj.dtype if dtype is None else as_dtype(dtype)
        if copy is False and dtype != obj.dtype:
            raise ValueError(f"{obj.dtype} cannot become {dtype} without a copy")
        return astype(obj, dtype, copy=bool(copy))
    context = context_of(device)
    if copy is False:
        return _shared(obj, dtype, context)
    if isinstance(obj, Array):
        moved, data = allocate(obj.shape, obj.dtype, context), np.empty(obj.nbytes, np.uint8)
        obj._read(data)
        moved._write(data)
        return asarray(moved, dtype=dtype)
    if dtype is None:
        return upload(on_host(obj, context), context)
    if as_dtype(dtype)._widened == as_dtype(dtype):
        return upload(np.asarray(obj, as_dtype(dtype).to_numpy()), context)
    # NumPy lacks the type, so the device rounds.
    return astype(asarray(obj, device=context), dtype, copy=False)


def empty(
    shape: Shape,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
    on_chip: Literal["prefer", "require"] | None = None,
    eager: bool = False,
) -> Array:
    """An array whose contents are unspecified.

    `on_chip` asks for global memory on the device's own chip. `eager` takes the memory now, where
    most drivers would at first use.
    """
    context = context_of(device)
    dtype = context.default_float if dtype is None else as_dtype(dtype)
    if on_chip is None and not eager:
        return allocate(as_shape(shape), dtype, context)
    options = fill(lib.galileo_tensor_options_init, abi.TensorOptions())
    if on_chip is not None:
        options.on_chip = 1 + _native.constant("on_chip", on_chip, ("prefer", "require"))
    options.eager = bool(eager)
    return allocate(as_shape(shape), dtype, context, ctypes.byref(options))


def full(
    shape: Shape, fill_value: Operand, *, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """An array that holds `fill_value` everywhere."""
    if dtype is None:
        is_typed = isinstance(fill_value, Array | np.ndarray | np.generic)
        example: Any = fill_value if is_typed else np.asarray(fill_value)
        dtype = as_dtype(example.dtype) if is_typed else inferred(example, context_of(device))
    array = empty(shape, dtype=dtype, device=device)
    array[...] = fill_value
    return array


def zeros(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array of zeros."""
    array = empty(shape, dtype=dtype, device=device)
    array[...] = False
    return array


def ones(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array of ones."""
    array = empty(shape, dtype=dtype, device=device)
    array[...] = True
    return array


def empty_like(x: Operand, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """`empty` with the shape of `x`, and by default its type and device."""
    x = as_array(x)
    dtype = x.dtype if dtype is None else as_dtype(dtype)
    if trace := recording.get():
        return trace.lift(x)._full_like(False, dtype)
    return empty(x.shape, dtype=dtype, device=device or x.device)


def zeros_like(x: Operand, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """`zeros` with the shape of `x`, and by default its type and device."""
    return full_like(x, False, dtype=dtype, device=device)


def ones_like(x: Operand, /, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """`ones` with the shape of `x`, and by default its type and device."""
    return full_like(x, True, dtype=dtype, device=device)


def full_like(
    x: Operand, /, fill_value: Operand, *, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """`full` with the shape of `x`, and by default its type and device."""
    array = empty_like(x, dtype=dtype, device=device)
    array[...] = fill_value
    return array


def made(function: Any, dtype: DType, context: Context, *arguments: object) -> Array:
    """Call a function that makes an array from numbers alone."""
    queue = queue_in_use(context)
    handle = create(function, queue._handle, *arguments, as_dtype(dtype).number, None)
    array = Array(handle, context)
    if trace := recording.get():
        trace.made.append(array)
    return array


def _number(x: Any) -> Any:
    """A 0-d array of either library stands for its element."""
    return x.item() if isinstance(x, Array | np.ndarray) and not x.ndim else x


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
) -> Array:
    """`start`, `start + step` and so on, up to but not including `stop`."""
    context, numbers = context_of(device), (0, start, step) if stop is None else (start, stop, step)
    plain = [_number(each) for each in numbers]
    dtype = inferred(np.asarray(plain), context) if dtype is None else dtype
    return made(lib.galileo_arange, dtype, context, *map(_native.scalar, plain))


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: DeviceLike = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced numbers from `start` to `stop`, or to one step short of it."""
    start, stop = _number(start), _number(stop)
    context, ends = context_of(device), (_native.scalar(start), _native.scalar(stop))
    dtype = inferred(np.asarray([start, stop, 0.0]), context) if dtype is None else dtype
    return made(lib.galileo_linspace, dtype, context, *ends, int64(num), bool(endpoint))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DType | None = None,
    device: DeviceLike = None,
) -> Array:
    """A matrix of zeros, with ones on the diagonal that starts `k` columns to the right."""
    context, rows = context_of(device), int64(n_rows)
    columns = rows if n_cols is None else int64(n_cols)
    # A diagonal outside the matrix may have any number.
    diagonal = min(max(operator.index(k), -rows), columns)
    dtype = context.default_float if dtype is None else dtype
    return made(lib.galileo_eye, dtype, context, rows, columns, diagonal)


def iq_to_complex(
    x: Operand, /, *, offset: float = 0.0, scale: float = 1.0, out: Array | None = None
) -> Array:
    """Complex64 numbers, in one launch, from I/Q samples that alternate along the last axis.

    Each part is `(sample - offset) * scale`.
    """
    x = as_array(x, out)
    arguments = x._handle, float(offset), float(scale), None
    return run(lib.galileo_iq_to_complex, lib.galileo_iq_to_complex_into, x, out, *arguments)


def astype(x: Operand, dtype: DType, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """`x` in another type.

    Floats become integers by truncating, saturate at the ends of the range, and give 0 for NaN.
    Integers wrap. A complex number becomes a real one by losing its imaginary part, with a warning.
    """
    x, dtype = as_array(x), as_dtype(dtype)
    warn_of_lost_parts(x.dtype, dtype)
    if copy or dtype != x.dtype:
        x = x._cast(dtype)
    return x if device is None else asarray(x, device=device)
