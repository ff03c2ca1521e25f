"""Functions that put an array together from pieces."""

from collections.abc import Sequence
from typing import Any

from .. import _native
from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_arrays
from .._native import INT64_MAX, int64, int64s, lib, listed


def _join(forms: tuple[Any, Any], arrays: Sequence[Operand], axis: int, out: Array | None) -> Array:
    pieces = as_arrays(*arrays, out=out)
    if not pieces:
        raise ValueError("at least one array is needed")
    return run(*forms, pieces[0], out, *listed(pieces), int64(axis), None)


def concat(
    arrays: Sequence[Operand], /, *, axis: int | None = 0, out: Array | None = None
) -> Array:
    """The arrays one after another along `axis` or, with None, flattened."""
    forms = lib.galileo_concat, lib.galileo_concat_into
    return _join(forms, arrays, INT64_MAX if axis is None else axis, out)


def stack(arrays: Sequence[Operand], /, *, axis: int = 0, out: Array | None = None) -> Array:
    """Arrays of one shape along a new axis."""
    return _join((lib.galileo_stack, lib.galileo_stack_into), arrays, axis, out)


def roll(
    x: Operand,
    /,
    shift: int | tuple[int, ...],
    *,
    axis: int | tuple[int, ...] | None = None,
    out: Array | None = None,
) -> Array:
    """`x` moved on along some axes, or in row-major order; what falls off comes back in front."""
    shifts, axes = _native.axes(shift), None if axis is None else _native.axes(axis)
    x = as_array(x, out)
    if axes is not None and len(axes) == 1:
        axes = int64s([axes[0]] * len(shifts))
    if axes is not None and len(shifts) != len(axes):
        if len(shifts) != 1:
            raise ValueError(f"roll has {len(shifts)} shifts for {len(axes)} axes")
        shifts = int64s([shifts[0]] * len(axes))
    arguments = x._handle, len(shifts), shifts, axes, None
    return run(lib.galileo_roll, lib.galileo_roll_into, x, out, *arguments)
