"""The standard's functions that rearrange an array, in terms of the library's views and copies."""

import operator
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _dtypes, _ops
from ._array import Array, require_array
from ._creation import arange
from ._joining import concat
from ._selection import where
from ._views import broadcast_to, permute_dims, reshape

Axes: TypeAlias = int | tuple[int, ...]


def broadcast_arrays(*arrays: Array) -> list[Array]:
    """Views of the arrays in their common shape."""
    shape = np.broadcast_shapes(*(require_array("each array", x).shape for x in arrays))
    return [broadcast_to(x, shape) for x in arrays]


def expand_dims(x: Array, /, axis: Axes = 0) -> Array:
    """The view with a new dimension of size 1 at `axis`, or at each of several."""
    ndim = require_array("x", x).ndim + np.size(axis)
    new, sizes = normalize_axis_tuple(axis, ndim), iter(x.shape)
    return reshape(x, [1 if d in new else next(sizes) for d in range(ndim)])


def squeeze(x: Array, /, axis: Axes) -> Array:
    """The view without the dimensions `axis`, each of size 1."""
    gone = normalize_axis_tuple(axis, require_array("x", x).ndim)
    if any(x.shape[d] != 1 for d in gone):
        raise ValueError(f"axis {axis} of the shape {x.shape} does not have size 1")
    return reshape(x, [size for d, size in enumerate(x.shape) if d not in gone])


def moveaxis(x: Array, source: Axes, destination: Axes, /) -> Array:
    """The view with the dimensions `source` at `destination`, and the others in their order."""
    ndim = require_array("x", x).ndim
    moved, places = (normalize_axis_tuple(axes, ndim) for axes in (source, destination))
    if len(moved) != len(places):
        raise ValueError(f"{len(moved)} axes cannot move to {len(places)} places")
    others = (d for d in range(ndim) if d not in moved)
    order = (moved[places.index(d)] if d in places else next(others) for d in range(ndim))
    return permute_dims(x, tuple(order))


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The views at each index along `axis`."""
    return tuple(moveaxis(x, axis, 0))


def _repeated(x: Array, axis: int, times: int, is_inner: bool) -> Array:
    """A copy in which each element along `axis`, or unless `is_inner` the whole, is repeated."""
    if (times := operator.index(times)) < 0:
        raise ValueError(f"an array cannot be repeated {times} times")
    before, after = x.shape[: axis + is_inner], x.shape[axis + is_inner :]
    spread = broadcast_to(reshape(x, (*before, 1, *after)), (*before, times, *after))
    return reshape(spread.copy(), (*x.shape[:axis], x.shape[axis] * times, *x.shape[axis + 1 :]))


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Each element `repeats` times, along `axis` or in row-major order."""
    if isinstance(repeats, Array | Sequence | np.ndarray):
        raise NotImplementedError(
            "an array of repeats gives a shape that depends on the data, which Galileo does not "
            "offer"
        )
    if axis is None:
        x, axis = reshape(x, (-1,)), 0
    return _repeated(x, normalize_axis_index(axis, require_array("x", x).ndim), repeats, True)


def tile(x: Array, repetitions: tuple[int, ...], /) -> Array:
    """Copies of `x` side by side, so many along each of its last dimensions."""
    counts = (1,) * (require_array("x", x).ndim - len(repetitions)) + tuple(repetitions)
    result = start = reshape(x, (1,) * (len(counts) - x.ndim) + x.shape)
    for axis, times in enumerate(counts):
        result = result if times == 1 else _repeated(result, axis, times, False)
    return result.copy() if result is start else result


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> list[Array]:
    """Views that spread each vector over their grid. "xy" swaps its first two dimensions."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing is {indexing!r}; it takes 'xy', 'ij'")
    places = list(range(len(arrays)))
    places[:2] = places[1::-1] if indexing == "xy" else places[:2]
    shapes = ([-1 if d == place else 1 for d in range(len(arrays))] for place in places)
    return broadcast_arrays(*map(reshape, arrays, shapes))


def _triangle(x: Array, k: int, keeps_lower: bool) -> Array:
    if require_array("x", x).ndim < 2:
        raise ValueError(f"a triangle needs 2 dimensions or more, not the shape {x.shape}")
    rows, columns = x.shape[-2:]
    k = min(max(operator.index(k), -rows), columns)
    edge = arange(k, k + rows, dtype=_dtypes.int64, device=x.device)[:, None]
    column = arange(columns, dtype=_dtypes.int64, device=x.device)
    return where(column <= edge if keeps_lower else column >= edge, x, False)


def tril(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above the diagonal that starts `k` columns to the right."""
    return _triangle(x, k, True)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below the diagonal that starts `k` columns to the right."""
    return _triangle(x, k, False)


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Array | None = None,
    append: Array | None = None,
) -> Array:
    """The differences between neighbours along `axis`, taken `n` times."""
    if n < 0:
        raise ValueError(f"n is {n}, and cannot be negative")
    others = (slice(None),) * normalize_axis_index(axis, require_array("x", x).ndim)
    pieces = [piece for piece in (prepend, x, append) if piece is not None]
    x = x if n and len(pieces) == 1 else concat(pieces, axis=axis)
    differ = _ops.not_equal if x.dtype.kind == "b" else _ops.subtract
    for _ in range(min(n, x.shape[axis] + 1)):
        x = differ(x[(*others, slice(1, None))], x[(*others, slice(-1))])
    return x
