"""An array's views, copies, indexing, and the methods that NumPy's arrays have."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

from collections.abc import Callable, Iterator
from ctypes import byref, py_object
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._core.array import Array, pending_result
from .._core.operands import Operand, as_plain_operand
from .._core.recording import recording
from .._dtype import DType, as_dtype
from .._functions import indexing
from .._functions.creation import asarray, astype, zeros
from .._functions.views import broadcast_to, reshape
from .._native import check, lib, unconverted
from .._numpy.registry import check_cast, check_order
from .._runtime import DeviceLike, Queue, context_of, current_queue

# These read the usual keys themselves, and decline the others.
_index = unconverted("galileo_python_index", keeps_lock=True)
_assign = unconverted("galileo_python_assign", keeps_lock=True)
_DECLINED = -1
_transpose = unconverted("galileo_tensor_matrix_transpose")


def _like_numpys(name: str) -> Callable[..., Array]:
    """The method that NumPy's arrays have for the function `name`."""
    function = getattr(np, name)
    return lambda x, *arguments, **options: function(x, *arguments, **options)


class Elements:
    @property
    def mT(self: Array) -> Array:
        """The view with the last two dimensions swapped."""
        return self._view(_transpose)

    @property
    def T(self: Array) -> Array:
        """The transposed view of a matrix."""
        if self.ndim != 2:
            raise ValueError(f".T needs 2 dimensions, not {self.ndim}: use .mT or permute_dims")
        return self.mT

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

    def view(self: Array, dtype: DType) -> Array:
        """The same bytes as `dtype`. The last dimension shrinks or grows to fit another size."""
        return self._view(lib.galileo_tensor_reinterpret, as_dtype(dtype).number)

    def astype(
        self: Array,
        dtype: DType | DTypeLike,
        *,
        copy: bool = True,
        order: str = "K",
        casting: str = "unsafe",
        subok: bool = True,
    ) -> Array:
        """As `galileo.astype`. `casting` is NumPy's rule for what is allowed."""
        dtype = as_dtype(dtype)
        if casting != "unsafe":
            check_cast(self.dtype, dtype, casting)
        check_order(order)
        is_misplaced = (
            order in "CF" and not (self if order == "C" else self.transpose())._is_row_major()
        )
        return astype(self, dtype, copy=copy or is_misplaced)

    def copy(self: Array, order: str = "C") -> Array:
        """A row-major copy on the same device."""
        check_order(order)
        return self._cast(self.dtype)

    def reshape(self: Array, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
        """As `galileo.reshape`, with the sizes in a tuple or one by one."""
        sizes = shape[0] if len(shape) == 1 else shape
        if order == "C":
            return reshape(self, sizes, copy=copy)
        return _like_numpys("reshape")(self, sizes, order, copy=copy)

    def transpose(self: Array, *axes: Any) -> Array:
        """As `galileo.permute_dims`. By default the axes are reversed."""
        return _like_numpys("transpose")(self, axes[0] if len(axes) == 1 else axes or None)

    def to_device(self: Array, device: DeviceLike, /, *, stream: Queue | None = None) -> Array:
        """Itself if it is on `device`, and otherwise a copy there, which `stream` may make."""
        with stream or context_of(device).queue:
            return asarray(self, device=context_of(device))

    sum, prod, mean = map(_like_numpys, ("sum", "prod", "mean"))
    min, max, argmin, argmax = map(_like_numpys, ("min", "max", "argmin", "argmax"))
    var, std, all, any, conj = map(_like_numpys, ("var", "std", "all", "any", "conj"))
    squeeze, ravel, swapaxes = map(_like_numpys, ("squeeze", "ravel", "swapaxes"))
    clip, cumsum, dot = map(_like_numpys, ("clip", "cumsum", "dot"))

    def __len__(self: Array) -> int:
        if not self.ndim:
            raise TypeError("a 0-d array has no length")
        return self.shape[0]

    def __iter__(self: Array) -> Iterator[Array]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self: Array, key: Any, /) -> Array:
        """The view for integers, slices, `...` and None, or a copy for arrays of integers."""
        view = pending_result(self._context)
        status = _index(self._handle, py_object(key), byref(view._handle))
        if status == _DECLINED:
            return indexing.get(self, key)
        if status:
            check(status)
        return view

    def __setitem__(self: Array, key: Any, value: Any, /) -> None:
        """Assign to what `key` names, or one number to where a bool array is true."""
        source, status = as_plain_operand(value), _DECLINED
        if source is not None and not recording.get():
            queue = current_queue(self._context)
            status = _assign(queue, self._handle, py_object(key), source._handle)
        if status == _DECLINED:
            indexing.assign(self, key, value)
        elif status:
            check(status)
