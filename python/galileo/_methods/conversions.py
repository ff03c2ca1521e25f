"""An array as a NumPy array, a number, text or a pickle."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

import contextlib
import ctypes
import operator
import os
import pickle
from ctypes import byref, c_size_t
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _pickling
from .._core.array import Array
from .._core.recording import recording
from .._functions import printing
from .._native import check, unconverted
from .._runtime import current_queue

_read = unconverted("galileo_tensor_read")
_C_TYPES: dict[str, Any] = {
    "bool": ctypes.c_uint8,
    "float32": ctypes.c_float,
    "float64": ctypes.c_double,
    **{
        name: getattr(ctypes, f"c_{name}")
        for bits in (8, 16, 32, 64)
        for name in (f"int{bits}", f"uint{bits}")
    },
}


def _check_is_alike(name: str, host: object, x: Array) -> None:
    if not isinstance(host, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, not {type(host).__name__}")
    if host.dtype != x.dtype.to_numpy():
        raise TypeError(f"{name} is {host.dtype}, and the array is {x.dtype}")
    if host.shape != x.shape:
        raise ValueError(f"{name} has shape {host.shape}, and the array has {x.shape}")


class Conversions:
    def __array__(
        self: Array, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        if copy is False:
            raise ValueError("numpy.asarray copies a Galileo array; numpy.from_dlpack may share it")
        if self.dtype._widened is not self.dtype:
            return self._cast(self.dtype._widened).__array__(dtype)
        host = np.empty(self.shape, self.dtype.to_numpy())
        self._read(host)
        return host if dtype is None else host.astype(dtype, copy=False)

    def __reduce_ex__(self: Array, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _pickling.reduce(self, int(protocol))

    def __copy__(self: Array) -> Array:
        return self.copy()

    def __deepcopy__(self: Array, memo: object) -> Array:
        return self.copy()

    def __repr__(self: Array) -> str:
        return printing.describe(self)

    def __str__(self: Array) -> str:
        return printing.text_of(self)

    def __format__(self: Array, specification: str) -> str:
        return format(self.item() if specification else str(self), specification)

    def item(self: Array, *place: Any) -> Any:
        """Its only element as a Python number, or that at some indices or at a flat one."""
        if place:
            place = place[0] if isinstance(place[0], tuple) else place
            indices = tuple(map(operator.index, place))
            return (self.flat[indices[0]] if len(indices) == 1 else self[indices]).item()
        dtype, shape = self._known or self._learn()
        if shape and self.size != 1:
            raise ValueError(f"an array of shape {shape} is not one number")
        if dtype.name not in _C_TYPES or recording.get():
            return self.__array__().item()
        number, size = _C_TYPES[dtype.name](), c_size_t(dtype.itemsize)
        check(_read(current_queue(self._context), self._handle, byref(number), size))
        return number.value != 0 if dtype.kind == "b" else number.value

    def tolist(self: Array) -> Any:
        """Its elements, as nested lists of Python numbers."""
        return self.__array__().tolist()

    def get(
        self: Array,
        stream: Any = None,
        order: Any = "C",
        out: NDArray[Any] | None = None,
        blocking: bool = True,
    ) -> NDArray[Any]:
        """A copy on the host, as in CuPy. It always waits."""
        with stream or contextlib.nullcontext():
            host = np.asarray(self.__array__(), order=order)
        if out is None:
            return host
        _check_is_alike("out", out, self)
        out[...] = host
        return out

    def set(self: Array, arr: NDArray[Any], stream: Any = None) -> None:
        """Copy a NumPy array of the same shape and type into it, as in CuPy."""
        _check_is_alike("arr", arr, self)
        with stream or contextlib.nullcontext():
            self[...] = arr

    def tobytes(self: Array, order: Any = "C") -> bytes:
        """The bytes of its elements, in row-major or column-major order."""
        return np.ravel(self, order).view(np.uint8).__array__().tobytes()

    def tofile(self: Array, fid: Any, sep: str = "", format: str = "%s") -> None:
        """Write its elements to a file, as bytes or with a `sep` as text."""
        (self if sep else np.ravel(self).view(np.uint8)).__array__().tofile(fid, sep, format)

    def dumps(self: Array) -> bytes:
        """Its pickle."""
        return pickle.dumps(self)

    def dump(self: Array, file: Any) -> None:
        """Write its pickle to a path or an open file."""
        is_path = isinstance(file, str | os.PathLike)
        with open(file, "wb") if is_path else contextlib.nullcontext(file) as opened:
            pickle.dump(self, opened)

    def __round__(self: Array, ndigits: int | None = None) -> Any:
        """Python's `round` of its only element, which NumPy would have given as a scalar."""
        return round(self.item(), ndigits)

    def __bool__(self: Array) -> bool:
        return bool(self.item())

    def __int__(self: Array) -> int:
        return int(self.item())

    def __float__(self: Array) -> float:
        return float(self.item())

    def __complex__(self: Array) -> complex:
        return complex(self.item())

    def __index__(self: Array) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"{self.dtype} of shape {self.shape} is not one integer")
        return int(self)
