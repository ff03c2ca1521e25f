"""The array object, and the calls that its operators share with the functions."""

import functools
import math
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from ctypes import byref, c_int32, c_void_p
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, Literal, SupportsIndex, TypeAlias, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

# The modules behind some methods import this one, so those methods reach them through the package.
import galileo

from . import _native, _structs
from ._dtype import DType, as_dtype
from ._native import INT64_MIN, check, create, fill, int64s, lib
from ._numbers import BINARY, UNARY
from ._recording import CANNOT_FUSE, NumberStandIn, recording
from ._runtime import Context, DeviceLike, Queue, current_queue
from ._tensor import Tensor, TensorHandle

# Whatever stands for an array. Data on the host is copied to the device of the arrays beside it.
Operand: TypeAlias = "Array | complex | np.generic | NDArray[Any] | Sequence[Any]"
Precision: TypeAlias = Literal["default", "tf32", "split"]
_PRECISIONS = get_args(Precision)
_Operator: TypeAlias = Callable[["Array", Any], "Array"]

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")


def _prefix(name: str) -> Callable[["Array"], "Array"]:
    op = UNARY[name]
    return lambda x: unary(op, x, None)


def _infix(name: str) -> tuple[_Operator, _Operator, _Operator]:
    """The plain, the reflected and the in-place form of an operator."""
    op = BINARY[name]
    return (
        lambda x, other: binary(op, x, other, None) if isinstance(other, _OURS) else NotImplemented,
        lambda x, other: binary(op, other, x, None) if isinstance(other, _OURS) else NotImplemented,
        lambda x, other: binary(op, x, other, x),
    )


def _without_matrices(multiply: _Operator) -> _Operator:
    def method(x: "Array", other: Any) -> "Array":
        if type(other) is np.matrix:
            raise TypeError("`*` with a numpy.matrix is ambiguous: use `@` or galileo.multiply")
        return multiply(x, other)

    return method


def _like_numpys(name: str) -> Callable[..., "Array"]:
    """The method that NumPy's arrays have for the function `name`."""
    function = getattr(np, name)
    return lambda x, *arguments, **options: function(x, *arguments, **options)


class Array(Tensor):
    """A strided array on a device. `galileo.asarray` makes one; `numpy.asarray` copies it back."""

    __slots__ = ()
    # Dask gives mixed chunks to the class with the highest. NumPy's arrays have 0, and its
    # matrices and masked arrays 10 and 15, so those still run their own operators.
    __array_priority__ = 5.0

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
        """The view of the imaginary parts. Those of a real array are zeros, for reading only."""
        if self.dtype.kind == "c":
            return self._view(lib.galileo_tensor_imag)
        zero = galileo.zeros((), dtype=self.dtype, device=self._context)
        return galileo.broadcast_to(zero, self.shape)

    @imag.setter
    def imag(self, value: Operand) -> None:
        self._view(lib.galileo_tensor_imag)[...] = value

    def view(self, dtype: DType) -> "Array":
        """The same bytes as `dtype`. The last dimension shrinks or grows to fit another size."""
        return self._view(lib.galileo_tensor_reinterpret, as_dtype(dtype).number)

    def _is_row_major(self) -> bool:
        return bool(self._info().is_contiguous)

    def _cast(self, dtype: DType) -> "Array":
        if trace := recording.get():
            return trace.cast(self, dtype)
        queue = current_queue(self._context)
        return Array(
            create(lib.galileo_cast, queue, self._handle, dtype.number, None), self._context
        )

    def astype(self, dtype: DType | DTypeLike, *, copy: bool = True) -> "Array":
        """As `galileo.astype`."""
        return galileo.astype(self, as_dtype(dtype), copy=copy)

    def copy(self) -> "Array":
        """A row-major copy on the same device."""
        return self._cast(self.dtype)

    def reshape(self, *shape: Any) -> "Array":
        """As `galileo.reshape`, with the sizes in a tuple or one by one."""
        return galileo.reshape(self, shape[0] if len(shape) == 1 else shape)

    def transpose(self, *axes: Any) -> "Array":
        """As `galileo.permute_dims`. By default the axes are reversed."""
        return _like_numpys("transpose")(self, axes[0] if len(axes) == 1 else axes or None)

    def to_device(self, device: DeviceLike, /, *, stream: Queue | None = None) -> "Array":
        """Itself if it is on `device`, and otherwise a copy there, which `stream` may make."""
        with stream or galileo.context_of(device).queue:
            return galileo.asarray(self, device=galileo.context_of(device))

    sum, prod, mean = map(_like_numpys, ("sum", "prod", "mean"))
    min, max, argmin, argmax = map(_like_numpys, ("min", "max", "argmin", "argmax"))
    var, std, all, any, conj = map(_like_numpys, ("var", "std", "all", "any", "conj"))
    squeeze, ravel, swapaxes = map(_like_numpys, ("squeeze", "ravel", "swapaxes"))
    clip, cumsum, dot = map(_like_numpys, ("clip", "cumsum", "dot"))

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"api_version is {api_version!r}; Galileo has {API_VERSIONS}")
        return galileo

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("numpy.asarray copies a Galileo array; numpy.from_dlpack may share it")
        if self.dtype._widened is not self.dtype:
            return self._cast(self.dtype._widened).__array__(dtype)
        host = np.empty(self.shape, self.dtype.to_numpy())
        self._read(host)
        return host if dtype is None else host.astype(dtype, copy=False)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return galileo._numpy.call_ufunc(ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return galileo._numpy.call_function(function, types, arguments, options, self._context)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return galileo._dlpack.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return galileo._dlpack.device_of(self)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return galileo._pickling.reduce(self, int(protocol))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy()

    def __repr__(self) -> str:
        return galileo._printing.describe(self)

    def __str__(self) -> str:
        return galileo._printing.text_of(self)

    def __format__(self, specification: str) -> str:
        return format(self.item() if specification else str(self), specification)

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a 0-d array has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator["Array"]:
        return (self[i] for i in range(len(self)))

    def item(self) -> Any:
        """Its only element, as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.__array__().item()

    def tolist(self) -> Any:
        """Its elements, as nested lists of Python numbers."""
        return self.__array__().tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"{self.dtype} of shape {self.shape} is not one integer")
        return int(self)

    def __getitem__(self, key: Any, /) -> "Array":
        """The view for integers, slices, `...` and None, or a copy for arrays of integers."""
        return galileo._indexing.get(self, key)

    def __setitem__(self, key: Any, value: Any, /) -> None:
        """Assign to what `key` names, or one number to where a bool array is true."""
        galileo._indexing.assign(self, key, value)

    __abs__, __invert__ = _prefix("abs"), _prefix("bitwise_invert")
    __neg__, __pos__ = _prefix("negative"), _prefix("positive")
    __add__, __radd__, __iadd__ = _infix("add")
    __sub__, __rsub__, __isub__ = _infix("subtract")
    __mul__, __rmul__, __imul__ = map(_without_matrices, _infix("multiply"))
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

    def __matmul__(self, other: Operand, /) -> "Array":
        if isinstance(other, Array):
            return run(lib.galileo_matmul, None, self, None, self._handle, other._handle, None)
        return matmul(self, other) if isinstance(other, _OURS) else NotImplemented

    def __rmatmul__(self, other: Operand, /) -> "Array":
        return matmul(other, self) if isinstance(other, _OURS) else NotImplemented

    def __imatmul__(self, other: Operand, /) -> "Array":
        return matmul(self, other, out=self)


# What stands for an array. Any other class gets its own turn.
_OURS: Any = (Array, int, float, complex, np.generic, np.ndarray, list, tuple, range, NumberStandIn)


def require_array(name: str, x: object) -> Array:
    if not isinstance(x, Array):
        raise TypeError(
            f"{name} must be a Galileo array, not {type(x).__name__}: galileo.asarray makes one"
        )
    return x


def may_share_memory(*arrays: TensorHandle) -> bool:
    """False only if no two of them have a byte in common."""
    handles, answer = (c_void_p * len(arrays))(*[x._handle for x in arrays]), c_int32()
    check(lib.galileo_tensors_may_share_memory(len(arrays), handles, byref(answer)))
    return bool(answer.value)


def warn_of_lost_parts(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = f"a cast from {source.name} to {target.name} drops the imaginary part"
        level, package = 1, Path(__file__).parent
        frame: FrameType | None = sys._getframe()
        while frame and Path(frame.f_code.co_filename).is_relative_to(package):
            level, frame = level + 1, frame.f_back
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=level)


def allocate(
    shape: tuple[int, ...], dtype: DType, context: Context, options: object = None
) -> Array:
    sizes = int64s(shape)
    arguments = context._handle, dtype.number, len(sizes), sizes, options
    array = Array(create(lib.galileo_tensor_new, *arguments), context)
    if trace := recording.get():
        trace.made.append(array)
    return array


def upload(host: NDArray[Any], context: Context) -> Array:
    array = allocate(host.shape, as_dtype(dtype := host.dtype), context)
    array._write(np.ascontiguousarray(host, dtype if dtype.isnative else dtype.newbyteorder("=")))
    return array


def _check_is_plain(x: object) -> None:
    """Refuse what would lose its meaning as a plain array."""
    if not isinstance(x, _OURS):
        require_array("an operand that is no NumPy array, list or number", x)
    if isinstance(x, np.ndarray) and type(x) is not np.ndarray:
        if np.ma.is_masked(x):
            raise TypeError(
                "Galileo's arrays have no mask: pass x.filled(value) for a masked array"
            )
        if type(x).__array_ufunc__ is not np.ndarray.__array_ufunc__:
            raise TypeError(
                f"{type(x).__name__} has arithmetic of its own: pass numpy.asarray(x) to drop that"
            )


def as_array(x: Operand, *neighbours: object) -> Array:
    """`x` itself, or its copy where the first array or context among the `neighbours` is."""
    if isinstance(x, Array):
        return x
    if isinstance(x, NumberStandIn):
        return x._as_array()
    _check_is_plain(x)
    trace = recording.get()
    owners = (each._context if isinstance(each, Array) else each for each in neighbours)
    contexts = (each for each in owners if isinstance(each, Context))
    return galileo.asarray(x, device=next(contexts, trace.context if trace else None))


def as_arrays(*operands: Operand, out: object = None) -> list[Array]:
    """`as_array` of each, beside the others and `out`."""
    partner = next((x for x in operands if isinstance(x, Array)), out)
    return [as_array(x, partner) for x in operands]


def is_weak(x: object) -> bool:
    """Whether `x` is one of Python's numbers, which take the type of the array that they meet."""
    return isinstance(x, _NUMBERS) and not isinstance(x, np.generic)


def as_operand(x: Operand, partner: Array, op: int = 0) -> TensorHandle:
    """`x` as a tensor handle that can meet `partner`, in the binary `op` if that is given."""
    if isinstance(x, Array):
        return x
    if isinstance(x, np.generic) or (type(x) is np.ndarray and not x.ndim):
        # As in NumPy 2, these have a type of their own, unlike Python's numbers.
        typed = allocate((), as_dtype(x.dtype), partner._context)
        queue, number = current_queue(partner._context), _native.scalar(x.item())
        check(lib.galileo_fill(queue, number, None, typed._handle))
        return typed
    if not isinstance(x, _NUMBERS):
        return as_array(x, partner)
    number = as_number(x, partner, op)
    # -0 is equal to 0, so a cache would confuse them.
    return (_wrap_again if type(number) in (float, int) and number else _wrap)(number)


def is_huge(x: object) -> bool:
    """Whether `x` is an integer that no type holds."""
    return isinstance(x, int) and not INT64_MIN <= x < 2**64


def as_number(x: Any, partner: Array, op: int = 0) -> Any:
    """A Python number in the form in which it can meet `partner`."""
    if not is_huge(x):
        return x
    if partner.dtype.kind in "fc" or op in _OF_FLOATS:
        return float(x)
    return (math.inf if x > 0 else -math.inf) if op in _OF_ORDER else x


def _wrap(number: complex) -> TensorHandle:
    return TensorHandle(create(lib.galileo_tensor_from_scalar, _native.scalar(number)))


_wrap_again = functools.lru_cache(maxsize=256, typed=True)(_wrap)
_NUMBERS = (float, int, complex)
# The ops that compute integers as floats, and those that ask only which of two is greater.
_OF_FLOATS = {BINARY[name] for name in ("divide", "atan2", "copysign", "hypot", "logaddexp")}
_OF_ORDER = {op for name, op in BINARY.items() if name.startswith(("less", "greater", "logical"))}
_OF_ORDER |= {BINARY["equal"], BINARY["not_equal"]}


def run(allocating: Any, into: Any, x: Array, out: Array | None, *arguments: object) -> Array:
    """Call one of an op's two forms, on the current queue of the context of `x`."""
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    queue = current_queue(x._context)
    if out is None:
        check(allocating(queue, *arguments, byref(handle := c_void_p())))
        return Array(handle, x._context)
    check(into(queue, *arguments, require_array("out", out)._handle))
    return out


def unary(op: int, x: Operand, out: Array | None) -> Array:
    x = as_array(x, out)
    if trace := recording.get():
        return trace.unary(op, x, out)
    return run(lib.galileo_unary, lib.galileo_unary_into, x, out, op, x._handle, None)


def binary(op: int, x1: Operand, x2: Operand, out: Array | None) -> Array:
    if isinstance(x1, Array):
        array = x1
    elif isinstance(x2, Array) or (is_weak(x1) and not is_weak(x2)):
        x2 = array = as_array(x2, out)
    else:
        x1 = array = as_array(x1, out)
    if trace := recording.get():
        return trace.binary(op, x1, x2, array, out)
    a, b = as_operand(x1, array, op), as_operand(x2, array, op)
    arguments = op, a._handle, b._handle, None
    return run(lib.galileo_binary, lib.galileo_binary_into, array, out, *arguments)


def matmul(
    x1: Operand,
    x2: Operand,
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
    x1, x2 = as_arrays(x1, x2, out=out)
    arguments = x1._handle, x2._handle, byref(options)
    return run(lib.galileo_matmul, lib.galileo_matmul_into, x1, out, *arguments)


def product_options(
    precision: Precision, dtype: DType | DTypeLike | None
) -> _structs.MatmulOptions:
    options = fill(lib.galileo_matmul_options_init, _structs.MatmulOptions())
    options.precision = _native.constant("precision", precision, _PRECISIONS)
    options.dtype = 0 if dtype is None else as_dtype(dtype).number
    return options
