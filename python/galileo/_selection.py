"""Functions that choose between elements, or pick them by index."""

from ._array import Array, Operand, as_operand, require_array, run
from ._native import int64, lib
from ._recording import recording


def where(condition: Array, x1: Operand, x2: Operand, /, *, out: Array | None = None) -> Array:
    """`x1` where `condition` is true, and `x2` elsewhere."""
    require_array("condition", condition)
    partner = next(x for x in (x1, x2, condition) if isinstance(x, Array))
    if trace := recording.get():
        return trace.where((condition, x1, x2), partner, out)
    a, b = as_operand(x1, partner), as_operand(x2, partner)
    arguments = condition._handle, a._handle, b._handle, None
    return run(lib.galileo_where, lib.galileo_where_into, condition, out, *arguments)


def clip(
    x: Array,
    /,
    min: "Operand | None" = None,
    max: "Operand | None" = None,
    *,
    out: Array | None = None,
) -> Array:
    """`x` raised to at least `min` and then lowered to at most `max`.

    The result has the type of `x`, unless a bound is of a higher kind.
    """
    require_array("x", x)
    if trace := recording.get():
        return trace.clip(x, min, max, out)
    bounds = [None if bound is None else as_operand(bound, x) for bound in (min, max)]
    handles = [None if bound is None else bound._handle for bound in bounds]
    return run(lib.galileo_clip, lib.galileo_clip_into, x, out, x._handle, *handles, None)


def only_axis(x: Array, axis: int | None) -> int:
    """`axis`, which the standard lets a caller leave out for one dimension."""
    if axis is None and require_array("x", x).ndim != 1:
        raise ValueError(f"an array of shape {x.shape} needs an axis")
    return 0 if axis is None else int64(axis)


def take(
    x: Array, indices: Array, /, *, axis: int | None = None, out: Array | None = None
) -> Array:
    """The elements of `x` at `indices` along `axis`.

    A negative index counts from the end, and one out of range gives 0.
    """
    handles = require_array("x", x)._handle, require_array("indices", indices)._handle
    return run(lib.galileo_take, lib.galileo_take_into, x, out, *handles, only_axis(x, axis), None)


def take_along_axis(
    x: Array, indices: Array, /, *, axis: int = -1, out: Array | None = None
) -> Array:
    """For each line of `x` along `axis`, its elements at the same line of `indices`."""
    handles = require_array("x", x)._handle, require_array("indices", indices)._handle
    forms = lib.galileo_take_along_axis, lib.galileo_take_along_axis_into
    return run(*forms, x, out, *handles, int64(axis), None)
