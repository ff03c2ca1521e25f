"""The array: a handle with a layout, on a context."""

import math
import weakref
from ctypes import byref, c_int32, c_size_t, c_void_p, py_object, sizeof
from types import MethodType
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from .._dtype import BY_NUMBER, DType, as_dtype
from .._native import Handle, abi, axes, check, lib, listed, unconverted
from .._runtime import Context, context_of, current_queue
from .recording import CANNOT_BRANCH, recording

_LOCATIONS = ("device", "on_chip", "host")
_get_info, _INFO_SIZE = unconverted("galileo_tensor_get_info"), c_size_t(sizeof(abi.TensorInfo))
_cast = unconverted("galileo_cast")
_describe = unconverted("galileo_python_describe", keeps_lock=True)
_describe.restype = py_object

if TYPE_CHECKING:
    from .._methods import Methods as _Methods
else:
    _Methods = object


class TensorHandle(Handle):
    """A tensor handle, which may wrap a scalar."""

    __slots__ = ()
    _release = unconverted("galileo_tensor_release")


class Array(TensorHandle, _Methods):
    """A strided array on a device. `galileo.asarray` makes one; `numpy.asarray` copies it back."""

    # The operators and most methods call functions that need this class, so `_methods` adds them.
    __slots__ = ("__weakref__", "_context", "_known")

    def __init__(self, shape: Any, dtype: Any = None) -> None:
        """`galileo.ndarray(shape, dtype)` is `empty`. The package passes a handle and a context."""
        is_handle = isinstance(shape, c_void_p)
        self._context: Context = dtype if is_handle else context_of()
        self._known: tuple[DType, tuple[int, ...]] | None = None
        super().__init__(shape if is_handle else c_void_p())
        if not is_handle:
            dtype = self._context.default_float if dtype is None else as_dtype(dtype)
            layout = dtype.number, len(sizes := axes(shape)), sizes
            check(lib.galileo_tensor_new(self._context._handle, *layout, None, byref(self._handle)))

    def _info(self) -> abi.TensorInfo:
        if status := _get_info(self._handle, byref(info := abi.TensorInfo()), _INFO_SIZE):
            check(status)
        return info

    def _learn(self) -> tuple[DType, tuple[int, ...]]:
        number, shape = _describe(self._handle)
        self._known = BY_NUMBER[number], shape
        return self._known

    def _view(self, function: Any, *arguments: object) -> "Array":
        view = pending_result(self._context)
        if status := function(self._handle, *arguments, byref(view._handle)):
            check(status)
        return view

    def _is_row_major(self) -> bool:
        return bool(self._info().is_contiguous)

    def _cast(self, dtype: DType) -> "Array":
        if trace := recording.get():
            return trace.cast(self, dtype)
        queue, copy = current_queue(self._context), pending_result(self._context)
        check(_cast(queue, self._handle, dtype.number, None, byref(copy._handle)))
        return copy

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

    @shape.setter
    def shape(self, sizes: Any) -> None:
        """Reshape this array in place, if its strides allow that. Its views keep their shapes."""
        try:
            view = self._view(lib.galileo_tensor_reshape, len(wanted := axes(sizes)), wanted)
        except NotImplementedError as needs_copy:
            raise AttributeError(f"{needs_copy}: use reshape") from None
        self._handle.value, view._handle.value = view._handle.value, self._handle.value
        self._known = None
        # Another thread may be in a call with the old handle, so that lives as long as the array.
        weakref.finalize(self, id, view).atexit = False

    @property
    def ndim(self) -> int:
        return len((self._known or self._learn())[1])

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """The bytes of its elements."""
        return self.size * self.dtype.itemsize

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self.dtype.itemsize

    @property
    def strides(self) -> tuple[int, ...]:
        """The distance between neighbours in each dimension, in bytes."""
        return tuple(stride * self.itemsize for stride in self.element_strides)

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


_new, _release = object.__new__, TensorHandle._release


def pending_result(context: Context) -> Array:
    """An array whose NULL handle a call is about to fill in, so that an interrupt which follows
    that call leaks nothing. It does what the constructor does, in less time."""
    array = _new(Array)
    array._handle = handle = c_void_p()
    array._finalize, array._context, array._known = MethodType(_release, handle), context, None
    return array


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
