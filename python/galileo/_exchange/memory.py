"""Memory that the host and a device share: views of NumPy arrays, mappings and pinned arrays."""

import contextlib
import ctypes
import itertools
import math
import weakref
from collections.abc import Iterator
from ctypes import byref, c_void_p
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._core.array import Array, require_array
from .._dtype import DType, as_dtype
from .._functions.creation import Shape, as_shape
from .._native import Handle, abi, constant, create, fill, int64, int64s, lib
from .._runtime import DeviceLike, Event, context_of, current_queue

# The NumPy arrays that the library is using, by the keys with which it gives them back.
_lent: dict[int, NDArray[Any]] = {}
_keys = itertools.count(1)
_give_back = abi.ReleaseCallback(_lent.pop)
# A view can outlive this module while the interpreter shuts down.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(_give_back))


def from_host(host: NDArray[Any], /, *, device: DeviceLike = None) -> Array:
    """A view of a NumPy array, which it keeps alive.

    A CPU device works on that memory itself. Any other has its own copy, which only
    `copy_to_device` and `copy_to_host` bring up to date. Portable code calls them everywhere.
    """
    if not isinstance(host, np.ndarray):
        raise TypeError(f"from_host takes a NumPy array, not {type(host).__name__}")
    dtype, context, size = as_dtype(host.dtype), context_of(device), host.itemsize
    steps = [step for length, step in zip(host.shape, host.strides, strict=True) if length > 1]
    if not host.dtype.isnative or any(step % size for step in steps):
        raise ValueError(
            f"{host.dtype} with strides {host.strides} cannot be viewed: it needs this machine's "
            "byte order, and strides of whole elements"
        )
    options = fill(lib.galileo_host_options_init, abi.HostOptions())
    options.strides = int64s(step // size for step in host.strides)
    options.read_only = not host.flags.writeable
    options.release, options.user_data = _give_back, next(_keys)
    layout = dtype.number, host.ndim, int64s(host.shape), host.ctypes.data
    handle = create(lib.galileo_tensor_from_host, context._handle, *layout, byref(options))
    _lent[options.user_data] = host
    return Array(handle, context)


def _copy(function: Any, x: Array) -> Event:
    return Event(create(function, current_queue(require_array("x", x).device), x._handle))


def copy_to_device(x: Array, /) -> Event:
    """Start copying the host memory behind `x`, a view from `from_host`, to the device. The host
    may change it again once the event completes."""
    return _copy(lib.galileo_tensor_copy_to_device, x)


def copy_to_host(x: Array, /) -> Event:
    """Start copying `x`, a view from `from_host`, to its host memory. The host may read that once
    the event completes."""
    return _copy(lib.galileo_tensor_copy_to_host, x)


class _Memory(Handle):
    """The owner of the memory of a NumPy array."""

    def as_numpy(self, data: c_void_p, like: np.dtype[Any], **layout: object) -> NDArray[Any]:
        interface = {"version": 3, "data": (data.value, False), "typestr": f"|V{like.itemsize}"}
        self.__array_interface__ = {**interface, **layout}
        return np.asarray(self).view(like)


class _Pinned(_Memory):
    _release = lib.galileo_pinned_release


class _Mapping(_Memory):
    _release = lib.galileo_mapping_release


def _numpy_type(dtype: DType | DTypeLike) -> np.dtype[Any]:
    if isinstance(dtype, DType) and dtype._widened != dtype:
        raise TypeError(f"NumPy has no {dtype.name}: use a view of its bits, as unsigned integers")
    as_dtype(dtype)
    return dtype.to_numpy() if isinstance(dtype, DType) else np.dtype(dtype)


def pinned_empty(
    shape: Shape, *, dtype: DType | DTypeLike | None = None, device: DeviceLike = None
) -> NDArray[Any]:
    """A NumPy array in page-locked memory, whose contents are unspecified.

    Transfers between any part of it and `device` run at the speed of the bus, and alongside
    kernels. Allocating it takes long, so use it again.
    """
    context, sizes = context_of(device), as_shape(shape)
    like = _numpy_type(context.default_float if dtype is None else dtype)
    if min(sizes, default=0) < 0:
        raise ValueError(f"the shape {sizes} has a negative size")
    size = int64(math.prod(sizes) * like.itemsize)
    owner = _Pinned(create(lib.galileo_pinned_new, context._handle, size))
    return owner.as_numpy(create(lib.galileo_pinned_get_data, owner._handle), like, shape=sizes)


@contextlib.contextmanager
def mapped(x: Array, /, mode: Literal["r", "w", "rw"] = "rw") -> Iterator[NDArray[Any]]:
    """Give the block the elements of `x` as a NumPy array. On a CPU device that copies nothing.

    With "w" the old elements are unspecified. Inside the block, ops that conflict with `mode` are
    refused. After it the array is empty, and a view of it that is left raises BufferError.
    """
    like = _numpy_type(require_array("x", x).dtype)
    access = 1 + constant("mode", mode, ("r", "w", "rw"))
    owner = _Mapping(create(lib.galileo_tensor_map, current_queue(x.device), x._handle, access))
    strides = tuple(stride * like.itemsize for stride in x.element_strides)
    data = create(lib.galileo_mapping_get_data, owner._handle)
    host, remains = owner.as_numpy(data, like, shape=x.shape, strides=strides), weakref.ref(owner)
    host.flags.writeable = mode != "r"
    del owner
    try:
        yield host
    finally:
        # The caller's name for it outlives the block, so it must let go of the memory itself.
        host.__setstate__(np.empty(0, like).__reduce__()[2])  # type: ignore[arg-type]
    if remains() is not None:
        raise BufferError("a view of the mapped array outlives the block: delete it to unmap")
