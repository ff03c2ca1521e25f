"""The methods and attributes of NumPy's arrays and types that stand for one of its functions."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

import dataclasses
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operands import is_weak
from .._dtype import DType
from .._functions.creation import astype
from .._numpy.creation import asarray
from .._numpy.flat import Flat
from .._numpy.manipulation import reshape
from .._numpy.sorting import sort


def _like_numpys(name: str) -> Callable[..., Any]:
    """The method that NumPy's arrays have for the function `name`."""
    function = getattr(np, name)

    def method(x: Array, *arguments: Any, **options: Any) -> Any:
        return function(x, *arguments, **options)

    method.__name__, method.__doc__ = name, f"`numpy.{name}` of it."
    return method


@dataclasses.dataclass(frozen=True)
class Flags:
    """What `x.flags` gives. `flags["C_CONTIGUOUS"]` and `flags["C"]` are `flags.c_contiguous`."""

    c_contiguous: bool
    f_contiguous: bool
    writeable: bool
    aligned: bool = True

    contiguous = property(lambda self: self.c_contiguous)
    fortran = property(lambda self: self.f_contiguous)

    def __getitem__(self, name: str) -> bool:
        letters = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable", "A": "aligned"}
        if not isinstance(flag := getattr(self, letters.get(name, name.lower()), None), bool):
            raise KeyError(f"an array has no flag {name!r}")
        return flag


class NdarrayMethods:
    sum, prod, mean = map(_like_numpys, ("sum", "prod", "mean"))
    min, max, argmin, argmax = map(_like_numpys, ("min", "max", "argmin", "argmax"))
    var, std, all, any = map(_like_numpys, ("var", "std", "all", "any"))
    cumsum, cumprod, dot, trace = map(_like_numpys, ("cumsum", "cumprod", "dot", "trace"))
    clip, round, conj, conjugate = map(_like_numpys, ("clip", "round", "conj", "conjugate"))
    squeeze, ravel, swapaxes = map(_like_numpys, ("squeeze", "ravel", "swapaxes"))
    diagonal, repeat, nonzero = map(_like_numpys, ("diagonal", "repeat", "nonzero"))
    take, put, choose, searchsorted = map(_like_numpys, ("take", "put", "choose", "searchsorted"))
    argsort, argpartition = map(_like_numpys, ("argsort", "argpartition"))

    @property
    def flags(self: Array) -> Flags:
        """Its layout, and whether it can be an output. A view that repeats elements cannot."""
        steps = zip(self.shape, self.element_strides, strict=True)
        repeats = self.size > 0 and any(size > 1 and not step for size, step in steps)
        is_locked = repeats or bool(self._info().is_read_only)
        return Flags(self._is_row_major(), self.T._is_row_major(), not is_locked)

    @property
    def flat(self: Array) -> Flat:
        """Its elements in row-major order, to iterate over, index and assign to."""
        return Flat(self)

    @flat.setter
    def flat(self: Array, values: Any) -> None:
        Flat(self)[:] = values

    def flatten(self: Array, order: str = "C") -> Array:
        """Its elements as a new vector."""
        return reshape(self, -1, order, copy=True)

    def fill(self: Array, value: Any) -> None:
        """Set each element to one number."""
        if np.ndim(value):
            raise ValueError(f"fill takes one number, not an array of shape {np.shape(value)}")
        self[...] = value

    def compress(self: Array, condition: Any, axis: Any = None, out: Any = None) -> Any:
        """`numpy.compress` of it."""
        return np.compress(condition, self, axis, out)

    def sort(self: Array, axis: int = -1, *arguments: Any, **options: Any) -> None:
        """Sort it in place."""
        sort(self, operator.index(axis), *arguments, **options, out=self)

    def partition(self: Array, kth: Any, axis: int = -1, *arguments: Any, **options: Any) -> None:
        """Partition it in place."""
        self[...] = np.partition(self, kth, operator.index(axis), *arguments, **options)


def as_value_of(self: DType, value: Any = 0, /) -> Any:
    """`float32(1.5)` is NumPy's scalar, as in CuPy. Arrays and lists give an array of this type, as
    does a number of a type that NumPy lacks."""
    if isinstance(value, Array):
        return astype(value, self, copy=False)
    if self._twin is not None and (is_weak(value) or isinstance(value, np.generic | str)):
        return self._twin.type(value)
    return asarray(value, self)
