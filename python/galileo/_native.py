"""Loads libgalileo, and mirrors the signatures of galileo.h."""

import ctypes
import operator
import os
from collections.abc import Iterable
from concurrent.futures import CancelledError
from ctypes import c_char_p, c_double, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from types import MethodType
from typing import Any, SupportsIndex, TypeVar

import numpy as np

from ._structs import PROGRESS_CALLBACK, Scalar

INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1
UNSUPPORTED, TIMEOUT = 200, 305


_P, _I, _L, _Z = c_void_p, c_int32, c_int64, c_size_t

# The ops that have an allocating and an `_into` form, by their parameters between the queue and
# the options.
_OPS: dict[str, tuple[Any, ...]] = {
    "unary": (_I, _P),
    "binary": (_I, _P, _P),
    "clip": (_P, _P, _P),
    "where": (_P, _P, _P),
    "iq_to_complex": (_P, c_double, c_double),
    "take": (_P, _P, _L),
    "take_nd": (_P, _Z, _P, _L),
    "take_along_axis": (_P, _P, _L),
    "concat": (_Z, _P, _L),
    "stack": (_Z, _P, _L),
    "roll": (_P, _Z, _P, _P),
    "pad": (_P, _P, _P, _I, Scalar),
    "reduce": (_I, _P),
    "cumulative": (_I, _P, _L),
    "fft": (_I, _P),
    "fft_shift": (_P, _Z, _P, _I),
    "convolve": (_P, _P),
    "correlate": (_P, _P),
    "matmul": (_P, _P),
    "vecdot": (_P, _P, _L),
    "tensordot": (_P, _P, _Z, _P, _P),
}

# The parameters of the functions that return a status.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "dtype_promote": (_I, _I, _P),
    "device_count": (_P,),
    "device_get": (_Z, _P),
    "device_choose": (_I, _P),
    "device_named": (_P, _P),
    "device_get_info": (_P, _P, _Z),
    "context_options_init": (_P, _Z),
    "context_new": (_P, _P, _P),
    "context_get_queue": (_P, _P),
    "context_get_default_float": (_P, _P),
    "context_warm": (_P, _P),
    "context_get_program_stats": (_P, _P, _Z),
    "context_get_memory_stats": (_P, _P, _Z),
    "context_set_pool_limit": (_P, c_uint64),
    "context_trim": (_P,),
    "queue_options_init": (_P, _Z),
    "queue_new": (_P, _P, _P),
    "queue_flush": (_P,),
    "queue_synchronize": (_P,),
    "queue_record": (_P, _P),
    "queue_wait_for": (_P, _P),
    "event_is_done": (_P, _P),
    "event_elapsed": (_P, _P, _P),
    "tensor_new": (_P, _I, _Z, _P, _P, _P),
    "tensor_from_scalar": (Scalar, _P),
    "tensor_get_info": (_P, _P, _Z),
    "tensor_write": (_P, _P, _P, _Z),
    "tensor_read": (_P, _P, _P, _Z),
    "tensor_write_with": (_P, _P, _P, _Z, _P),
    "tensor_read_with": (_P, _P, _P, _Z, _P),
    "tensor_slice": (_P, _L, _L, _L, _L, _P),
    "tensor_select": (_P, _L, _L, _P),
    "tensor_reshape": (_P, _Z, _P, _P),
    "tensor_permute": (_P, _Z, _P, _P),
    "tensor_matrix_transpose": (_P, _P),
    "tensor_broadcast_to": (_P, _Z, _P, _P),
    "tensor_sliding_window": (_P, _L, _L, _L, _P),
    "tensor_flip": (_P, _Z, _P, _P),
    "tensor_real": (_P, _P),
    "tensor_imag": (_P, _P),
    "tensor_reinterpret": (_P, _I, _P),
    "cast": (_P, _P, _I, _P, _P),
    "cast_into": (_P, _P, _P, _P),
    "masked_fill": (_P, _P, Scalar, _P, _P),
    "arange": (_P, Scalar, Scalar, Scalar, _I, _P, _P),
    "linspace": (_P, Scalar, Scalar, _L, _I, _I, _P, _P),
    "eye": (_P, _L, _L, _L, _I, _P, _P),
    "reduce_options_init": (_P, _Z),
    "cumulative_options_init": (_P, _Z),
    "fft_options_init": (_P, _Z),
    "fft_frequencies": (_P, _L, c_double, _I, _I, _P, _P),
    "fft_next_fast_len": (_L, _I, _P),
    "fft_plan_new": (_P, _I, _I, _Z, _P, _P, _P),
    "fft_plan_get_info": (_P, _P, _Z),
    "fft_planned": (_P, _P, _P, _P),
    "fft_planned_into": (_P, _P, _P, _P),
    "convolve_options_init": (_P, _Z),
    "matmul_options_init": (_P, _Z),
    "dtype_promote_scalar": (_I, Scalar, _I, _P),
    "fill": (_P, Scalar, _P, _P),
    "put": (_P, _P, _P, _L, _P, _P),
    "put_nd": (_P, _Z, _P, _P, _L, _P, _P),
    "tensors_may_share_memory": (_Z, _P, _P),
    "tensor_diagonal": (_P, _L, _P),
    "tensor_record_ready": (_P, _P, _I, _P),
    "dlpack_options_init": (_P, _Z),
    "tensor_get_dlpack_device": (_P, _P),
    **{
        f"tensor_{way}_dlpack{form}": (_P,) * 4
        for way in ("to", "from")
        for form in ("", "_unversioned")
    },
    "context_precompile": (_P, _P, PROGRESS_CALLBACK, _P),
    "queue_barrier": (_P, _Z, _P, _P),
    "wait_options_init": (_P, _Z),
    "event_wait_with": (_P, _P),
    "event_get_status": (_P, _P),
    "event_get_device_time": (_P, _P),
    "module_load": (_P, _P, _P),
    "module_from_bytes": (_P, _P, _Z, _P),
    "module_get_kernel_count": (_P, _P),
    "module_get_kernel_info": (_P, _Z, _P, _Z),
    "module_get_kernel": (_P, _P, _I, _P),
    "kernel_get_info": (_P, _P, _Z),
    "kernel_get_parameter_info": (_P, _Z, _P, _Z),
    "launch_options_init": (_P, _Z),
    "launch": (_P, _P, _Z, _P, _Z, _P, _P, _P),
    "tensor_options_init": (_P, _Z),
    "host_options_init": (_P, _Z),
    "tensor_from_host": (_P, _I, _Z, _P, _P, _P, _P),
    "tensor_copy_to_device": (_P, _P, _P),
    "tensor_copy_to_host": (_P, _P, _P),
    "tensor_map": (_P, _P, _I, _P),
    "mapping_get_data": (_P, _P),
    "pinned_new": (_P, _Z, _P),
    "pinned_get_data": (_P, _P),
    "context_get_device": (_P, _P),
    "context_adopt": (_P, _P, _P, _P, _P),
    "queue_adopt": (_P, _P, _P),
    "event_adopt": (_P, _P, _P),
    "tensor_adopt": (_P, _P, _I, _Z, _P, _P, _L, _P),
    "tensor_new_sub_buffer": (_P, _P),
    "expression_new": (_P,),
    "expression_argument": (_P, _Z, _P),
    "expression_scalar": (_P, Scalar, _P),
    "expression_unary": (_P, _I, _I, _P),
    "expression_binary": (_P, _I, _I, _I, _P),
    "expression_where": (_P, _I, _I, _I, _P),
    "expression_cast": (_P, _I, _I, _P),
    "expression_reduce": (_P, _I, _I, _P, _P),
    "fused_new": (_P, _Z, _P, _P),
    "fused_run": (_P, _P, _Z, _P, _P, _Z, _P),
    "fused_count_launches": (_P, _P, _Z, _P, _P, _Z, _P, _P),
    "fused_get_output_info": (_P, _Z, _P, _Z, _P, _Z),
    **{f"{name}_get_cl": (_P, _P) for name in ("device", "context", "queue", "event", "tensor")},
    **{op + form: (_P, *own, _P, _P) for op, own in _OPS.items() for form in ("", "_into")},
}

_HANDLES = [
    "device",
    "context",
    "queue",
    "event",
    "tensor",
    "fft_plan",
    "module",
    "kernel",
    "mapping",
    "pinned",
    "expression",
    "fused",
]


def _load() -> ctypes.CDLL:
    path = os.environ.get("GALILEO_LIBRARY") or str(Path(__file__).with_name("libgalileo.so.1"))
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        advice = "in a checkout, `make` builds it"
        raise ImportError(f"cannot load Galileo's library: {error}; {advice}") from error
    for name, parameters in SIGNATURES.items():
        getattr(library, f"galileo_{name}").argtypes = parameters
    for name in _HANDLES:
        release = getattr(library, f"galileo_{name}_release")
        release.argtypes, release.restype = (_P,), None
    library.galileo_last_error.restype = library.galileo_version.restype = c_char_p
    return library


lib = _load()


class NoOnChipMemoryError(MemoryError):
    """On-chip memory was required, and the device has none or no room in it."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    103: TypeError,
    104: IndexError,
    105: OverflowError,
    UNSUPPORTED: NotImplementedError,
    301: MemoryError,
    303: NoOnChipMemoryError,
    304: OSError,
    TIMEOUT: TimeoutError,
    306: CancelledError,
}


def check(status: int) -> None:
    """Raise the usual Python exception for a status."""
    if status:
        kind = _EXCEPTIONS.get(status, ValueError if status < UNSUPPORTED else RuntimeError)
        raise kind(lib.galileo_last_error().decode())


def create(function: Any, *arguments: object) -> c_void_p:
    """Call a function whose last parameter receives a handle."""
    handle = c_void_p()
    check(function(*arguments, ctypes.byref(handle)))
    return handle


_Filled = TypeVar("_Filled", bound=ctypes.Structure | ctypes.Array[Any])


def fill(function: Any, value: _Filled, *arguments: object) -> _Filled:
    """Call a function whose last parameters are a struct and its size."""
    check(function(*arguments, ctypes.byref(value), ctypes.sizeof(value)))
    return value


def int64(value: SupportsIndex) -> int:
    """Refuse an integer that ctypes would silently wrap."""
    number = operator.index(value)
    if not INT64_MIN <= number <= INT64_MAX:
        raise OverflowError(f"{number} does not fit a 64-bit integer")
    return number


def int64s(values: Iterable[SupportsIndex]) -> ctypes.Array[c_int64]:
    numbers = [int64(value) for value in values]
    return (c_int64 * len(numbers))(*numbers)


def one_or_several(x: SupportsIndex | Iterable[SupportsIndex]) -> Iterable[Any]:
    """A 0-d array counts as iterable, and is one integer."""
    return x if isinstance(x, Iterable) and getattr(x, "ndim", None) != 0 else (x,)


def axes(axis: SupportsIndex | Iterable[SupportsIndex]) -> ctypes.Array[c_int64]:
    """One integer or several."""
    return int64s(one_or_several(axis))


def c_text(name: str, text: str | bytes | os.PathLike[str]) -> bytes:
    """Refuse text that C would cut short."""
    if b"\0" in (encoded := os.fsencode(text)):
        raise ValueError(f"{name} is {text!r}, which holds a NUL character")
    return encoded


def constant(name: str, value: str, choices: tuple[str, ...]) -> int:
    """The number of a C constant, which is its place among the choices."""
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; it takes {', '.join(map(repr, choices))}")
    return choices.index(value)


def scalar(number: object) -> Scalar:
    """A Python number as a galileo_scalar."""
    result = Scalar()
    number = number.item() if isinstance(number, np.generic) else number
    if isinstance(number, float):
        result.kind, result.value.f64 = 4, number
    elif isinstance(number, bool):
        result.kind, result.value.i64 = 1, number
    elif isinstance(number, int) and INT64_MAX < number < 2**64:
        result.kind, result.value.u64 = 3, number
    elif isinstance(number, int):
        result.kind, result.value.i64 = 2, int64(number)
    elif isinstance(number, complex):
        result.kind, result.value.parts = 5, (number.real, number.imag)
    else:
        raise TypeError(f"expected a Python number, not {type(number).__name__}")
    return result


class _Finalizer(property):
    """A `__del__` that is the library's own function, bound to the object's handle.

    Python discards a KeyboardInterrupt that it raises inside a finalizer, so none of its code may
    run there. It ignores the failed look-up for an object whose constructor has left no handle.
    """

    @staticmethod
    def __func__(self: "Handle") -> None:
        """The method that it stands for, as in `Array.__del__(x)`."""
        self._finalize()

    __call__ = __func__


class Handle:
    """Owns one reference to a C handle."""

    __slots__ = ("_finalize", "_handle")
    _release: Any
    __del__ = _Finalizer(operator.attrgetter("_finalize"))

    def __init__(self, handle: c_void_p) -> None:
        self._handle, self._finalize = handle, MethodType(self._release, handle)

    @classmethod
    def _handle_of(cls, value: object) -> c_void_p:
        """Refuse an object of another class, whose handle C would misread."""
        if not isinstance(value, cls):
            raise TypeError(f"expected a galileo {cls.__name__}, not {type(value).__name__}")
        return value._handle

    def __reduce__(self) -> str:
        raise TypeError(f"a galileo {type(self).__name__} cannot be pickled or copied")
