"""Functions that put an array together from pieces."""

from collections.abc import Sequence
from ctypes import c_void_p
from typing import Any, Literal

import numpy as np

from . import _native
from ._array import Array, require_array, run
from ._native import INT64_MAX, int64, int64s, lib


def _join(forms: tuple[Any, Any], arrays: Sequence[Array], axis: int, out: Array | None) -> Array:
    pieces = [require_array("each piece", x) for x in arrays]
    if not pieces:
        raise ValueError("at least one array is needed")
    handles = (c_void_p * len(pieces))(*(x._handle for x in pieces))
    return run(*forms, pieces[0], out, len(pieces), handles, int64(axis), None)


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0, out: Array | None = None) -> Array:
    """The arrays one after another along `axis` or, with None, flattened."""
    forms = lib.galileo_concat, lib.galileo_concat_into
    return _join(forms, arrays, INT64_MAX if axis is None else axis, out)


def stack(arrays: Sequence[Array], /, *, axis: int = 0, out: Array | None = None) -> Array:
    """Arrays of one shape along a new axis."""
    return _join((lib.galileo_stack, lib.galileo_stack_into), arrays, axis, out)


def roll(
    x: Array,
    /,
    shift: int | tuple[int, ...],
    *,
    axis: int | tuple[int, ...] | None = None,
    out: Array | None = None,
) -> Array:
    """`x` moved on along some axes, or in row-major order; what falls off comes back in front."""
    shifts, axes = _native.axes(shift), None if axis is None else _native.axes(axis)
    if axes is not None and len(shifts) != len(axes):
        if len(shifts) != 1:
            raise ValueError(f"roll has {len(shifts)} shifts for {len(axes)} axes")
        shifts = int64s([shifts[0]] * len(axes))
    arguments = require_array("x", x)._handle, len(shifts), shifts, axes, None
    return run(lib.galileo_roll, lib.galileo_roll_into, x, out, *arguments)


def pad(
    x: Array,
    /,
    pad_width: int | tuple[int, int] | Sequence[tuple[int, int]],
    mode: Literal["constant", "reflect", "wrap"] = "constant",
    *,
    constant_values: complex = False,
    out: Array | None = None,
) -> Array:
    """`x` with more elements before and after it in each dimension, as in `numpy.pad`."""
    before, after = np.broadcast_to(pad_width, (require_array("x", x).ndim, 2)).T
    number = 1 + _native.constant("mode", mode, ("constant", "reflect", "wrap"))
    arguments = x._handle, int64s(before), int64s(after), number, _native.scalar(constant_values)
    return run(lib.galileo_pad, lib.galileo_pad_into, x, out, *arguments, None)
