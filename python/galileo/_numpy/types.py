"""NumPy's names for the element types, and its functions about them."""

from typing import Any

import numpy as np

from .. import _dtypes
from .._core.array import Array
from .._core.operands import as_arrays
from .._dtype import DType, as_dtype
from .._functions import types
from .registry import implements

__all__ = [
    "bool_",
    "byte",
    "can_cast",
    "cdouble",
    "common_type",
    "complex_",
    "csingle",
    "double",
    "dtype",
    "float_",
    "half",
    "int_",
    "intc",
    "intp",
    "issubdtype",
    "long",
    "longlong",
    "min_scalar_type",
    "ndarray",
    "promote_types",
    "short",
    "single",
    "ubyte",
    "uint",
    "uintc",
    "uintp",
    "ulong",
    "ulonglong",
    "ushort",
]

ndarray = Array
bool_, half, single, csingle = _dtypes.bool, _dtypes.float16, _dtypes.float32, _dtypes.complex64
byte, short, intc, long = _dtypes.int8, _dtypes.int16, _dtypes.int32, as_dtype(np.long)
ubyte, ushort, uintc, ulong = _dtypes.uint8, _dtypes.uint16, _dtypes.uint32, as_dtype(np.ulong)
int_ = intp = longlong = _dtypes.int64
uint = uintp = ulonglong = _dtypes.uint64
double = float_ = _dtypes.float64
cdouble = complex_ = _dtypes.complex128


class _AnyType(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, DType | np.dtype)


class dtype(metaclass=_AnyType):
    """`dtype("f4")` is `galileo.float32`. Galileo's types and NumPy's are its instances."""

    def __new__(cls, dtype: Any) -> Any:
        return as_dtype(dtype)


implements(np.result_type)(types.result_type)
implements(np.isdtype)(types.isdtype)


@implements(np.can_cast)
def can_cast(from_: Any, to: Any, casting: Any = "safe") -> bool:
    """Whether promotion leads from one type to the other, or another of NumPy's rules allows it."""
    if casting == "safe":
        return types.can_cast(from_, to)
    return bool(np.can_cast(types.result_type(from_).to_numpy(), as_dtype(to).to_numpy(), casting))


@implements(np.promote_types)
def promote_types(type1: Any, type2: Any, /) -> DType:
    """The type in which arrays of these two types meet."""
    return types.result_type(as_dtype(type1), as_dtype(type2))


@implements(np.issubdtype)
def issubdtype(arg1: Any, arg2: Any) -> bool:
    """Whether the first type is the second, or is one of a class such as `floating`."""
    first, second = (x.to_numpy() if isinstance(x, DType) else x for x in (arg1, arg2))
    classes = np.generic, np.number, np.inexact, np.floating, np.complexfloating
    is_class = any(arg2 is each for each in classes)
    # bfloat16 shares the classes of float32, but it is not that type.
    is_narrow = any(isinstance(x, DType) and x._widened is not x for x in (arg1, arg2))
    return arg1 is arg2 if is_narrow and not is_class else bool(np.issubdtype(first, second))


@implements(np.common_type)
def common_type(*arrays: Any) -> DType:
    """The float or complex type in which the arrays meet, with float64 for integers."""
    dtypes = [x.dtype for x in as_arrays(*arrays)]
    if any(each.kind == "b" for each in dtypes):
        raise TypeError("an array of bools has no common type with numbers")
    return types.result_type(*[each if each.kind in "fc" else double for each in dtypes])


@implements(np.min_scalar_type)
def min_scalar_type(a: Any, /) -> DType:
    """The smallest type that holds a number, which it waits for, or the type of a larger array."""
    if isinstance(a, Array) and a.ndim:
        return a.dtype
    return as_dtype(np.min_scalar_type(np.asarray(a)))
