"""Sorting, and searching a sorted array. Every sort is stable, and puts NaN last."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .. import _dtypes
from .._core.array import Array
from .._core.calls import run, run_for_several
from .._core.operands import Operand, as_array, as_arrays
from .._functions import reductions, selection
from .._functions.creation import astype
from .._functions.types import result_type
from .._functions.views import reshape
from .._native import constant, int64, lib, listed
from .registry import implements

__all__ = [
    "argpartition",
    "argsort",
    "digitize",
    "lexsort",
    "partition",
    "searchsorted",
    "sort",
    "sort_complex",
    "top_k",
]

_ASCENDING, _DESCENDING = 1, 2
_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


class TopK(NamedTuple):
    values: Array
    indices: Array


def _lines(a: Operand, axis: Any, out: Array | None = None) -> tuple[Array, int]:
    """The array and its axis, where None stands for all elements in row-major order."""
    a = as_array(a, out)
    return (reshape(a, -1), 0) if axis is None else (a, normalize_axis_index(axis, a.ndim))


def _direction(kind: Any, order: Any, descending: bool) -> int:
    if kind not in _KINDS:
        raise ValueError(f"kind is {kind!r}; it takes {', '.join(map(repr, _KINDS))}")
    if order is not None:
        raise ValueError("order names the fields of records, and Galileo's arrays have none")
    return _DESCENDING if descending else _ASCENDING


@implements(np.sort)
def sort(
    a: Operand,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """The elements in order along `axis`. `out` may be `a`."""
    a, axis = _lines(a, axis, out)
    arguments = a._handle, axis, _direction(kind, order, descending), None
    return run(lib.galileo_sort, lib.galileo_sort_into, a, out, *arguments)


@implements(np.argsort)
def argsort(
    a: Operand,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = True,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """The places along `axis` from which `sort` takes its elements."""
    a = as_array(a, out)
    a, axis = _lines(a if a.ndim else a[None], axis)
    arguments = a._handle, axis, _direction(kind, order, descending), None
    return run(lib.galileo_argsort, lib.galileo_argsort_into, a, out, *arguments)


@implements(np.lexsort)
def lexsort(keys: Any, axis: int = -1) -> Array:
    """As `argsort` by the last of `keys`, with ties broken by the one before it, and so on."""
    if not (arrays := as_arrays(*keys)):
        raise TypeError("lexsort needs at least one key")
    arguments = *listed(arrays), normalize_axis_index(axis, arrays[0].ndim), _ASCENDING, None
    return run(lib.galileo_lexsort, None, arrays[0], None, *arguments)


@implements(np.sort_complex)
def sort_complex(a: Operand) -> Array:
    """`sort` along the last axis, in a complex type."""
    a = as_array(a)
    is_narrow = a.dtype.kind == "c" or (a.dtype.kind in "iu" and a.dtype.itemsize <= 2)
    dtype = result_type(a if is_narrow else a.device.default_float, _dtypes.complex64)
    return astype(sort(a), dtype, copy=False)


def _partitioned(a: Operand, kth: Any, axis: Any, kind: str) -> tuple[Array, int]:
    if kind != "introselect":
        raise ValueError(f"kind is {kind!r}; it takes 'introselect'")
    a, axis = _lines(a, axis)
    places, size = np.asarray(kth), a.shape[axis]
    if places.dtype.kind not in "iu":
        raise TypeError(f"kth holds integers, not {places.dtype}")
    if a.size and not all(-size <= place < size for place in places.flat):
        raise ValueError(f"kth is {kth}, which is out of range for an axis of size {size}")
    return a, axis


@implements(np.partition)
def partition(
    a: Operand, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """An order in which each `kth` element is where `sort` puts it. It is that of `sort`."""
    return sort(*_partitioned(a, kth, axis, kind), order=order)


@implements(np.argpartition)
def argpartition(
    a: Operand, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """The places along `axis` from which `partition` takes its elements."""
    return argsort(*_partitioned(a, kth, axis, kind), order=order)


def top_k(x: Operand, k: int, /, *, axis: int | None = -1, mode: str = "largest") -> TopK:
    """The `k` "largest" or "smallest" elements along `axis` in that order, and their places."""
    x, axis = _lines(x, axis)
    direction = constant("mode", mode, ("smallest", "largest")) + _ASCENDING
    return TopK(
        *run_for_several(lib.galileo_top_k, 2, x, x._handle, int64(k), axis, direction, None)
    )


@implements(np.searchsorted)
def searchsorted(
    a: Operand, v: Operand, side: str = "left", sorter: "Operand | None" = None
) -> Array:
    """Where in the ascending vector `a`, or in `a[sorter]`, each element of `v` belongs."""
    number = constant("side", side, ("left", "right")) + 1
    a, v = as_array(a, v, sorter), as_array(v, a, sorter)
    if sorter is not None:
        if np.shape(sorter) != a.shape:
            raise ValueError(f"sorter has shape {np.shape(sorter)}, and the array has {a.shape}")
        a = selection.take(a, sorter, axis=0)
    return run(lib.galileo_searchsorted, None, a, None, a._handle, v._handle, number, None)


@implements(np.digitize)
def digitize(x: Operand, bins: Operand, right: bool = False) -> Array:
    """The number of each element's bin. It waits, to learn whether the edges rise or fall."""
    x, bins = as_arrays(x, bins)
    if bins.ndim != 1:
        raise ValueError(f"bins must be a vector, not of shape {bins.shape}")
    side = "left" if right else "right"
    if not reductions.any(bins[1:] < bins[:-1]):
        return searchsorted(bins, x, side)
    if reductions.any(bins[1:] > bins[:-1]):
        raise ValueError("bins must rise or fall monotonically")
    return bins.size - searchsorted(bins[::-1], x, side)
