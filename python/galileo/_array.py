"""The array object, and the calls that its operators share with the functions."""

from ctypes import byref, c_void_p
from types import EllipsisType
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._dtype import BY_NUMBER, DType, as_dtype
from ._native import INT64_MAX, INT64_MIN, Handle, check, create, fill, int64, int64s, lib
from ._runtime import Context, current_queue

Operand: TypeAlias = "Array | complex | np.generic"
_Index: TypeAlias = SupportsIndex | slice | EllipsisType | None

_ABS, _NEGATIVE = 1, 2
_ADD, _SUBTRACT, _MULTIPLY, _DIVIDE = 1, 2, 3, 4


class _Tensor(Handle):
    """A tensor handle, which may wrap a scalar."""

    __slots__ = ()
    _release = lib.galileo_tensor_release


class Array(_Tensor):
    """A strided array on a device. `galileo.asarray` makes one; `numpy.asarray` copies it back."""

    __slots__ = ("__weakref__", "_context")

    # Keeps NumPy from copying an operand to the host behind the caller's back.
    __array_ufunc__ = None

    def __init__(self, handle: c_void_p, context: Context) -> None:
        self._handle = handle
        self._context = context

    def _info(self) -> _native.TensorInfo:
        return fill(lib.galileo_tensor_get_info, _native.TensorInfo(), self._handle)

    def _view(self, function: Any, *arguments: object) -> "Array":
        return Array(create(function, self._handle, *arguments), self._context)

    @property
    def device(self) -> Context:
        """The context that it belongs to."""
        return self._context

    @property
    def dtype(self) -> DType:
        return BY_NUMBER[self._info().dtype]

    @property
    def shape(self) -> tuple[int, ...]:
        info = self._info()
        return tuple(info.shape[: info.ndim])

    @property
    def ndim(self) -> int:
        return int(self._info().ndim)

    @property
    def size(self) -> int:
        return int(self._info().count)

    @property
    def mT(self) -> "Array":
        """The view with the last two dimensions swapped."""
        return self._view(lib.galileo_tensor_matrix_transpose)

    @property
    def T(self) -> "Array":
        """The transposed view of a matrix."""
        if self.ndim != 2:
            raise ValueError(f".T needs 2 dimensions, not {self.ndim}: use .mT or permute_dims")
        return self.mT

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Galileo array cannot become a NumPy array without a copy")
        host = np.empty(self.shape, self.dtype.to_numpy())
        queue = current_queue(self._context)
        check(lib.galileo_tensor_read(queue, self._handle, host.ctypes.data, host.nbytes))
        return host if dtype is None else host.astype(dtype, copy=False)

    def __repr__(self) -> str:
        return f"<Array {self.shape} {self.dtype.name} on {self._context.device.label}>"

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a 0-d array has no length")
        return self.shape[0]

    def _item(self) -> Any:
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.__array__().item()

    def __bool__(self) -> bool:
        return bool(self._item())

    def __int__(self) -> int:
        return int(self._item())

    def __float__(self) -> float:
        return float(self._item())

    def __complex__(self) -> complex:
        return complex(self._item())

    def __eq__(self, other: object) -> bool:
        # Python's default would compare identities, and silently answer False.
        raise NotImplementedError("comparing arrays is unsupported")

    def __getitem__(self, key: _Index | tuple[_Index, ...]) -> "Array":
        """The view for integers, slices, `...` and None."""
        keys = key if isinstance(key, tuple) else (key,)
        skipped = self.ndim - sum(k is not None and k is not ... for k in keys)
        if skipped < 0 or sum(k is ... for k in keys) > 1:
            raise IndexError(f"too many indices for an array of shape {self.shape}")
        view, axis = self, 0
        for k in keys:
            if k is ...:
                axis += skipped
            elif k is None:
                shape = int64s((*view.shape[:axis], 1, *view.shape[axis:]))
                view, axis = view._view(lib.galileo_tensor_reshape, len(shape), shape), axis + 1
            elif isinstance(k, slice):
                view, axis = view._view(lib.galileo_tensor_slice, axis, *_bounds(k)), axis + 1
            elif isinstance(k, bool | list | Array | np.ndarray):
                raise NotImplementedError("indexing by arrays or booleans is unsupported")
            else:
                view = view._view(lib.galileo_tensor_select, axis, int64(k))
        return view

    def __setitem__(self, key: _Index | tuple[_Index, ...], value: Operand) -> None:
        view = self[key]
        source = as_operand(value, view)
        queue = current_queue(self._context)
        check(lib.galileo_cast_into(queue, source._handle, None, view._handle))

    def __abs__(self) -> "Array":
        return unary(_ABS, self, None)

    def __neg__(self) -> "Array":
        return unary(_NEGATIVE, self, None)

    def __add__(self, other: Operand) -> "Array":
        return binary(_ADD, self, other, None)

    def __radd__(self, other: Operand) -> "Array":
        return binary(_ADD, other, self, None)

    def __iadd__(self, other: Operand) -> "Array":
        return binary(_ADD, self, other, self)

    def __sub__(self, other: Operand) -> "Array":
        return binary(_SUBTRACT, self, other, None)

    def __rsub__(self, other: Operand) -> "Array":
        return binary(_SUBTRACT, other, self, None)

    def __isub__(self, other: Operand) -> "Array":
        return binary(_SUBTRACT, self, other, self)

    def __mul__(self, other: Operand) -> "Array":
        return binary(_MULTIPLY, self, other, None)

    def __rmul__(self, other: Operand) -> "Array":
        return binary(_MULTIPLY, other, self, None)

    def __imul__(self, other: Operand) -> "Array":
        return binary(_MULTIPLY, self, other, self)

    def __truediv__(self, other: Operand) -> "Array":
        return binary(_DIVIDE, self, other, None)

    def __rtruediv__(self, other: Operand) -> "Array":
        return binary(_DIVIDE, other, self, None)

    def __itruediv__(self, other: Operand) -> "Array":
        return binary(_DIVIDE, self, other, self)

    def __matmul__(self, other: "Array") -> "Array":
        return matmul(self, other)

    def __imatmul__(self, other: "Array") -> "Array":
        return matmul(self, other, out=self)


def _bounds(key: slice) -> tuple[int, int, int]:
    """Start, stop and step as 64-bit integers, the extremes standing for the ends."""

    def clamped(value: SupportsIndex | None, default: int) -> int:
        return default if value is None else min(max(value.__index__(), INT64_MIN), INT64_MAX)

    step = clamped(key.step, 1)
    first, last = (INT64_MIN, INT64_MAX) if step > 0 else (INT64_MAX, INT64_MIN)
    return clamped(key.start, first), clamped(key.stop, last), step


def require_array(name: str, x: object) -> Array:
    if not isinstance(x, Array):
        raise TypeError(
            f"{name} must be a Galileo array, not {type(x).__name__}: galileo.asarray makes one"
        )
    return x


def allocate(shape: tuple[int, ...], dtype: DType, context: Context) -> Array:
    sizes = int64s(shape)
    handle = create(lib.galileo_tensor_new, context._handle, dtype.number, len(sizes), sizes, None)
    return Array(handle, context)


def upload(host: NDArray[Any], context: Context) -> Array:
    dtype = as_dtype(host.dtype)
    array = allocate(host.shape, dtype, context)
    packed = np.ascontiguousarray(host, host.dtype.newbyteorder("="))
    queue = current_queue(context)
    check(lib.galileo_tensor_write(queue, array._handle, packed.ctypes.data, packed.nbytes))
    return array


def as_operand(x: Operand, partner: Array) -> _Tensor:
    """`x` as a tensor handle that can meet `partner`."""
    if isinstance(x, np.generic):
        # As in NumPy 2, these have a type of their own, unlike Python's numbers.
        return upload(np.asarray(x), partner._context)
    if not isinstance(x, int | float | complex):
        return require_array("an operand", x)
    if isinstance(x, int) and abs(x) > INT64_MAX and partner.dtype.kind in ("float", "complex"):
        x = float(x)
    return _Tensor(create(lib.galileo_tensor_from_scalar, _native.scalar(x)))


def run(allocating: Any, into: Any, x: Array, out: Array | None, *arguments: object) -> Array:
    """Call one of an op's two forms, on the current queue of the context of `x`."""
    queue = current_queue(x._context)
    if out is None:
        return Array(create(allocating, queue, *arguments), x._context)
    check(into(queue, *arguments, require_array("out", out)._handle))
    return out


def unary(op: int, x: Array, out: Array | None) -> Array:
    handle = require_array("x", x)._handle
    return run(lib.galileo_unary, lib.galileo_unary_into, x, out, op, handle, None)


def binary(op: int, x1: Operand, x2: Operand, out: Array | None) -> Array:
    array = x1 if isinstance(x1, Array) else require_array("x1 or x2", x2)
    a = x1 if isinstance(x1, Array) else as_operand(x1, array)
    b = x2 if isinstance(x2, Array) else as_operand(x2, array)
    arguments = op, a._handle, b._handle, None
    return run(lib.galileo_binary, lib.galileo_binary_into, array, out, *arguments)


def matmul(
    x1: Array, x2: Array, /, *, out: Array | None = None, alpha: complex = 1, beta: complex = 0
) -> Array:
    """`alpha * x1 @ x2 + beta * out`, with NumPy's rules for vectors and batches."""
    options = fill(lib.galileo_matmul_options_init, _native.MatmulOptions())
    options.alpha, options.beta = _native.scalar(alpha), _native.scalar(beta)
    arguments = require_array("x1", x1)._handle, require_array("x2", x2)._handle, byref(options)
    return run(lib.galileo_matmul, lib.galileo_matmul_into, x1, out, *arguments)
