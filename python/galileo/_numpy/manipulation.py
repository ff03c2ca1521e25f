"""NumPy's functions that describe or rearrange one array."""

import math
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .._core import array as core
from .._core.array import Array
from .._core.operands import as_array
from .._functions import creation, joining, manipulation, views
from .._functions.creation import Shape, as_shape
from .._native import lib, one_or_several
from .flat import repeated_to
from .registry import check_order, implements, lacking

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "broadcast_to",
    "diff",
    "ediff1d",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "imag",
    "isfortran",
    "may_share_memory",
    "moveaxis",
    "ndim",
    "permute_dims",
    "ravel",
    "real",
    "reshape",
    "resize",
    "roll",
    "rollaxis",
    "rot90",
    "shape",
    "size",
    "squeeze",
    "swapaxes",
    "tile",
    "transpose",
]

implements(np.matrix_transpose, np.linalg.matrix_transpose)(views.matrix_transpose)
implements(np.unstack)(manipulation.unstack)
implements(np.repeat)(lambda a, repeats, axis=None: manipulation.repeat(a, repeats, axis=axis))


@implements(np.shape)
def shape(a: Any) -> tuple[int, ...]:
    """The size of each dimension of an array, a number or nested lists."""
    return a.shape if isinstance(a, Array) else np.shape(a)


@implements(np.ndim)
def ndim(a: Any) -> int:
    """The number of dimensions."""
    return a.ndim if isinstance(a, Array) else np.ndim(a)


@implements(np.size)
def size(a: Any, axis: Any = None) -> int:
    """The number of elements in all, or along some axes."""
    sizes = shape(a)
    axes = range(len(sizes)) if axis is None else normalize_axis_tuple(axis, len(sizes))
    return math.prod(sizes[d] for d in axes)


@implements(np.isfortran)
def isfortran(a: Array) -> bool:
    """Whether `a` is column-major without gaps, and not also row-major."""
    return a.flags.f_contiguous and not a.flags.c_contiguous


@implements(np.may_share_memory)
def may_share_memory(a: Any, b: Any, /, max_work: Any = None) -> bool:
    """False only if the two have no byte in common. Data on the host counts as separate."""
    return isinstance(a, Array) and isinstance(b, Array) and core.may_share_memory(a, b)


@implements(np.real)
def real(val: Any, *, out: Array | None = None) -> Array:
    """The real part. Without `out`, it is a view."""
    return views.real(val, out=out)


@implements(np.imag)
def imag(val: Any, *, out: Array | None = None) -> Array:
    """The imaginary part. That of a complex array is a view, without `out`."""
    return views.imag(val, out=out)


@implements(np.expand_dims)
def expand_dims(a: Any, axis: Any = 0) -> Array:
    """The view with a new dimension of size 1 at `axis`, or at each of several."""
    return manipulation.expand_dims(a, axis)


@implements(np.moveaxis)
def moveaxis(a: Any, source: Any, destination: Any) -> Array:
    """The view with the dimensions `source` at `destination`, and the others in their order."""
    return manipulation.moveaxis(a, source, destination)


@implements(np.rollaxis)
def rollaxis(a: Any, axis: int, start: int = 0) -> Array:
    """The view with the dimension `axis` before the one that is now at `start`."""
    a = as_array(a)
    axis, start = normalize_axis_index(axis, a.ndim), operator.index(start)
    if not -a.ndim <= start <= a.ndim:
        raise np.exceptions.AxisError(start, a.ndim, "start")
    start += a.ndim if start < 0 else 0
    return manipulation.moveaxis(a, axis, start - (axis < start))


@implements(np.broadcast_to)
def broadcast_to(array: Any, shape: Shape, subok: bool = False) -> Array:
    """The view that repeats `array` to fill `shape`."""
    return views.broadcast_to(array, shape)


@implements(np.broadcast_arrays)
def _broadcast_arrays(*args: Any, subok: bool = False) -> tuple[Array, ...]:
    """The standard has a list where NumPy has a tuple."""
    return tuple(manipulation.broadcast_arrays(*args))


def is_column_major(name: str, order: Any) -> bool:
    check_order(order)
    if order is not None and order.upper() in "AK":
        raise lacking(f"numpy.{name} with order={order!r}")
    return order in ("F", "f")


@implements(np.transpose)
def transpose(a: Any, axes: Any = None) -> Array:
    """The view whose dimension `i` is dimension `axes[i]` of `a`. By default they are reversed."""
    return as_array(a).T if axes is None else views.permute_dims(a, axes)


permute_dims = transpose


@implements(np.reshape)
def reshape(a: Any, shape: Shape, order: Any = "C", *, copy: bool | None = None) -> Array:
    """`a` with another shape, in which one size may be -1. It is a view where it can be."""
    if order == "C" or not is_column_major("reshape", order):
        return views.reshape(a, shape, copy=copy)
    return views.reshape(as_array(a).T, as_shape(shape)[::-1], copy=copy).T


@implements(np.ravel)
def ravel(a: Any, order: Any = "C") -> Array:
    """The elements as a vector. Unlike `reshape`, it is a view only of an array without gaps."""
    a = as_array(a).T if is_column_major("ravel", order) else as_array(a)
    if a._is_row_major():
        return views.reshape(a, -1)
    try:
        return views.reshape(a, -1, copy=False).copy()
    except ValueError:
        return views.reshape(a, -1)


@implements(np.resize)
def resize(a: Any, new_shape: Shape) -> Array:
    """A new array that repeats the elements of `a` to fill `new_shape`, or zeros if it has none."""
    a, sizes = as_array(a), as_shape(new_shape)
    if min(sizes, default=0) < 0:
        raise ValueError(f"the shape {sizes} has a negative size")
    if not a.size:
        return creation.zeros(sizes, dtype=a.dtype, device=a.device)
    count = math.prod(sizes)
    return views.reshape(repeated_to(a, count), sizes, copy=count <= a.size or None)


@implements(np.swapaxes)
def swapaxes(a: Any, axis1: int, axis2: int) -> Array:
    """The view with two dimensions swapped."""
    array = as_array(a)
    first, second = (normalize_axis_index(axis, array.ndim) for axis in (axis1, axis2))
    return array._view(lib.galileo_tensor_swapaxes, first, second)


@implements(np.squeeze)
def squeeze(a: Any, axis: Any = None) -> Array:
    """The view without the dimensions `axis`, each of size 1, or without all of that size."""
    if axis is None:
        axis = tuple(d for d, size in enumerate(shape(a)) if size == 1)
    return manipulation.squeeze(a, axis)


def at_least(rank: int, a: Array) -> Array:
    """NumPy puts the new dimensions first, but the third one last."""
    if a.ndim >= rank:
        return a
    return at_least(2, a)[..., None] if rank == 3 else a[(None,) * (rank - a.ndim)]


def _each_at_least(rank: int, arrays: tuple[Any, ...]) -> Any:
    results = tuple(at_least(rank, as_array(each, *arrays)) for each in arrays)
    return results[0] if len(results) == 1 else results


@implements(np.atleast_1d)
def atleast_1d(*arys: Any) -> Any:
    """The view of each array with at least one dimension."""
    return _each_at_least(1, arys)


@implements(np.atleast_2d)
def atleast_2d(*arys: Any) -> Any:
    """The view of each array with at least two dimensions. A vector becomes a row."""
    return _each_at_least(2, arys)


@implements(np.atleast_3d)
def atleast_3d(*arys: Any) -> Any:
    """The view of each array with at least three dimensions. A matrix gets a new last one."""
    return _each_at_least(3, arys)


@implements(np.flip)
def flip(m: Any, axis: Any = None) -> Array:
    """The view that runs backwards along some axes, or along all."""
    return views.flip(m, axis=axis)


@implements(np.flipud)
def flipud(m: Any) -> Array:
    """The view with the rows in reverse order."""
    return views.flip(m, axis=0)


@implements(np.fliplr)
def fliplr(m: Any) -> Array:
    """The view with the columns in reverse order."""
    return views.flip(m, axis=1)


@implements(np.rot90)
def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> Array:
    """The view that is turned `k` times by a right angle, from the first axis to the second."""
    m = as_array(m)
    if len(axes) != 2:
        raise ValueError(f"a rotation needs two axes, not {len(axes)}")
    first, second = normalize_axis_tuple(axes, m.ndim)
    turns = operator.index(k) % 4
    flipped = views.flip(m, axis=[(), (second,), (first, second), (first,)][turns])
    return swapaxes(flipped, first, second) if turns % 2 else flipped


@implements(np.roll)
def roll(a: Any, shift: Any, axis: Any = None, *, out: Array | None = None) -> Array:
    """`a` moved on along some axes, or in row-major order; what falls off comes back in front."""
    return joining.roll(a, shift, axis=axis, out=out)


@implements(np.tile)
def tile(A: Any, reps: Any) -> Array:
    """Copies of `A` side by side, so many along each of its last dimensions."""
    return manipulation.tile(as_array(A, reps), reps)


@implements(np.lib.stride_tricks.sliding_window_view)
def sliding_window_view(
    x: Any, window_shape: Any, axis: Any = None, *, subok: bool = False, writeable: bool = False
) -> Array:
    """The view of all windows of `window_shape`, with a new last dimension for each of `axis`."""
    view, sizes = as_array(x), as_shape(window_shape)
    named = range(view.ndim) if axis is None else one_or_several(axis)
    axes = [normalize_axis_index(each, view.ndim) for each in named]
    if len(axes) != len(sizes):
        raise ValueError(f"the window has {len(sizes)} sizes for {len(axes)} axes")
    for along, length in zip(axes, sizes, strict=True):
        view = views.sliding_window(view, length, axis=along)
    return view


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """The differences between neighbours along `axis`, taken `n` times.

    A number in `prepend` or `append` stands for one more element at that end of each line.
    """
    return manipulation.diff(a, n=n, axis=axis, prepend=prepend, append=append)


@implements(np.diff)
def _diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """For an `n` of 0 the standard still joins the ends, and NumPy gives `a` itself."""
    return as_array(a, prepend, append) if n == 0 else diff(a, n, axis, prepend, append)


@implements(np.ediff1d)
def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Array:
    """The differences between neighbours in row-major order, between `to_begin` and `to_end`."""
    line = views.reshape(as_array(ary, to_end, to_begin), -1)
    pieces = [to_begin, line[1:] - line[:-1], to_end]
    given = [as_array(each, line) for each in pieces if each is not None]
    cast = [each.astype(line.dtype, casting="same_kind", copy=False) for each in given]
    return cast[0] if len(cast) == 1 else joining.concat(cast, axis=None)
