"""The standard's functions that rearrange an array, in terms of the library's views and copies."""

import math
import operator
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _dtypes, _ops
from ._array import Array, Operand, as_array, as_arrays
from ._creation import arange
from ._joining import concat
from ._native import one_or_several
from ._numbers import MAX_DIMS
from ._selection import where
from ._views import broadcast_to, permute_dims, reshape

Axes: TypeAlias = int | tuple[int, ...]


def broadcast_arrays(*arrays: Operand) -> list[Array]:
    """Views of the arrays in their common shape."""
    given = as_arrays(*arrays)
    shape = np.broadcast_shapes(*(x.shape for x in given))
    return [broadcast_to(x, shape) for x in given]


def expand_dims(x: Operand, /, axis: Axes = 0) -> Array:
    """The view with a new dimension of size 1 at `axis`, or at each of several."""
    x = as_array(x)
    ndim = x.ndim + np.size(axis)
    new, sizes = normalize_axis_tuple(axis, ndim), iter(x.shape)
    return reshape(x, [1 if d in new else next(sizes) for d in range(ndim)])


def squeeze(x: Operand, /, axis: Axes) -> Array:
    """The view without the dimensions `axis`, each of size 1."""
    x = as_array(x)
    gone = normalize_axis_tuple(axis, x.ndim)
    if any(x.shape[d] != 1 for d in gone):
        raise ValueError(f"axis {axis} of the shape {x.shape} does not have size 1")
    return reshape(x, [size for d, size in enumerate(x.shape) if d not in gone])


def moveaxis(x: Operand, source: Axes, destination: Axes, /) -> Array:
    """The view with the dimensions `source` at `destination`, and the others in their order."""
    x = as_array(x)
    ndim = x.ndim
    moved, places = (normalize_axis_tuple(axes, ndim) for axes in (source, destination))
    if len(moved) != len(places):
        raise ValueError(f"{len(moved)} axes cannot move to {len(places)} places")
    others = (d for d in range(ndim) if d not in moved)
    order = (moved[places.index(d)] if d in places else next(others) for d in range(ndim))
    return permute_dims(x, tuple(order))


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The views at each index along `axis`."""
    return tuple(moveaxis(x, axis, 0))


def _repeated(x: Array, axis: int, times: int, is_inner: bool) -> Array:
    """A copy in which each element along `axis`, or unless `is_inner` the whole, is repeated."""
    if (times := operator.index(times)) < 0:
        raise ValueError(f"an array cannot be repeated {times} times")
    before, after = x.shape[: axis + is_inner], x.shape[axis + is_inner :]
    if x.ndim == MAX_DIMS:
        # This leaves room for the dimension of the repeats.
        before, after = (math.prod(before),), (math.prod(after),)
    spread = broadcast_to(reshape(x, (*before, 1, *after)), (*before, times, *after))
    return reshape(spread.copy(), (*x.shape[:axis], x.shape[axis] * times, *x.shape[axis + 1 :]))


def repeat(x: Operand, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Each element `repeats` times, along `axis` or in row-major order."""
    if isinstance(repeats, Array) or np.shape(repeats) not in ((), (1,)):
        raise NotImplementedError(
            "an array of repeats gives a shape that depends on the data, which Galileo does not "
            "offer"
        )
    x, (times,) = as_array(x), one_or_several(repeats)
    if axis is None:
        x, axis = reshape(x, (-1,)), 0
    return _repeated(x, normalize_axis_index(axis, x.ndim), times, True)


def tile(x: Operand, repetitions: tuple[int, ...], /) -> Array:
    """Copies of `x` side by side, so many along each of its last dimensions."""
    x, given = as_array(x), tuple(map(operator.index, one_or_several(repetitions)))
    counts = (1,) * (x.ndim - len(given)) + given
    result = start = reshape(x, (1,) * (len(counts) - x.ndim) + x.shape)
    # The least first, so that nothing is made for a result that is empty or refused.
    for times, axis in sorted((times, axis) for axis, times in enumerate(counts) if times != 1):
        result = _repeated(result, axis, times, False)
    return result.copy() if result is start else result


def meshgrid(
    *arrays: Operand, indexing: Literal["xy", "ij"] = "xy", copy: bool = True, sparse: bool = False
) -> list[Array]:
    """Each vector spread over their grid. "xy" swaps its first two dimensions.

    Without `copy` the results are views of the vectors. With `sparse`, their other sizes stay 1.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing is {indexing!r}; it takes 'xy', 'ij'")
    places = list(range(len(arrays)))
    places[:2] = places[1::-1] if indexing == "xy" else places[:2]
    shapes = ([-1 if d == place else 1 for d in range(len(arrays))] for place in places)
    lines = list(map(reshape, as_arrays(*arrays), shapes))
    views = lines if sparse else broadcast_arrays(*lines)
    return [view.copy() for view in views] if copy else views


def _triangle(x: Operand, k: int, keeps_lower: bool) -> Array:
    x = as_array(x)
    if x.ndim < 2:
        raise ValueError(f"a triangle needs 2 dimensions or more, not the shape {x.shape}")
    rows, columns = x.shape[-2:]
    k = min(max(operator.index(k), -rows), columns)
    edge = arange(k, k + rows, dtype=_dtypes.int64, device=x.device)[:, None]
    column = arange(columns, dtype=_dtypes.int64, device=x.device)
    return where(column <= edge if keeps_lower else column >= edge, x, False)


def tril(x: Operand, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above the diagonal that starts `k` columns to the right."""
    return _triangle(x, k, True)


def triu(x: Operand, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below the diagonal that starts `k` columns to the right."""
    return _triangle(x, k, False)


def diff(
    x: Operand,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: "Operand | None" = None,
    append: "Operand | None" = None,
) -> Array:
    """The differences between neighbours along `axis`, taken `n` times.

    A number in `prepend` or `append` stands for one more element at that end of each line.
    """
    if (n := operator.index(n)) < 0:
        raise ValueError(f"n is {n}, and cannot be negative")
    x = as_array(x, prepend, append)
    axis = normalize_axis_index(axis, x.ndim)
    others: tuple[Any, ...] = (slice(None),) * axis
    edge = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    given = as_arrays(*[piece for piece in (prepend, x, append) if piece is not None])
    pieces = [piece if piece.ndim else broadcast_to(piece, edge) for piece in given]
    x = x if n and len(pieces) == 1 else concat(pieces, axis=axis)
    differ = _ops.not_equal if x.dtype.kind == "b" else _ops.subtract
    for _ in range(min(n, x.shape[axis] + 1)):
        x = differ(x[(*others, slice(1, None))], x[(*others, slice(-1))])
    return x
