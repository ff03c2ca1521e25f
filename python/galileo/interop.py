"""Mixing Galileo with other OpenCL code.

An OpenCL object is given as its address, or as anything with an `int_ptr`, such as PyOpenCL's
objects. Galileo takes references of its own. It orders its own uses of an array; to order others',
share a queue or use events.
"""

import operator
from collections.abc import Iterable
from ctypes import byref
from typing import Any, SupportsIndex

from numpy.typing import DTypeLike

from ._core.array import Array
from ._dtype import DType, as_dtype
from ._functions.creation import Shape
from ._native import Handle, axes, create, int64, int64s, lib
from ._runtime import Context, Device, DeviceLike, Event, Queue, context_of, context_options

__all__ = ["adopt_buffer", "adopt_context", "adopt_event", "adopt_queue", "handle", "sub_buffer"]

_LENDERS: dict[type, Any] = {
    Device: lib.galileo_device_get_cl,
    Context: lib.galileo_context_get_cl,
    Queue: lib.galileo_queue_get_cl,
    Event: lib.galileo_event_get_cl,
    Array: lib.galileo_tensor_get_cl,
}


def _address(cl_object: Any) -> int | None:
    return None if cl_object is None else operator.index(getattr(cl_object, "int_ptr", cl_object))


def adopt_context(
    cl_context: Any, /, *, cl_device: Any = None, cl_queue: Any = None, **options: Any
) -> Context:
    """A context that works in `cl_context`, with the options of `Context`.

    `cl_queue`, if given, becomes its default queue. `cl_device` is needed only if there is no queue
    and `cl_context` has several.
    """
    context, addresses = Context.__new__(Context), map(_address, (cl_context, cl_device, cl_queue))
    chosen = context_options(**options)
    Handle.__init__(context, create(lib.galileo_context_adopt, *addresses, byref(chosen)))
    own_device = create(lib.galileo_context_get_device, context._handle)
    context.device = Device.__new__(Device)._describe(own_device)
    return context


def adopt_queue(cl_queue: Any, /, *, device: DeviceLike = None) -> Queue:
    """A queue that adds its work to the in-order `cl_queue`."""
    context = context_of(device)
    return Queue._around(
        create(lib.galileo_queue_adopt, context._handle, _address(cl_queue)), context
    )


def adopt_event(cl_event: Any, /, *, device: DeviceLike = None) -> Event:
    """`cl_event`, for waits on the host or in a queue."""
    return Event(create(lib.galileo_event_adopt, context_of(device)._handle, _address(cl_event)))


def adopt_buffer(
    cl_mem: Any,
    /,
    shape: Shape,
    dtype: DType | DTypeLike,
    *,
    element_strides: Iterable[SupportsIndex] | None = None,
    offset: int = 0,
    device: DeviceLike = None,
) -> Array:
    """An array in `cl_mem`. By default it is row-major. `offset` counts elements too."""
    context, sizes = context_of(device), axes(shape)
    steps = None if element_strides is None else int64s(element_strides)
    if steps is not None and len(steps) != len(sizes):
        raise ValueError(f"there are {len(sizes)} dimensions and {len(steps)} strides")
    layout = as_dtype(dtype).number, len(sizes), sizes, steps, int64(offset)
    return Array(
        create(lib.galileo_tensor_adopt, context._handle, _address(cl_mem), *layout), context
    )


def handle(owner: Device | Context | Queue | Event | Array, /) -> int:
    """The address of its OpenCL object, on loan: PyOpenCL's `from_int_ptr` retains it.

    An array gives its whole buffer, in which it lies at its `offset` and `element_strides`.
    """
    for kind, lend in _LENDERS.items():
        if isinstance(owner, kind):
            return create(lend, owner._handle).value or 0
    raise TypeError(f"{type(owner).__name__} has no OpenCL object of Galileo's")


def sub_buffer(x: Array, /) -> int:
    """The address of a new `cl_mem` that is exactly the contiguous `x`. The caller must release it,
    as PyOpenCL's `from_int_ptr(address, retain=False)` does."""
    return create(lib.galileo_tensor_new_sub_buffer, Array._handle_of(x)).value or 0
