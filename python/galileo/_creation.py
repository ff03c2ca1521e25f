"""Functions that make arrays or change their type."""

import ctypes
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from ._array import Array, allocate, require_array, upload
from ._dtype import BY_NUMBER, DType, as_dtype
from ._dtypes import complex64, float32
from ._native import check, create, lib
from ._runtime import Context, DeviceLike, context_of, current_queue

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]


def as_shape(shape: Shape) -> tuple[int, ...]:
    return tuple(map(operator.index, shape if isinstance(shape, Iterable) else (shape,)))


def _inferred(host: Any, context: Context) -> DType:
    """The type for Python's own numbers, which follow the device's default float."""
    dtype = as_dtype(host.dtype)
    if context.default_float == float32:
        return {"float": float32, "complex": complex64}.get(dtype.kind, dtype)
    return dtype


def asarray(
    obj: Any, /, *, dtype: DType | None = None, device: DeviceLike = None, copy: bool | None = None
) -> Array:
    """An array on the device, from a NumPy array, a number, nested lists or another array."""
    if isinstance(obj, Array) and (device is None or context_of(device) is obj.device):
        dtype = obj.dtype if dtype is None else as_dtype(dtype)
        if copy is False and dtype != obj.dtype:
            raise ValueError(f"{obj.dtype} cannot become {dtype} without a copy")
        return astype(obj, dtype, copy=bool(copy))
    if copy is False:
        raise ValueError("data cannot reach another device without a copy")
    context = context_of(device)
    if dtype is None and not hasattr(obj, "dtype"):
        obj = np.asarray(obj)
        dtype = _inferred(obj, context)
    return upload(np.asarray(obj, None if dtype is None else as_dtype(dtype).to_numpy()), context)


def empty(shape: Shape, *, dtype: DType | None = None, device: DeviceLike = None) -> Array:
    """An array whose contents are unspecified."""
    context = context_of(device)
    dtype = context.default_float if dtype is None else as_dtype(dtype)
    return allocate(as_shape(shape), dtype, context)


def full(
    shape: Shape, fill_value: complex, *, dtype: DType | None = None, device: DeviceLike = None
) -> Array:
    """An array that holds `fill_value` everywhere."""
    if dtype is None:
        dtype = _inferred(np.asarray(fill_value), context_of(device))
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


def astype(x: Array, dtype: DType, /, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """`x` in another type.

    Floats become integers by truncating, saturate at the ends of the range, and give 0 for NaN.
    Complex numbers do not become real ones.
    """
    dtype = as_dtype(dtype)
    if copy or dtype != require_array("x", x).dtype:
        queue = current_queue(require_array("x", x).device)
        x = Array(create(lib.galileo_cast, queue, x._handle, dtype.number, None), x.device)
    return x if device is None else asarray(x, device=device)


def result_type(*arrays_and_dtypes: Array | DType) -> DType:
    """The type in which arrays of these types meet."""
    dtypes = [x.dtype if isinstance(x, Array) else as_dtype(x) for x in arrays_and_dtypes]
    if not dtypes:
        raise ValueError("result_type needs at least one array or type")
    result = ctypes.c_int32(dtypes[0].number)
    for dtype in dtypes[1:]:
        check(lib.galileo_dtype_promote(result.value, dtype.number, ctypes.byref(result)))
    return BY_NUMBER[result.value]
