"""The standard's functions about element types."""

import ctypes
import dataclasses
import math
from typing import Any

import numpy as np

from .. import _dtypes
from .._core.array import Array
from .._core.operands import is_weak
from .._dtype import BY_NAME, BY_NUMBER, DType, as_dtype
from .._native import check, lib, scalar
from .._runtime import context_of

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def _type_of(x: Any) -> DType:
    return as_dtype(x.dtype if isinstance(x, Array | np.ndarray | np.generic) else x)


def _kind_of(number: object) -> Any:
    return next(kind for kind in (bool, int, float, complex) if isinstance(number, kind))


def result_type(*arrays_and_dtypes: Array | DType | complex) -> DType:
    """The type in which arrays of these types, and Python's numbers, meet."""
    pairs = [(x, is_weak(x)) for x in arrays_and_dtypes]
    dtypes = [_type_of(x) for x, weak in pairs if not weak]
    if not pairs:
        raise ValueError("result_type needs at least one array, type or number")
    # Python's numbers by themselves have their default types.
    dtypes = dtypes or [_dtypes.bool]
    result = ctypes.c_int32(dtypes[0].number)
    for dtype in dtypes[1:]:
        check(lib.galileo_dtype_promote(result.value, dtype.number, ctypes.byref(result)))
    kinds = {_kind_of(x) for x, weak in pairs if weak}
    for kind in kinds:
        device = next((x.device for x in arrays_and_dtypes if isinstance(x, Array)), None)
        arguments = result.value, scalar(kind(0)), context_of(device).default_float.number
        check(lib.galileo_dtype_promote_scalar(*arguments, ctypes.byref(result)))
    return BY_NUMBER[result.value]


def can_cast(from_: DType | Array, to: DType, /) -> bool:
    """Whether promotion leads from one type to the other."""
    return result_type(from_, to) is as_dtype(to)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is that type or of that kind, such as "real floating", or one of several."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    if kind not in _KINDS:
        raise ValueError(f"kind is {kind!r}; it takes {', '.join(map(repr, _KINDS))}")
    return as_dtype(dtype).kind in _KINDS[kind]


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType

    # NumPy's further attributes.
    tiny = property(lambda self: self.smallest_normal)
    smallest_subnormal = property(lambda self: self.smallest_normal * self.eps)
    epsneg = property(lambda self: self.eps / 2)
    precision = property(lambda self: int(-math.log10(self.eps)))
    resolution = property(lambda self: 10.0**-self.precision)
    nmant = property(lambda self: -int(math.log2(self.eps)))
    nexp = property(lambda self: self.bits - self.nmant - 1)
    minexp = property(lambda self: int(math.log2(self.smallest_normal)))
    maxexp = property(lambda self: 2 - self.minexp)


@dataclasses.dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: DType | Array, /) -> FloatInfo:
    """The limits of a float type, or of the parts of a complex one."""
    dtype = _type_of(type)
    if dtype.kind not in "fc":
        raise ValueError(f"{dtype} is not a float or complex type")
    part = dtype if dtype.kind == "f" else BY_NAME[f"float{4 * dtype.itemsize}"]
    wide = np.finfo(part.to_numpy())
    eps = 2**-7 if part is _dtypes.bfloat16 else float(wide.eps)
    most = (2 - eps) * 2.0 ** (wide.maxexp - 1)
    return FloatInfo(8 * part.itemsize, eps, most, -most, float(wide.smallest_normal), part)


def iinfo(type: DType | Array, /) -> IntegerInfo:
    """The limits of an integer type."""
    dtype = _type_of(type)
    if dtype.kind not in "iu":
        raise ValueError(f"{dtype} is not an integer type")
    limits = np.iinfo(dtype.to_numpy())
    return IntegerInfo(limits.bits, limits.max, limits.min, dtype)
