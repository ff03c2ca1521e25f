"""The ownership of C handles."""

import operator
from collections.abc import Sequence
from ctypes import c_void_p
from types import MethodType
from typing import Any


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


def listed(owners: Sequence[Handle]) -> tuple[int, Any]:
    """A count and a C array of handles, which the caller keeps alive."""
    addresses = b"".join([owner._handle for owner in owners])
    return len(owners), (c_void_p * len(owners)).from_buffer_copy(addresses)
