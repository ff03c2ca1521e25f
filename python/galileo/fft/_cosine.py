"""Discrete cosine and sine transforms, with SciPy's definitions."""

from ctypes import byref
from typing import Any, Protocol

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array
from .._ffi.arguments import int64
from .._native import lib
from ._transforms import Integers, Norm, options_of


def transform(
    name: str, x: Operand, kind: int, s: Integers, axes: Integers, norm: Norm, out: Any
) -> Array:
    """`name` is dct, dst, idct or idst."""
    x, op = as_array(x, out), name.removeprefix("i")
    forms = (
        (lib.galileo_dct, lib.galileo_dct_into)
        if op == "dct"
        else (lib.galileo_dst, lib.galileo_dst_into)
    )
    options = options_of(s, axes, norm, x.ndim if axes is None else 0)
    return run(*forms, x, out, x._handle, int64(kind), name != op, byref(options))


class AlongOneAxis(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        *,
        out: Array | None = None,
    ) -> Array: ...


class AlongAxes(Protocol):
    def __call__(
        self,
        x: Operand,
        /,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        *,
        out: Array | None = None,
    ) -> Array: ...


def _both_forms(name: str, summary: str) -> tuple[AlongOneAxis, AlongAxes]:
    def along_one_axis(
        x: Operand,
        /,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        *,
        out: Array | None = None,
    ) -> Array:
        if n == -1:
            raise ValueError(f"the length of a {name} is -1, and cannot be negative")
        return transform(name, x, type, None if n is None else (n,), (axis,), norm, out)

    def along_axes(
        x: Operand,
        /,
        type: int = 2,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = None,
        *,
        out: Array | None = None,
    ) -> Array:
        return transform(name, x, type, s, axes, norm, out)

    along_one_axis.__name__ = along_one_axis.__qualname__ = name
    along_axes.__name__ = along_axes.__qualname__ = f"{name}n"
    along_one_axis.__doc__ = f'{summary} of `type` 1 to 4. With `norm="ortho"` it is orthogonal.'
    along_axes.__doc__ = f"`{name}` along `axes`: by default all, or as many last ones as `s` has."
    return along_one_axis, along_axes


dct, dctn = _both_forms("dct", "The discrete cosine transform")
idct, idctn = _both_forms("idct", "The inverse of the discrete cosine transform")
dst, dstn = _both_forms("dst", "The discrete sine transform")
idst, idstn = _both_forms("idst", "The inverse of the discrete sine transform")
