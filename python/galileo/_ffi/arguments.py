"""Python's numbers and text as C takes them, with the checks that ctypes leaves out."""

import ctypes
import functools
import operator
import os
from collections.abc import Iterable
from ctypes import c_int64, c_size_t
from typing import Any, SupportsIndex

import numpy as np

from .abi import Scalar

__all__ = [
    "INT64_MAX",
    "INT64_MIN",
    "axes",
    "c_text",
    "constant",
    "counted",
    "int64",
    "int64s",
    "one_or_several",
    "scalar",
]

INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1


def int64(value: SupportsIndex) -> int:
    """Refuse an integer that ctypes would silently wrap."""
    number = operator.index(value)
    if not INT64_MIN <= number <= INT64_MAX:
        raise OverflowError(f"{number} does not fit a 64-bit integer")
    return number


def int64s(values: Iterable[SupportsIndex]) -> ctypes.Array[c_int64]:
    numbers = [int64(value) for value in values]
    return (c_int64 * len(numbers))(*numbers)


@functools.lru_cache(maxsize=256)
def counted(values: tuple[int, ...]) -> tuple[c_size_t, ctypes.Array[c_int64]]:
    """A count and an array, for a call that converts nothing and changes neither."""
    return c_size_t(len(values)), int64s(values)


def one_or_several(x: SupportsIndex | Iterable[SupportsIndex]) -> Iterable[Any]:
    """A 0-d array counts as iterable, and is one integer."""
    if type(x) is int or type(x) is tuple:
        return x if isinstance(x, tuple) else (x,)
    return x if isinstance(x, Iterable) and getattr(x, "ndim", None) != 0 else (x,)


def axes(axis: SupportsIndex | Iterable[SupportsIndex]) -> ctypes.Array[c_int64]:
    """One integer or several."""
    return int64s(one_or_several(axis))


def c_text(name: str, text: str | bytes | os.PathLike[str]) -> bytes:
    """Refuse text that C would cut short."""
    if b"\0" in (encoded := os.fsencode(text)):
        raise ValueError(f"{name} is {text!r}, which holds a NUL character")
    return encoded


def constant(name: str, value: str, choices: tuple[str, ...]) -> int:
    """The number of a C constant, which is its place among the choices."""
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; it takes {', '.join(map(repr, choices))}")
    return choices.index(value)


def scalar(number: object) -> Scalar:
    """A Python number as a galileo_scalar."""
    result = Scalar()
    number = number.item() if isinstance(number, np.generic) else number
    if isinstance(number, float):
        result.kind, result.value.f64 = 4, number
    elif isinstance(number, bool):
        result.kind, result.value.i64 = 1, number
    elif isinstance(number, int) and INT64_MAX < number < 2**64:
        result.kind, result.value.u64 = 3, number
    elif isinstance(number, int):
        result.kind, result.value.i64 = 2, int64(number)
    elif isinstance(number, complex):
        result.kind, result.value.parts = 5, (number.real, number.imag)
    else:
        raise TypeError(f"expected a Python number, not {type(number).__name__}")
    return result
