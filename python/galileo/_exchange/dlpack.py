"""Python's DLPack protocol, which carries the library's managed tensors in capsules."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_void_p, py_object
from typing import Any

from .._core.array import Array
from .._native import abi, check, fill, lib
from .._runtime import DeviceLike, context_of, current_queue, queue_in_use

CPU, OPENCL = 1, 4

# A capsule keeps a pointer to its name, so these are never freed.
_NAMES = _VERSIONED, _UNVERSIONED, _USED_VERSIONED, _USED_UNVERSIONED = (
    b"dltensor_versioned",
    b"dltensor",
    b"used_dltensor_versioned",
    b"used_dltensor",
)
ctypes.pythonapi.Py_IncRef(py_object(_NAMES))


def _capsule_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((f"PyCapsule_{name}", ctypes.pythonapi))


_new = _capsule_function("New", py_object, c_void_p, c_char_p, c_void_p)
_is_named = _capsule_function("IsValid", c_int, py_object, c_char_p)
_open = _capsule_function("GetPointer", c_void_p, py_object, c_char_p)
_rename = _capsule_function("SetName", c_int, py_object, c_char_p)


def _exchange(
    function: Any, *arguments: object, out: c_void_p, copy: bool | None, to_host: bool = False
) -> None:
    options = fill(lib.galileo_dlpack_options_init, abi.DlpackOptions())
    options.to_host = to_host
    if copy is not None:
        options.copy = bool(copy)
    try:
        check(function(*arguments, byref(options), byref(out)))
    except (NotImplementedError, TypeError) as refusal:
        raise BufferError(str(refusal)) from None


def device_of(x: Array) -> tuple[int, int]:
    check(lib.galileo_tensor_get_dlpack_device(x._handle, pair := (ctypes.c_int32 * 2)()))
    return pair[0], pair[1]


def export(
    x: Array,
    stream: Any,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    if stream not in (None, -1):
        raise ValueError("an export takes no stream: it waits for the array")
    if dl_device is not None and tuple(dl_device) not in ((CPU, 0), device_of(x)):
        raise BufferError(f"the array is on DLPack device {device_of(x)}, not {tuple(dl_device)}")
    is_versioned = max_version is not None and max_version[0] >= 1
    function = lib.galileo_tensor_to_dlpack if is_versioned else _EXPORT_UNVERSIONED
    to_host = dl_device is not None and dl_device[0] == CPU
    queue, managed = current_queue(x.device), c_void_p()
    _exchange(function, queue, x._handle, out=managed, copy=copy, to_host=to_host)
    name = _VERSIONED if is_versioned else _UNVERSIONED
    return _new(managed, name, ctypes.cast(lib.galileo_dlpack_capsule_destructor, c_void_p))


_EXPORT_UNVERSIONED = lib.galileo_tensor_to_dlpack_unversioned


def _capsule_of(x: Any, copy: bool | None) -> Any:
    # Memory that Galileo cannot reach must come by way of the host.
    is_reachable = x.__dlpack_device__()[0] in (CPU, OPENCL)
    options = {} if is_reachable else {"dl_device": (CPU, 0), "copy": copy}
    try:
        return x.__dlpack__(max_version=(1, 0), **options)
    except TypeError:
        # The producer is from before the standard's 2023 version.
        return x.__dlpack__()


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array with the elements of any that has `__dlpack__`.

    A CPU device shares host memory with it, unless `copy` is true. Ops on shared memory return only
    when they are done, so the other library sees each change.
    """
    if isinstance(x, Array):
        if device is not None and context_of(device) is not x.device:
            if copy is False:
                raise BufferError("data cannot reach another device without a copy")
            return x.to_device(device)
        return x.copy() if copy else x.reshape(x.shape)
    capsule, context = _capsule_of(x, copy), context_of(device)
    queue = queue_in_use(context)
    function, name, used = (
        (lib.galileo_tensor_from_dlpack, _VERSIONED, _USED_VERSIONED)
        if _is_named(capsule, _VERSIONED)
        else (lib.galileo_tensor_from_dlpack_unversioned, _UNVERSIONED, _USED_UNVERSIONED)
    )
    managed, handle = _open(capsule, name), c_void_p()
    # Renamed first, so that an interruption cannot leave the tensor with two owners.
    _rename(capsule, used)
    try:
        _exchange(function, queue._handle, managed, out=handle, copy=copy)
    except BaseException:
        # A signal's handler can raise after a call that has succeeded.
        if handle:
            lib.galileo_tensor_release(handle)
        else:
            _rename(capsule, name)
        raise
    return Array(handle, context)
