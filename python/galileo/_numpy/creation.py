"""NumPy's functions that make, copy or cast an array."""

from typing import Any, Literal

import numpy as np

from .. import _ops
from .._core.array import Array
from .._core.operands import as_array, is_weak
from .._core.recording import recording
from .._dtype import as_dtype
from .._functions import creation, joining, reductions
from .._functions.creation import Shape, as_shape
from .._functions.selection import where as choose
from .._functions.types import result_type
from .._functions.views import broadcast_to, reshape
from .._runtime import DeviceLike, context_of
from .registry import CREATORS, check_cast, check_order, implements, lacking

__all__ = [
    "array",
    "asanyarray",
    "asarray",
    "asarray_chkfinite",
    "ascontiguousarray",
    "asfortranarray",
    "copy",
    "copyto",
    "empty",
    "empty_like",
    "full",
    "full_like",
    "ones",
    "ones_like",
    "require",
    "zeros",
    "zeros_like",
]

implements(np.astype)(creation.astype)


def _letter(order: Any) -> str:
    """ "C" or "F" if `order` asks for that layout, and "" if any will do."""
    check_order(order)
    return "" if order is None or order.upper() in "AK" else str(order.upper())


def has_order(x: Array, order: Any) -> bool:
    letter = _letter(order)
    return not letter or (x if letter == "C" else x.T)._is_row_major()


def cast_in_order(x: Array, dtype: Any, order: Any) -> Array:
    """A copy, which is column-major if `order` is "F" and otherwise row-major."""
    if order is not None and _letter(order) == "F" and not recording.get():
        return creation.astype(x.T, dtype).T
    return creation.astype(x, dtype)


@implements(np.empty, table=CREATORS)
def empty(
    shape: Shape,
    dtype: Any = None,
    order: Any = None,
    *,
    device: DeviceLike = None,
    on_chip: Literal["prefer", "require"] | None = None,
    eager: bool = False,
) -> Array:
    """An array whose contents are unspecified.

    `on_chip` asks for global memory on the device's own chip. `eager` takes the memory now, where
    most drivers would at first use.
    """
    if order is not None and _letter(order) == "F":
        return empty(as_shape(shape)[::-1], dtype, device=device, on_chip=on_chip, eager=eager).T
    return creation.empty(shape, dtype=dtype, device=device, on_chip=on_chip, eager=eager)


@implements(np.zeros, table=CREATORS)
def zeros(
    shape: Shape, dtype: Any = None, order: Any = None, *, device: DeviceLike = None
) -> Array:
    """An array of zeros."""
    made = empty(shape, dtype, order, device=device)
    made[...] = False
    return made


@implements(np.ones, table=CREATORS)
def ones(shape: Shape, dtype: Any = None, order: Any = None, *, device: DeviceLike = None) -> Array:
    """An array of ones."""
    made = empty(shape, dtype, order, device=device)
    made[...] = True
    return made


@implements(np.full, table=CREATORS)
def full(
    shape: Shape,
    fill_value: Any,
    dtype: Any = None,
    order: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """An array that holds `fill_value` everywhere."""
    made = creation.full(shape, fill_value, dtype=dtype, device=device)
    return made if order is None or has_order(made, order) else copy(made, order)


@implements(np.empty_like)
def empty_like(
    prototype: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`empty` with the shape, type and device of `prototype`, unless others are given."""
    if shape is None and (order is None or _letter(order) != "F" or recording.get()):
        return creation.empty_like(prototype, dtype=dtype, device=device)
    a = as_array(prototype)
    dtype, shape = a.dtype if dtype is None else dtype, a.shape if shape is None else shape
    return empty(shape, dtype, order, device=device or a.device)


@implements(np.full_like)
def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`full` with the shape, type and device of `a`, unless others are given."""
    made = empty_like(a, dtype, order, subok, shape, device=device)
    made[...] = fill_value
    return made


@implements(np.zeros_like)
def zeros_like(
    a: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`zeros` with the shape, type and device of `a`, unless others are given."""
    return full_like(a, False, dtype, order, subok, shape, device=device)


@implements(np.ones_like)
def ones_like(
    a: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: DeviceLike = None,
) -> Array:
    """`ones` with the shape, type and device of `a`, unless others are given."""
    return full_like(a, True, dtype, order, subok, shape, device=device)


def _starts_with_array(nested: Any) -> bool:
    while type(nested) in (list, tuple) and nested:
        nested = nested[0]
    return isinstance(nested, Array)


@implements(np.asarray, np.asanyarray, table=CREATORS)
def asarray(
    a: Any,
    dtype: Any = None,
    order: Any = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
) -> Array:
    """An array on the device, from a NumPy array, a number, nested lists or another array.

    Data on the host is copied. With `copy=False`, a CPU device shares it as `from_dlpack` does.
    """
    if type(a) in (list, tuple) and copy is not False and _starts_with_array(a):
        # Lists of arrays are joined on the device, where NumPy would fetch each of them.
        x = joining.stack([asarray(each, dtype, device=context_of(device)) for each in a])
    else:
        x = creation.asarray(a, dtype=dtype, device=device, copy=copy)
    if order is None or has_order(x, order):
        return x
    if copy is False:
        raise ValueError(f"the array cannot take order={order!r} without a copy")
    return cast_in_order(x, x.dtype, order)


asanyarray = asarray


@implements(np.array, table=CREATORS)
def array(
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: Any = None,
    subok: bool = False,
    ndmin: int = 0,
    device: DeviceLike = None,
) -> Array:
    """`asarray` that copies by default, and gives at least `ndmin` dimensions."""
    x = asarray(object, dtype, order, device=device, copy=copy)
    return x if x.ndim >= ndmin else reshape(x, (1,) * (ndmin - x.ndim) + x.shape)


@implements(np.ascontiguousarray, table=CREATORS)
def ascontiguousarray(a: Any, dtype: Any = None, *, device: DeviceLike = None) -> Array:
    """`a` itself if it is row-major without gaps, and otherwise such a copy."""
    return array(a, dtype, copy=None, order="C", ndmin=1, device=device)


@implements(np.asfortranarray, table=CREATORS)
def asfortranarray(a: Any, dtype: Any = None, *, device: DeviceLike = None) -> Array:
    """`a` itself if it is column-major without gaps, and otherwise such a copy."""
    return array(a, dtype, copy=None, order="F", ndmin=1, device=device)


@implements(np.asarray_chkfinite)
def asarray_chkfinite(a: Any, dtype: Any = None, order: Any = None) -> Array:
    """`asarray` that refuses infinities and NaN. It waits for the answer."""
    x = asarray(a, dtype, order)
    if not reductions.all(_ops.isfinite(x)):
        raise ValueError("the array must not contain infinities or NaN")
    return x


_LAYOUTS = {"C": "C", "C_CONTIGUOUS": "C", "CONTIGUOUS": "C"}
_LAYOUTS |= {"F": "F", "F_CONTIGUOUS": "F", "FORTRAN": "F"}


@implements(np.require, table=CREATORS)
def require(
    a: Any, dtype: Any = None, requirements: Any = None, *, device: DeviceLike = None
) -> Array:
    """`asarray` with a layout. "OWNDATA" always copies, and every array is "ALIGNED"."""
    wanted = {each.upper() for each in requirements or ()}
    copies = {"O", "OWNDATA", "W", "WRITEABLE"}
    if unknown := wanted - {*_LAYOUTS, *copies, "A", "ALIGNED", "E", "ENSUREARRAY"}:
        raise lacking(f"requirement {min(unknown)!r}")
    orders = {_LAYOUTS[each] for each in wanted & _LAYOUTS.keys()}
    if len(orders) > 1:
        raise ValueError("an array cannot be required to be both row-major and column-major")
    x = asarray(a, dtype, order := min(orders, default=None), device=device)
    is_shared = bool(wanted & {"O", "OWNDATA"}) and x is a
    is_locked = bool(wanted & {"W", "WRITEABLE"}) and not x.flags.writeable
    return copy(x, order) if is_shared or is_locked else x


@implements(np.copy)
def copy(a: Any, order: Any = None, subok: bool = False) -> Array:
    """A copy on the same device. It is row-major, unless `order` is "F"."""
    a = as_array(a)
    return cast_in_order(a, a.dtype, order)


@implements(np.copyto)
def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    """Assign `src` to the elements of `dst` at which `where` is true."""
    if not isinstance(dst, Array):
        return np.copyto(dst, np.asarray(src), casting, np.asarray(where))
    # One of Python's numbers has the type of `dst`, unless it is of a higher kind.
    dtype = result_type(dst, src) if is_weak(src) else (src := as_array(src, dst)).dtype
    check_cast(dtype, dst.dtype, casting)
    if where is True:
        dst[...] = src
        return None
    mask = broadcast_to(as_array(where, dst), dst.shape)
    check_cast(mask.dtype, as_dtype(bool), "safe")
    choose(mask, full_like(dst, src), dst, out=dst)
    return None
