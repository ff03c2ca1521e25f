"""Drawing from a set, and putting it in a random order."""

import operator
from collections.abc import MutableSequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._core.array import Array
from .._core.operands import as_array
from .._functions.selection import take
from .._native import counted, int64, lib
from .._runtime import Context
from ._sampling import Sampling, Size, shape_of


def _population(x: Any, context: Context) -> int | Array:
    """An integer stands for the numbers below it."""
    is_single = not isinstance(x, list | tuple | range) and not getattr(x, "ndim", 0)
    return operator.index(x) if is_single else as_array(x, context)


class Choices(Sampling):
    """The calls that the two kinds of generator make with different arguments."""

    def _choice(self, a: Any, size: Size, replace: bool, p: Any, axis: int) -> Array:
        context = self._context(a, p)
        a, weights = _population(a, context), None if p is None else as_array(p, context)
        count = a if isinstance(a, int) else a.shape[normalize_axis_index(axis, a.ndim)]
        arguments = int64(count), bool(replace), None if weights is None else weights._handle
        places = self._bits._draw(
            lib.galileo_random_choice, context, *arguments, *counted(shape_of(size))
        )
        return places if isinstance(a, int) else take(a, places, axis=axis)

    def _permutation(self, x: Any, axis: int) -> Array:
        context = self._context(x)
        if isinstance(x := _population(x, context), Array):
            return self._shuffled(x, axis, False, None)
        return self._bits._draw(lib.galileo_random_permutation, context, int64(x))

    def _shuffled(self, x: Array, axis: int, separately: bool, out: Array | None) -> Array:
        arguments = x._handle, int64(axis), separately
        if out is None:
            return self._bits._draw(lib.galileo_random_shuffle, x.device, *arguments)
        self._bits._call(lib.galileo_random_shuffle_into, x.device, *arguments, None, out._handle)
        return out

    def _shuffle(self, x: Any, axis: int) -> None:
        if isinstance(x, Array):
            self._shuffled(x, axis, False, x)
        elif isinstance(x, np.ndarray):
            # Only the order comes from the device, since the elements may be any objects.
            count = x.shape[normalize_axis_index(axis, x.ndim)]
            x[...] = x.take(np.asarray(self._permutation(count, 0)), axis)
        elif isinstance(x, MutableSequence) and axis == 0:
            items = [x[place] for place in np.asarray(self._permutation(len(x), 0)).tolist()]
            for place, item in enumerate(items):
                x[place] = item
        else:
            raise TypeError(
                f"shuffle takes an array, or a list along axis 0, not a {type(x).__name__}"
            )
