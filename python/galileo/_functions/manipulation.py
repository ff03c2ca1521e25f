"""The standard's functions that rearrange an array.

A fused expression has no views in it, so those that a fused function may call are also spelled out
here, in views of its arguments and elementwise ops.
"""

import operator
from ctypes import byref, c_void_p
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .. import _dtypes, _ops
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays
from .._core.recording import recording, unrecorded
from .._native import (
    INT64_MAX,
    INT64_MIN,
    abi,
    axes,
    check,
    fill,
    int64,
    int64s,
    lib,
    listed,
    one_or_several,
)
from .._runtime import current_queue
from .creation import ones
from .joining import concat
from .selection import where
from .views import broadcast_to, reshape

Axes: TypeAlias = int | tuple[int, ...]


def _counted(axis: Axes, ndim: int) -> tuple[int, Any]:
    """As C takes them. NumPy's own check raises the AxisError that callers expect."""
    named = int64s(normalize_axis_tuple(axis, ndim))
    return len(named), named


def _count(times: int) -> int:
    if (times := int64(times)) < 0:
        raise ValueError(f"an array cannot be repeated {times} times")
    return times


def broadcast_arrays(*arrays: Operand) -> list[Array]:
    """Views of the arrays in their common shape."""
    given = as_arrays(*arrays)
    shape = np.broadcast_shapes(*(x.shape for x in given))
    return [broadcast_to(x, shape) for x in given]


def expand_dims(x: Operand, /, axis: Axes = 0) -> Array:
    """The view with a new dimension of size 1 at `axis`, or at each of several."""
    x = as_array(x)
    return x._view(lib.galileo_tensor_expand_dims, *_counted(axis, x.ndim + len(axes(axis))))


def squeeze(x: Operand, /, axis: Axes) -> Array:
    """The view without the dimensions `axis`, each of size 1."""
    x = as_array(x)
    return x._view(lib.galileo_tensor_squeeze, *_counted(axis, x.ndim))


def moveaxis(x: Operand, source: Axes, destination: Axes, /) -> Array:
    """The view with the dimensions `source` at `destination`, and the others in their order."""
    x = as_array(x)
    moves = *_counted(source, x.ndim), *_counted(destination, x.ndim)
    return x._view(lib.galileo_tensor_moveaxis, *moves)


def unstack(x: Operand, /, *, axis: int = 0) -> tuple[Array, ...]:
    """The views at each index along `axis`."""
    return tuple(moveaxis(x, axis, 0))


def repeat(x: Operand, /, repeats: "int | Operand", axis: int | None = None) -> Array:
    """Each element `repeats` times, along `axis` or in row-major order.

    `repeats` may have a count for each element, and then the call waits once.
    """
    x = as_array(x, repeats)
    along = INT64_MAX if axis is None else normalize_axis_index(axis, x.ndim)
    if isinstance(repeats, Array) or np.shape(repeats) not in ((), (1,)):
        counts = as_array(repeats if np.size(repeats) else np.empty(0, np.int64), x)
        return run(lib.galileo_repeat_each, None, x, None, x._handle, counts._handle, along, None)
    (times,) = one_or_several(repeats)  # type: ignore[arg-type]
    return run(lib.galileo_repeat, None, x, None, x._handle, _count(times), along, None)


def tile(x: Operand, repetitions: tuple[int, ...], /) -> Array:
    """Copies of `x` side by side, so many along each of its last dimensions."""
    x, counts = as_array(x), int64s(map(_count, one_or_several(repetitions)))
    if recording.get() and all(count == 1 for count in counts):
        return expand_dims(x, tuple(range(len(counts) - x.ndim))).copy()
    return run(lib.galileo_tile, None, x, None, x._handle, len(counts), counts, None)


def meshgrid(
    *arrays: Operand, indexing: Literal["xy", "ij"] = "xy", copy: bool = True, sparse: bool = False
) -> list[Array]:
    """Each vector spread over their grid. "xy" swaps its first two dimensions.

    Without `copy` the results are views of the vectors. With `sparse`, their other sizes stay 1.
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing is {indexing!r}; it takes 'xy', 'ij'")
    vectors = as_arrays(*arrays)
    if recording.get() or not vectors:
        places = list(range(len(vectors)))
        places[:2] = places[1::-1] if indexing == "xy" else places[:2]
        shapes = ([-1 if d == place else 1 for d in range(len(vectors))] for place in places)
        lines = list(map(reshape, vectors, shapes))
        return [x.copy() if copy else x for x in (lines if sparse else broadcast_arrays(*lines))]
    options = fill(lib.galileo_meshgrid_options_init, abi.MeshgridOptions())
    options.matrix_indexing, options.sparse, options.views = (
        indexing == "ij",
        bool(sparse),
        not copy,
    )
    context, grids = vectors[0].device, (c_void_p * len(vectors))()
    check(lib.galileo_meshgrid(current_queue(context), *listed(vectors), byref(options), grids))
    return [Array(c_void_p(grid), context) for grid in grids]


def _triangle(function: Any, x: Operand, k: int) -> Array:
    x = as_array(x)
    if not recording.get():
        k = min(max(operator.index(k), INT64_MIN), INT64_MAX)
        return run(function, None, x, None, x._handle, k, None)
    shape, k = x.shape[-2:], operator.index(k)
    with unrecorded():
        is_kept = _triangle(function, ones(shape, dtype=_dtypes.bool, device=x.device), k)
    return where(is_kept, x, False)


def tril(x: Operand, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above the diagonal that starts `k` columns to the right."""
    return _triangle(lib.galileo_tril, x, k)


def triu(x: Operand, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below the diagonal that starts `k` columns to the right."""
    return _triangle(lib.galileo_triu, x, k)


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
    if prepend is not None or append is not None:
        edge = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
        given = as_arrays(*[piece for piece in (prepend, x, append) if piece is not None])
        x = concat([each if each.ndim else broadcast_to(each, edge) for each in given], axis=axis)
    if recording.get() and n == 1:
        others, differ = (
            (slice(None),) * axis,
            _ops.not_equal if x.dtype.kind == "b" else _ops.subtract,
        )
        return differ(x[(*others, slice(1, None))], x[(*others, slice(-1))])
    return run(lib.galileo_diff, None, x, None, x._handle, min(n, INT64_MAX), axis, None)
