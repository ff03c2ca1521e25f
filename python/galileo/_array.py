"""The array object, and the calls that its operators share with the functions."""

import warnings
from collections.abc import Callable
from ctypes import byref, c_void_p
from types import EllipsisType
from typing import Any, Literal, SupportsIndex, TypeAlias, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native, _structs
from ._dtype import BY_NUMBER, DType, as_dtype
from ._native import INT64_MAX, INT64_MIN, Handle, check, create, fill, int64, int64s, lib
from ._numbers import BINARY, UNARY
from ._runtime import Context, current_queue

Operand: TypeAlias = "Array | complex | np.generic"
Precision: TypeAlias = Literal["default", "tf32", "split"]
_PRECISIONS = get_args(Precision)
_LOCATIONS = ("device", "on_chip", "host")
_Index: TypeAlias = SupportsIndex | slice | EllipsisType | None
_Operator: TypeAlias = Callable[["Array", Any], "Array"]


def _prefix(name: str) -> Callable[["Array"], "Array"]:
    op = UNARY[name]
    return lambda x: unary(op, x, None)


def _infix(name: str) -> tuple[_Operator, _Operator, _Operator]:
    """The plain, the reflected and the in-place form of an operator."""
    op = BINARY[name]
    return (
        lambda x, other: binary(op, x, other, None),
        lambda x, other: binary(op, other, x, None),
        lambda x, other: binary(op, x, other, x),
    )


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

    def _info(self) -> _structs.TensorInfo:
        return fill(lib.galileo_tensor_get_info, _structs.TensorInfo(), self._handle)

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
    def strides(self) -> tuple[int, ...]:
        """The distance between neighbours in each dimension, in elements."""
        info = self._info()
        return tuple(info.strides[: info.ndim])

    @property
    def offset(self) -> int:
        """Where its first element lies in its buffer, in elements."""
        return int(self._info().offset)

    @property
    def location(self) -> str:
        """Where its elements live: "device", "on_chip", or "host" for the caller's own memory."""
        return _LOCATIONS[int(self._info().location)]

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

    @property
    def real(self) -> "Array":
        """The view of the real parts."""
        return self._view(lib.galileo_tensor_real)

    @real.setter
    def real(self, value: Operand) -> None:
        self.real[...] = value

    @property
    def imag(self) -> "Array":
        """The view of the imaginary parts of a complex array."""
        return self._view(lib.galileo_tensor_imag)

    @imag.setter
    def imag(self, value: Operand) -> None:
        self.imag[...] = value

    def view(self, dtype: DType) -> "Array":
        """The same bytes as `dtype`. The last dimension shrinks or grows to fit another size."""
        return self._view(lib.galileo_tensor_reinterpret, as_dtype(dtype).number)

    def _cast(self, dtype: DType) -> "Array":
        queue = current_queue(self._context)
        return Array(
            create(lib.galileo_cast, queue, self._handle, dtype.number, None), self._context
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Galileo array cannot become a NumPy array without a copy")
        if self.dtype.widened != self.dtype:
            return self._cast(self.dtype.widened).__array__(dtype)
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

    def __getitem__(self, key: "_Index | tuple[_Index, ...] | Array") -> "Array":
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

    def __setitem__(self, key: "_Index | tuple[_Index, ...] | Array", value: Operand) -> None:
        """Assign to a view, or fill with a number where a bool array is true."""
        queue = current_queue(self._context)
        if isinstance(key, Array) and key.dtype.kind == "bool":
            if key.shape != self.shape[: key.ndim]:
                raise IndexError(f"a mask of shape {key.shape} does not fit {self.shape}")
            mask, number = key[(..., *[None] * (self.ndim - key.ndim))], _native.scalar(value)
            check(lib.galileo_masked_fill(queue, mask._handle, number, None, self._handle))
            return
        view = self[key]
        source = as_operand(value, view)
        if isinstance(source, Array):
            warn_of_lost_parts(source.dtype, self.dtype)
        check(lib.galileo_cast_into(queue, source._handle, None, view._handle))

    __abs__, __invert__ = _prefix("abs"), _prefix("bitwise_invert")
    __neg__, __pos__ = _prefix("negative"), _prefix("positive")
    __add__, __radd__, __iadd__ = _infix("add")
    __sub__, __rsub__, __isub__ = _infix("subtract")
    __mul__, __rmul__, __imul__ = _infix("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _infix("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _infix("floor_divide")
    __mod__, __rmod__, __imod__ = _infix("remainder")
    __pow__, __rpow__, __ipow__ = _infix("pow")
    __and__, __rand__, __iand__ = _infix("bitwise_and")
    __or__, __ror__, __ior__ = _infix("bitwise_or")
    __xor__, __rxor__, __ixor__ = _infix("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _infix("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _infix("bitwise_right_shift")
    __lt__, __gt__ = _infix("less")[0], _infix("greater")[0]
    __le__, __ge__ = _infix("less_equal")[0], _infix("greater_equal")[0]
    __eq__, __ne__ = _infix("equal")[0], _infix("not_equal")[0]  # type: ignore[assignment]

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


def warn_of_lost_parts(source: DType, target: DType) -> None:
    if source.kind == "complex" and target.kind not in ("complex", "bool"):
        message = f"a cast from {source.name} to {target.name} drops the imaginary part"
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=3)


def allocate(
    shape: tuple[int, ...], dtype: DType, context: Context, options: object = None
) -> Array:
    sizes = int64s(shape)
    arguments = context._handle, dtype.number, len(sizes), sizes, options
    return Array(create(lib.galileo_tensor_new, *arguments), context)


def upload(host: NDArray[Any], context: Context) -> Array:
    dtype = as_dtype(host.dtype)
    array = allocate(host.shape, dtype, context)
    packed = np.ascontiguousarray(host, host.dtype.newbyteorder("="))
    queue = current_queue(context)
    check(lib.galileo_tensor_write(queue, array._handle, packed.ctypes.data, packed.nbytes))
    return array


def as_operand(x: Operand, partner: Array) -> _Tensor:
    """`x` as a tensor handle that can meet `partner`."""
    if isinstance(x, Array):
        return x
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
    a, b = as_operand(x1, array), as_operand(x2, array)
    arguments = op, a._handle, b._handle, None
    return run(lib.galileo_binary, lib.galileo_binary_into, array, out, *arguments)


def matmul(
    x1: Array,
    x2: Array,
    /,
    *,
    out: Array | None = None,
    alpha: complex = 1,
    beta: complex = 0,
    precision: Precision = "default",
    dtype: DType | DTypeLike | None = None,
    conjugate: tuple[bool, bool] = (False, False),
) -> Array:
    """`alpha * x1 @ x2 + beta * out`, with NumPy's rules for vectors and batches.

    `precision` is the arithmetic that float32 and complex64 may use. `dtype` is the product's type,
    as if both inputs were cast to it. `conjugate` says which of them are conjugated first.
    """
    options = product_options(precision, dtype)
    if alpha != 1 or beta != 0:
        options.alpha, options.beta = _native.scalar(alpha), _native.scalar(beta)
    options.conjugate_a, options.conjugate_b = conjugate
    arguments = require_array("x1", x1)._handle, require_array("x2", x2)._handle, byref(options)
    return run(lib.galileo_matmul, lib.galileo_matmul_into, x1, out, *arguments)


def product_options(
    precision: Precision, dtype: DType | DTypeLike | None
) -> _structs.MatmulOptions:
    options = fill(lib.galileo_matmul_options_init, _structs.MatmulOptions())
    options.precision = _native.constant("precision", precision, _PRECISIONS)
    options.dtype = 0 if dtype is None else as_dtype(dtype).number
    return options
