"""An array's views, copies and indexing."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

from collections.abc import Iterator
from ctypes import byref, py_object
from typing import Any

from numpy.typing import DTypeLike

from .._core.array import Array, pending_result
from .._core.operands import Operand, as_plain_operand
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._functions import indexing
from .._functions.creation import asarray, astype, zeros
from .._functions.views import broadcast_to, permute_dims, reshape
from .._native import check, lib, unconverted
from .._numpy import manipulation
from .._numpy.creation import cast_in_order, has_order
from .._numpy.registry import check_cast
from .._runtime import DeviceLike, Queue, context_of, current_queue

# These read the usual keys themselves, and decline the others.
_index = unconverted("galileo_python_index", keeps_lock=True)
_assign = unconverted("galileo_python_assign", keeps_lock=True)
_DECLINED = -1
_transpose = unconverted("galileo_tensor_matrix_transpose")


class Elements:
    @property
    def mT(self: Array) -> Array:
        """The view with the last two dimensions swapped."""
        return self._view(_transpose)

    @property
    def T(self: Array) -> Array:
        """The view with the dimensions in reverse order."""
        return self.mT if self.ndim == 2 else permute_dims(self, tuple(range(self.ndim))[::-1])

    @property
    def real(self: Array) -> Array:
        """The view of the real parts."""
        return self._view(lib.galileo_tensor_real)

    @real.setter
    def real(self: Array, value: Operand) -> None:
        self.real[...] = value

    @property
    def imag(self: Array) -> Array:
        """The view of the imaginary parts. Those of a real array are zeros, for reading only."""
        if self.dtype.kind == "c":
            return self._view(lib.galileo_tensor_imag)
        zero = zeros((), dtype=self.dtype, device=self._context)
        return broadcast_to(zero, self.shape)

    @imag.setter
    def imag(self: Array, value: Operand) -> None:
        self._view(lib.galileo_tensor_imag)[...] = value

    def view(self: Array, dtype: DType | DTypeLike | None = None) -> Array:
        """The same bytes as `dtype`. The last dimension shrinks or grows to fit another size."""
        dtype = self.dtype if dtype is None else as_dtype(dtype)
        return self._view(lib.galileo_tensor_reinterpret, dtype.number)

    def astype(
        self: Array,
        dtype: DType | DTypeLike,
        order: str = "K",
        casting: str = "unsafe",
        subok: bool = True,
        copy: bool = True,
    ) -> Array:
        """As `galileo.astype`. `casting` is NumPy's rule for what is allowed."""
        dtype = as_dtype(dtype)
        if casting != "unsafe":
            check_cast(self.dtype, dtype, casting)
        if order == "K" or (not copy and dtype is self.dtype and has_order(self, order)):
            return astype(self, dtype, copy=copy)
        return cast_in_order(self, dtype, order)

    def copy(self: Array, order: str = "C") -> Array:
        """A copy on the same device. It is row-major, unless `order` is "F"."""
        return self._cast(self.dtype) if order == "C" else cast_in_order(self, self.dtype, order)

    def reshape(self: Array, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
        """As `galileo.reshape`, with the sizes in a tuple or one by one."""
        sizes = shape[0] if len(shape) == 1 else shape
        if order == "C":
            return reshape(self, sizes, copy=copy)
        return manipulation.reshape(self, sizes, order, copy=copy)

    def transpose(self: Array, *axes: Any) -> Array:
        """As `galileo.permute_dims`. By default the axes are reversed."""
        return manipulation.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def to_device(self: Array, device: DeviceLike, /, *, stream: Queue | None = None) -> Array:
        """Itself if it is on `device`, and otherwise a copy there, which `stream` may make."""
        with stream or context_of(device).queue:
            return asarray(self, device=context_of(device))

    def __len__(self: Array) -> int:
        if not self.ndim:
            raise TypeError("a 0-d array has no length")
        return self.shape[0]

    def __iter__(self: Array) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self: Array, key: Any, /) -> Array:
        """The view for integers, slices, `...` and None, or a copy for indices and masks."""
        view = pending_result(self._context)
        status = _index(self._handle, py_object(key), byref(view._handle))
        if status == _DECLINED:
            return indexing.get(self, key)
        if status:
            check(status)
        return view

    def __setitem__(self: Array, key: Any, value: Any, /) -> None:
        """Assign to what `key` names."""
        source, status = as_plain_operand(value), _DECLINED
        if source is not None and not recording.get():
            queue = current_queue(self._context)
            status = _assign(queue, self._handle, py_object(key), source._handle)
        if status == _DECLINED:
            indexing.assign(self, key, value)
        elif status:
            check(status)
