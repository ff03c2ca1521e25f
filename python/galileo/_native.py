"""Loads libgalileo, and turns its statuses into exceptions.

It also hands on the types and conversions of `_ffi`, which every call of the library needs.
"""

import ctypes
import os
from concurrent.futures import CancelledError
from ctypes import c_void_p
from pathlib import Path
from typing import Any, TypeVar

from numpy.linalg import LinAlgError

from ._ffi import abi as abi
from ._ffi.arguments import *  # noqa: F403
from ._ffi.handle import Handle as Handle
from ._ffi.handle import listed as listed
from ._ffi.library_name import INSTALLED

UNSUPPORTED, TIMEOUT = 200, 305


def _load() -> ctypes.CDLL:
    path = os.environ.get("GALILEO_LIBRARY") or str(Path(__file__).with_name(INSTALLED))
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        advice = "in a checkout, `make` builds it"
        raise ImportError(f"cannot load Galileo's library: {error}; {advice}") from error
    for name, (result, *parameters) in abi.SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


lib = _load()


def unconverted(name: str, *, keeps_lock: bool = False) -> Any:
    """A function for the most frequent calls, in which ctypes converts no argument.

    That halves the cost of a call. Each argument must be a ctypes object, None, or an int that is
    an int32 in C. With `keeps_lock`, it runs with the interpreter's lock held.
    """
    function = (ctypes.PyDLL(lib._name) if keeps_lock else lib)[name]
    function.restype = abi.SIGNATURES[name][0]
    return function


class NoOnChipMemoryError(MemoryError):
    """On-chip memory was required, and the device has none or no room in it."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    103: TypeError,
    104: IndexError,
    105: OverflowError,
    110: LinAlgError,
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
