"""The array: a handle with a layout, on a context."""

import math
from ctypes import byref, c_int32, c_void_p
from types import MethodType
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .._dtype import BY_NUMBER, DType
from .._native import Handle, abi, check, create, fill, lib, listed
from .._runtime import Context, current_queue
from .recording import CANNOT_BRANCH, recording

_LOCATIONS = ("device", "on_chip", "host")

if TYPE_CHECKING:
    from .._methods import Methods as _Methods
else:
    _Methods = object


class TensorHandle(Handle):
    """A tensor handle, which may wrap a scalar."""

    __slots__ = ()
    _release = lib.galileo_tensor_release


class Array(TensorHandle, _Methods):
    """A strided array on a device. `galileo.asarray` makes one; `numpy.asarray` copies it back."""

    # The operators and most methods call functions that need this class, so `_methods` adds them.
    __slots__ = ("__weakref__", "_context", "_known")

    def __init__(self, handle: c_void_p, context: Context) -> None:
        # As `Handle.__init__`, without the cost of a call for every result.
        self._handle, self._finalize = handle, MethodType(self._release, handle)
        self._context = context
        self._known: tuple[DType, tuple[int, ...]] | None = None

    def _info(self) -> abi.TensorInfo:
        return fill(lib.galileo_tensor_get_info, abi.TensorInfo(), self._handle)

    def _learn(self) -> tuple[DType, tuple[int, ...]]:
        info = self._info()
        self._known = BY_NUMBER[info.dtype], tuple(info.shape[: info.ndim])
        return self._known

    def _view(self, function: Any, *arguments: object) -> "Array":
        return Array(create(function, self._handle, *arguments), self._context)

    def _is_row_major(self) -> bool:
        return bool(self._info().is_contiguous)

    def _cast(self, dtype: DType) -> "Array":
        if trace := recording.get():
            return trace.cast(self, dtype)
        queue = current_queue(self._context)
        return Array(
            create(lib.galileo_cast, queue, self._handle, dtype.number, None), self._context
        )

    def _transfer(self, function: Any, host: NDArray[Any]) -> None:
        check(function(current_queue(self._context), self._handle, host.ctypes.data, host.nbytes))

    def _read(self, into: NDArray[Any]) -> None:
        if recording.get():
            raise TypeError(CANNOT_BRANCH)
        self._transfer(lib.galileo_tensor_read, into)

    def _write(self, data: NDArray[Any]) -> None:
        self._transfer(lib.galileo_tensor_write, data)

    @property
    def device(self) -> Context:
        """The context that it belongs to."""
        return self._context

    @property
    def dtype(self) -> DType:
        return (self._known or self._learn())[0]

    @property
    def shape(self) -> tuple[int, ...]:
        return (self._known or self._learn())[1]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """The bytes of its elements."""
        return self.size * self.dtype.itemsize

    @property
    def element_strides(self) -> tuple[int, ...]:
        """The distance between neighbours in each dimension, in elements."""
        return tuple(self._info().strides[: self.ndim])

    @property
    def offset(self) -> int:
        """Where its first element lies in its buffer, in elements."""
        return int(self._info().offset)

    @property
    def location(self) -> str:
        """Where its elements live: "device", "on_chip", or "host" for the caller's own memory."""
        return _LOCATIONS[int(self._info().location)]


def require_array(name: str, x: object) -> Array:
    if not isinstance(x, Array):
        raise TypeError(
            f"{name} must be a Galileo array, not {type(x).__name__}: galileo.asarray makes one"
        )
    return x


def may_share_memory(*arrays: TensorHandle) -> bool:
    """False only if no two of them have a byte in common."""
    check(lib.galileo_tensors_may_share_memory(*listed(arrays), byref(answer := c_int32())))
    return bool(answer.value)
