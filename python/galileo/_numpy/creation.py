"""NumPy's functions that make, copy or cast an array, with `like=` too."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operands import as_array, is_weak
from .._dtype import as_dtype
from .._functions import creation
from .._functions.selection import where as choose
from .._functions.types import can_cast, result_type
from .._functions.views import broadcast_to, reshape
from .._runtime import Context
from .registry import CREATORS, check_cast, check_order, implements


@implements(np.empty_like)
def _empty_like(
    prototype: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> Array:
    check_order(order)
    a = as_array(prototype)
    dtype = a.dtype if dtype is None else as_dtype(dtype)
    if shape is None:
        return creation.empty_like(a, dtype=dtype, device=device)
    return creation.empty(shape, dtype=dtype, device=device or a.device)


@implements(np.full_like)
def _full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: Any = None,
    subok: bool = True,
    shape: Any = None,
    *,
    device: Any = None,
) -> Array:
    like = _empty_like(a, dtype, order, subok, shape, device=device)
    like[...] = fill_value
    return like


def _filled_like(value: bool) -> Callable[..., Array]:
    return lambda a, dtype=None, order=None, subok=True, shape=None, *, device=None: _full_like(
        a, value, dtype, order, subok, shape, device=device
    )


implements(np.zeros_like)(_filled_like(False))
implements(np.ones_like)(_filled_like(True))
implements(np.astype)(creation.astype)
implements(np.result_type)(result_type)


@implements(np.can_cast)
def _can_cast(from_: Any, to: Any, casting: Any = "safe") -> bool:
    source, target = result_type(from_), as_dtype(to)
    if casting == "safe":
        return can_cast(source, target)
    return bool(np.can_cast(source.to_numpy(), target.to_numpy(), casting))


@implements(np.copy)
def _copy(a: Array, order: Any = None, subok: bool = False) -> Array:
    check_order(order)
    return a.copy()


@implements(np.copyto)
def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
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
    choose(mask, _full_like(dst, src), dst, out=dst)
    return None


@implements(np.array, table=CREATORS)
def _array(
    context: Context,
    object: Any,
    dtype: Any = None,
    *,
    copy: bool | None = True,
    order: Any = None,
    subok: bool = False,
    ndmin: int = 0,
) -> Array:
    check_order(order)
    x = creation.asarray(object, dtype=dtype, device=context, copy=copy)
    if (
        x is object
        and order in ("C", "F")
        and not (x if order == "C" else x.transpose())._is_row_major()
    ):
        if copy is False:
            raise ValueError(f"the array cannot take order={order!r} without a copy")
        x = x.copy() if order == "C" else x.transpose().copy().transpose()
    return x if x.ndim >= ndmin else reshape(x, (1,) * (ndmin - x.ndim) + x.shape)


@implements(np.asarray, np.asanyarray, table=CREATORS)
def _asarray(
    context: Context,
    a: Any,
    dtype: Any = None,
    order: Any = None,
    *,
    device: Any = None,
    copy: bool | None = None,
) -> Array:
    return _array(device or context, a, dtype, copy=copy, order=order)


@implements(np.ascontiguousarray, table=CREATORS)
def _ascontiguousarray(context: Context, a: Any, dtype: Any = None) -> Array:
    return _array(context, a, dtype, copy=None, order="C", ndmin=1)


def _of_shape(function: Callable[..., Array]) -> Callable[..., Array]:
    def make(
        context: Context, shape: Any, dtype: Any = None, order: Any = None, *, device: Any = None
    ) -> Array:
        check_order(order)
        return function(shape, dtype=dtype, device=device or context)

    return make


for _name in ("empty", "zeros", "ones"):
    implements(getattr(np, _name), table=CREATORS)(_of_shape(getattr(creation, _name)))


@implements(np.full, table=CREATORS)
def _full(
    context: Context,
    shape: Any,
    fill_value: Any,
    dtype: Any = None,
    order: Any = None,
    *,
    device: Any = None,
) -> Array:
    check_order(order)
    return creation.full(shape, fill_value, dtype=dtype, device=device or context)


@implements(np.arange, table=CREATORS)
def _arange(
    context: Context,
    start: Any = None,
    stop: Any = None,
    step: Any = None,
    dtype: Any = None,
    *,
    device: Any = None,
) -> Array:
    numbers = 0 if start is None else start, stop, 1 if step is None else step
    return creation.arange(*numbers, dtype=dtype, device=device or context)


@implements(np.eye, table=CREATORS)
def _eye(
    context: Context,
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: Any = None,
    order: Any = None,
    *,
    device: Any = None,
) -> Array:
    check_order(order)
    return creation.eye(N, M, k=k, dtype=dtype, device=device or context)


@implements(np.identity, table=CREATORS)
def _identity(context: Context, n: int, dtype: Any = None) -> Array:
    return _eye(context, n, dtype=dtype)
