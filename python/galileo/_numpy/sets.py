"""Arrays as sets. A result whose size depends on the elements waits for them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._core.array import Array
from .._core.calls import run, run_for_several
from .._core.operands import Operand, as_array, as_arrays
from .._functions.joining import concat
from .._functions.views import reshape
from .._native import INT64_MAX, lib
from .registry import implements
from .sorting import argsort, sort
from .stacking import concatenate

__all__ = [
    "intersect1d",
    "isin",
    "setdiff1d",
    "setxor1d",
    "union1d",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


@implements(np.unique)
def unique(
    ar: Operand,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct elements in ascending order, or the distinct slices along `axis`.

    The flags add the place where each first occurs, the number of each element of `ar` among
    them, and how often each occurs.
    """
    x = as_array(ar)
    along = INT64_MAX if axis is None else normalize_axis_index(axis, x.ndim)
    # NumPy tells apart the slices that hold NaN, whatever `equal_nan` says.
    arguments = x._handle, along, bool(equal_nan) and (axis is None or x.ndim == 1), None
    if return_index or return_inverse:
        values, index, inverse, counts = run_for_several(lib.galileo_unique_all, 4, x, *arguments)
        extras = index, reshape(inverse, x.shape) if axis is None else inverse, counts
        wanted = zip(extras, (return_index, return_inverse, return_counts), strict=True)
        return values, *(extra for extra, is_wanted in wanted if is_wanted)
    if return_counts:
        return run_for_several(lib.galileo_unique_counts, 2, x, *arguments)
    return run(lib.galileo_unique, None, x, None, *arguments)


@implements(np.unique_all)
def unique_all(x: Operand, /) -> UniqueAllResult:
    """All four results of `unique`. Each NaN is distinct."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


@implements(np.unique_counts)
def unique_counts(x: Operand, /) -> UniqueCountsResult:
    """The distinct elements, and how often each occurs. Each NaN is distinct."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


@implements(np.unique_inverse)
def unique_inverse(x: Operand, /) -> UniqueInverseResult:
    """The distinct elements, and the indices that make `x` of them. Each NaN is distinct."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


@implements(np.unique_values)
def unique_values(x: Operand, /) -> Array:
    """The distinct elements in ascending order. Each NaN is distinct."""
    values: Array = unique(x, equal_nan=False)
    return values


@implements(np.isin)
def isin(
    element: Operand,
    test_elements: Operand,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each of `element` is among `test_elements`, or with `invert` whether it is not."""
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind is {kind!r}; it takes None, 'sort', 'table'")
    x, members = as_arrays(element, test_elements)
    found = run(lib.galileo_isin, None, x, None, x._handle, members._handle, None)
    return ~found if invert else found


def _as_sets(first: Operand, second: Operand, assume_unique: bool) -> list[Array]:
    return [reshape(x, -1) if assume_unique else unique(x) for x in as_arrays(first, second)]


@implements(np.union1d)
def union1d(ar1: Operand, ar2: Operand) -> Any:
    """The distinct elements that are in either array, in ascending order."""
    return unique(concatenate([ar1, ar2], None))


@implements(np.intersect1d)
def intersect1d(
    ar1: Operand, ar2: Operand, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The distinct elements that are in both, and if asked where each array first has them."""
    if not return_indices:
        both = sort(concat(_as_sets(ar1, ar2, assume_unique)))
        return both[:-1][both[1:] == both[:-1]]
    (first, in_first), (second, in_second) = (unique(x, True) for x in as_arrays(ar1, ar2))
    order = argsort(both := concat([first, second]))
    both, places = both[order], concat([in_first, in_second])[order]
    is_shared = both[1:] == both[:-1]
    return both[:-1][is_shared], places[:-1][is_shared], places[1:][is_shared]


@implements(np.setdiff1d)
def setdiff1d(ar1: Operand, ar2: Operand, assume_unique: bool = False) -> Array:
    """The distinct elements of `ar1` that `ar2` lacks."""
    first, second = as_arrays(ar1, ar2)
    first = reshape(first, -1) if assume_unique else unique(first)
    return first[isin(first, second, invert=True)]


@implements(np.setxor1d)
def setxor1d(ar1: Operand, ar2: Operand, assume_unique: bool = False) -> Array:
    """The distinct elements that are in just one of the arrays, in ascending order."""
    values, counts = unique_counts(concat(_as_sets(ar1, ar2, assume_unique)))
    return values[counts == 1]
