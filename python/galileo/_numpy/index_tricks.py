"""The objects that make an array from what stands between their brackets."""

from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operands import as_arrays, is_weak
from .._functions import creation, joining, manipulation
from .._functions.types import result_type
from .ranges import arange, grid_of, linspace
from .stacking import with_weak_numbers

__all__ = ["c_", "mgrid", "ogrid", "r_"]


def _line(key: Any) -> Array:
    """The numbers of a slice. An imaginary step is their count, and includes the end."""
    if not isinstance(key, slice) or key.stop is None:
        raise TypeError(f"a grid takes slices that have an end, not {key!r}")
    start = 0 if key.start is None else key.start
    if isinstance(key.step, complex | np.complexfloating):
        points: Array = linspace(start, key.stop, int(abs(complex(key.step))))
        return points
    return arange(start, key.stop, key.step)


class Grid:
    """`mgrid[0:3, 0:1:5j]` stacks the coordinates of a grid. `ogrid` gives a line for each axis."""

    def __init__(self, sparse: bool) -> None:
        self.sparse = sparse

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple):
            return _line(key)
        lines = list(map(_line, key))
        dtype = result_type(*lines)
        return grid_of([creation.astype(x, dtype, copy=False) for x in lines], self.sparse)


class Joiner:
    """`r_[0, x, 1:4]` joins numbers, arrays and slices along the first axis, and `c_` as columns.

    A text in first place, "axis,rank,start", changes the axis, the least number of dimensions, and
    where the dimensions of a piece that has fewer begin among them.
    """

    def __init__(self, axis: int, rank: int, start: int) -> None:
        self._layout = axis, rank, start

    def __getitem__(self, key: Any) -> Array:
        given, layout = list(key) if isinstance(key, tuple) else [key], list(self._layout)
        if given and isinstance(given[0], str):
            words = (text := given.pop(0)).split(",")
            if len(words) > 3 or not all(word.strip().lstrip("-").isdigit() for word in words):
                raise ValueError(f"{text!r} is not of the form 'axis', 'axis,rank' or 'a,r,start'")
            layout[: len(words)] = map(int, words)
        axis, rank, start = layout
        given = [_line(each) if isinstance(each, slice) else each for each in given]
        pieces = as_arrays(*given)
        if not all(map(is_weak, given)):
            pieces = with_weak_numbers(given, pieces)
        return joining.concat([_raised(piece, rank, start) for piece in pieces], axis=axis)


def _raised(piece: Array, rank: int, start: int) -> Array:
    if (missing := rank - piece.ndim) <= 0:
        return piece
    before = start if start >= 0 else start + missing + 1
    new = (*range(before), *range(before + piece.ndim, rank)) if piece.ndim else range(rank)
    return manipulation.expand_dims(piece, tuple(new))


mgrid, ogrid = Grid(sparse=False), Grid(sparse=True)
r_, c_ = Joiner(0, 1, -1), Joiner(-1, 2, 0)
