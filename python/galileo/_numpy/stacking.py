"""NumPy's functions that join arrays or split one."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._core.array import Array
from .._core.operands import as_array, as_arrays, is_weak
from .._dtype import as_dtype
from .._functions import joining
from .._functions.creation import astype, full
from .._functions.types import result_type
from .manipulation import at_least
from .registry import check_cast, implements

__all__ = [
    "append",
    "array_split",
    "block",
    "column_stack",
    "concat",
    "concatenate",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "row_stack",
    "split",
    "stack",
    "vsplit",
    "vstack",
]


def _join(
    function: Callable[..., Array], arrays: Any, axis: Any, out: Any, dtype: Any, casting: Any
) -> Array:
    if dtype is None and out is None and axis is not None and casting == "same_kind":
        return function(arrays, axis=axis)
    if dtype is not None and out is not None:
        raise TypeError("out has a type of its own, so give only one of out and dtype")
    given = list(arrays)
    pieces = as_arrays(*given, out=out)
    if axis is None and any(map(is_weak, given)) and not all(map(is_weak, given)):
        pieces = with_weak_numbers(given, pieces)
    wanted = getattr(out, "dtype", dtype)
    if pieces and (wanted is not None or casting != "same_kind"):
        wanted = result_type(*pieces) if wanted is None else as_dtype(wanted)
        for piece in pieces:
            check_cast(piece.dtype, wanted, casting)
        pieces = [astype(piece, wanted, copy=False) for piece in pieces]
    return function(pieces, axis=axis, out=out)


def with_weak_numbers(given: list[Any], pieces: list[Array]) -> list[Array]:
    """The `pieces` for `given`, in which Python's numbers take the type of the arrays."""
    pairs = list(zip(given, pieces, strict=True))
    common = result_type(*[x if is_weak(x) else piece for x, piece in pairs])
    return [
        full((), x, dtype=common, device=piece.device) if is_weak(x) else piece
        for x, piece in pairs
    ]


@implements(np.concatenate)
def concatenate(
    arrays: Any, /, axis: Any = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Array:
    """The arrays one after another along `axis` or, with None, flattened."""
    return _join(joining.concat, arrays, axis, out, dtype, casting)


concat = concatenate


@implements(np.stack)
def stack(
    arrays: Any, axis: Any = 0, out: Any = None, *, dtype: Any = None, casting: Any = "same_kind"
) -> Array:
    """Arrays of one shape along a new axis."""
    return _join(joining.stack, arrays, axis, out, dtype, casting)


def _each_at_least(rank: int, arrays: Any) -> list[Array]:
    return [at_least(rank, each) for each in as_arrays(*arrays)]


@implements(np.vstack)
def vstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Array:
    """The arrays one below another. Vectors are rows."""
    return concatenate(_each_at_least(2, tup), 0, dtype=dtype, casting=casting)


row_stack = vstack


@implements(np.hstack)
def hstack(tup: Any, *, dtype: Any = None, casting: Any = "same_kind") -> Array:
    """The arrays side by side: along the second axis, or the only one."""
    pieces = _each_at_least(1, tup)
    axis = 0 if pieces and pieces[0].ndim == 1 else 1
    return concatenate(pieces, axis, dtype=dtype, casting=casting)


@implements(np.dstack)
def dstack(tup: Any) -> Array:
    """The arrays one behind another, along the third axis."""
    return concatenate(_each_at_least(3, tup), 2)


@implements(np.column_stack)
def column_stack(tup: Any) -> Array:
    """The arrays side by side. Vectors are columns."""
    return concatenate([x if x.ndim > 1 else at_least(2, x).T for x in as_arrays(*tup)], 1)


@implements(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Array:
    """A new array with `values` after `arr` along `axis`. Without one, both are flattened."""
    return concatenate(as_arrays(arr, values), axis)


def _blocks(nested: Any, depth: int = 0) -> list[tuple[Any, int]]:
    """Each block, with the number of lists around it."""
    if isinstance(nested, tuple):
        raise TypeError("blocks are arranged in lists, not in tuples")
    if not isinstance(nested, list):
        return [(nested, depth)]
    if not nested:
        raise ValueError("a list of blocks cannot be empty")
    return [found for each in nested for found in _blocks(each, depth + 1)]


@implements(np.block)
def block(arrays: Any) -> Array:
    """The array of nested lists of blocks. The innermost lists run along the last axis."""
    blocks, depths = zip(*_blocks(arrays), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"the blocks lie in lists of different depths: {sorted(set(depths))}")
    pieces = as_arrays(*blocks)
    rank, waiting = max(depths[0], *(piece.ndim for piece in pieces)), iter(pieces)
    dtype = result_type(*pieces)

    def assemble(nested: Any, depth: int) -> Array:
        if depth:
            return concatenate([assemble(each, depth - 1) for each in nested], -depth)
        piece = astype(next(waiting), dtype, copy=not depths[0])
        return piece[(None,) * (rank - piece.ndim)]

    return assemble(arrays, depths[0])


@implements(np.array_split)
def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """The views between some indices, or so many views whose sizes differ by at most one."""
    array = as_array(ary)
    axis = normalize_axis_index(axis, array.ndim)
    size = array.shape[axis]
    if np.ndim(indices_or_sections):
        edges = [0, *np.asarray(indices_or_sections).tolist(), size]
    elif (count := operator.index(indices_or_sections)) > 0:
        edges = [i * (size // count) + min(i, size % count) for i in range(count + 1)]
    else:
        raise ValueError(f"an array cannot be split into {count} sections")
    before = (slice(None),) * axis
    return [array[(*before, slice(start, stop))] for start, stop in itertools.pairwise(edges)]


@implements(np.split)
def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Array]:
    """The views between some indices, or so many views of one size."""
    pieces = array_split(ary, indices_or_sections, axis)
    if not np.ndim(indices_or_sections) and pieces[0].shape != pieces[-1].shape:
        size = np.shape(ary)[axis]
        raise ValueError(f"a size of {size} cannot be split into {len(pieces)} equal sections")
    return pieces


def _of_rank(name: str, rank: int, ary: Any) -> Array:
    if (array := as_array(ary)).ndim < rank:
        raise ValueError(f"{name} needs at least {rank} dimensions, not the shape {array.shape}")
    return array


@implements(np.vsplit)
def vsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` between the rows."""
    return split(_of_rank("vsplit", 2, ary), indices_or_sections, 0)


@implements(np.hsplit)
def hsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` between the columns, or along the only axis."""
    array = _of_rank("hsplit", 1, ary)
    return split(array, indices_or_sections, min(array.ndim - 1, 1))


@implements(np.dsplit)
def dsplit(ary: Any, indices_or_sections: Any) -> list[Array]:
    """`split` along the third axis."""
    return split(_of_rank("dsplit", 3, ary), indices_or_sections, 2)
