"""What stands for an array: NumPy's arrays and scalars, lists and numbers."""

import functools
import math
import sys
import warnings
from array import array as BufferArray
from collections.abc import Sequence
from ctypes import byref
from pathlib import Path
from types import FrameType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._dtype import DType, as_dtype
from .._dtypes import complex64, float32
from .._native import INT64_MAX, INT64_MIN, check, counted, create, lib, unconverted
from .._numbers import BINARY
from .._runtime import Context, context_of, current_queue
from .array import Array, TensorHandle, pending_result, require_array
from .recording import NumberStandIn, recording

# Whatever stands for an array. Data on the host is copied to the device of the arrays beside it.
Operand: TypeAlias = "Array | complex | np.generic | NDArray[Any] | Sequence[Any]"
OPERANDS: Any = (
    Array,
    BufferArray,
    int,
    float,
    complex,
    np.generic,
    np.ndarray,
    list,
    tuple,
    range,
    NumberStandIn,
)
_new = unconverted("galileo_tensor_new")


def warn_of_lost_parts(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = f"a cast from {source.name} to {target.name} drops the imaginary part"
        level, package = 1, Path(__file__).parents[1]
        frame: FrameType | None = sys._getframe()
        while frame and Path(frame.f_code.co_filename).is_relative_to(package):
            level, frame = level + 1, frame.f_back
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=level)


def allocate(
    shape: tuple[int, ...], dtype: DType, context: Context, options: object = None
) -> Array:
    array = pending_result(context)
    check(_new(context._handle, dtype.number, *counted(shape), options, byref(array._handle)))
    if trace := recording.get():
        trace.made.append(array)
    return array


def inferred(host: Any, context: Context) -> DType:
    """The type for Python's own numbers, which follow the device's default float."""
    dtype = as_dtype(host.dtype)
    if context.default_float == float32:
        return {"f": float32, "c": complex64}.get(dtype.kind, dtype)
    return dtype


def on_host(x: Any, context: Context) -> NDArray[Any]:
    """`x` as a NumPy array, in the type that it takes on `context`."""
    host = np.asarray(x)
    is_pythons = type(x) in (int, float, complex, list, tuple, range)
    return host.astype(inferred(host, context).to_numpy(), copy=False) if is_pythons else host


def upload(host: NDArray[Any], context: Context) -> Array:
    array = allocate(host.shape, as_dtype(dtype := host.dtype), context)
    array._write(np.ascontiguousarray(host, dtype if dtype.isnative else dtype.newbyteorder("=")))
    return array


def _check_is_plain(x: object) -> None:
    """Refuse what would lose its meaning as a plain array."""
    if not isinstance(x, OPERANDS):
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
    context = next(contexts, None) or (trace.context if trace else context_of())
    return upload(on_host(x, context), context)


def as_arrays(*operands: Operand, out: object = None) -> list[Array]:
    """`as_array` of each, beside the others and `out`."""
    if set(map(type, operands)) == {Array}:
        return list(operands)  # type: ignore[arg-type]
    partner = next((x for x in operands if isinstance(x, Array)), out)
    return [as_array(x, partner) for x in operands]


def is_weak(x: object) -> bool:
    """Whether `x` is one of Python's numbers, which take the type of the array that they meet."""
    return isinstance(x, _NUMBERS) and not isinstance(x, np.generic)


def as_plain_operand(x: Any) -> TensorHandle | None:
    """The handle for an array or a real number whose form does not depend on its partner."""
    kind = type(x)
    if kind is Array:
        return x  # type: ignore[no-any-return]
    if kind is float:
        # -0 is equal to 0, so the cache would confuse them.
        return _wrap_again(x) if x or math.copysign(1, x) > 0 else _wrap(x)
    return _wrap_again(x) if kind is bool or (kind is int and INT64_MIN <= x <= INT64_MAX) else None


def as_operand(x: Operand, partner: Array, op: int = 0) -> TensorHandle:
    """`x` as a tensor handle that can meet `partner`, in the binary `op` if that is given."""
    if (plain := as_plain_operand(x)) is not None:
        return plain
    if isinstance(x, Array):
        return x
    if isinstance(x, np.generic) or (type(x) is np.ndarray and not x.ndim):
        # As in NumPy 2, these have a type of their own, unlike Python's numbers. That makes no
        # difference beside an array of the same type, and a number needs no launch.
        if op and partner.dtype._twin is x.dtype:
            return as_operand(x.item(), partner, op)
        typed = allocate((), as_dtype(x.dtype), partner._context)
        queue, number = current_queue(partner._context), _native.scalar(x.item())
        check(lib.galileo_fill(queue, number, None, typed._handle))
        return typed
    if not isinstance(x, _NUMBERS):
        return as_array(x, partner)
    return _wrap(as_number(x, partner, op))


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


def as_scalar(x: Any) -> _native.abi.Scalar:
    """A number as C takes it. An array of one element, of either library, stands for that."""
    number = x.item() if isinstance(x, Array | np.ndarray) else x
    return _native.scalar(float(number) if is_huge(number) else number)


def _wrap(number: complex) -> TensorHandle:
    return TensorHandle(create(lib.galileo_tensor_from_scalar, _native.scalar(number)))


_wrap_again = functools.lru_cache(maxsize=256, typed=True)(_wrap)
_NUMBERS = (float, int, complex)
# The ops that compute integers as floats, and those that ask only which of two is greater.
_OF_FLOATS = {BINARY[name] for name in ("divide", "atan2", "copysign", "hypot", "logaddexp")}
_OF_FLOATS.add(BINARY["heaviside"])
_OF_ORDER = {op for name, op in BINARY.items() if name.startswith(("less", "greater", "logical"))}
_OF_ORDER |= {BINARY["equal"], BINARY["not_equal"]}
