"""NumPy's `pad`."""

from typing import Any

import numpy as np

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array, as_scalar
from .._native import INT64_MAX, abi, constant, int64s, lib
from .registry import implements

__all__ = ["pad"]

# In the order of the GALILEO_PAD constants, each with the keyword that it takes.
_MODES = {
    "constant": "constant_values",
    "reflect": "reflect_type",
    "wrap": None,
    "edge": None,
    "symmetric": "reflect_type",
    "reflect_odd": None,
    "symmetric_odd": None,
    "linear_ramp": "end_values",
    "mean": "stat_length",
    "maximum": "stat_length",
    "minimum": "stat_length",
    "empty": None,
}
_NAMED = tuple(mode for mode in _MODES if not mode.endswith("_odd"))


def _pairs(given: Any, ndim: int) -> Any:
    """A row for each dimension, with the number for before and that for after."""
    # As objects, large integers stay exact beside floats.
    numbers = np.asarray(given if isinstance(given, list | tuple) else np.asarray(given), object)
    return np.broadcast_to(numbers, (ndim, 2))


def _widths(pad_width: Any, ndim: int) -> Any:
    if not isinstance(pad_width, dict):
        return _pairs(pad_width, ndim)
    widths = np.zeros((ndim, 2), object)
    for axis, width in pad_width.items():
        widths[axis] = width
    return widths


@implements(np.pad)
def pad(
    array: Operand,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = None,
    end_values: Any = None,
    stat_length: Any = None,
    reflect_type: str | None = None,
    out: Array | None = None,
) -> Array:
    """`array` with more elements before and after it in each dimension.

    `mode` is "constant", "edge", "reflect", "symmetric", "wrap", "linear_ramp", "mean", "maximum",
    "minimum" or "empty". The widths, values and lengths are each one number, a pair for before and
    after, or a pair for each dimension.
    """
    x = as_array(array, out)
    constant("mode", mode, _NAMED)
    values = {
        "constant_values": constant_values,
        "end_values": end_values,
        "stat_length": stat_length,
        "reflect_type": reflect_type,
    }
    for name, value in values.items():
        if value is not None and name != _MODES[mode]:
            raise ValueError(f"the mode {mode!r} takes no {name}")
    if reflect_type is not None and constant("reflect_type", reflect_type, ("even", "odd")):
        mode += "_odd"
    if stat_length is None and _MODES[mode] == "stat_length":
        stat_length = INT64_MAX
    given = (stat_length, end_values, constant_values)
    value = next((each for each in given if each is not None), False)

    before, after = _widths(pad_width, x.ndim).T
    arguments = x._handle, int64s(before), int64s(after), 1 + list(_MODES).index(mode)
    if np.ndim(value) == 0:
        return run(
            lib.galileo_pad, lib.galileo_pad_into, x, out, *arguments, as_scalar(value), None
        )
    sides = (abi.Scalar * (2 * x.ndim))(*map(as_scalar, _pairs(value, x.ndim).flat))
    return run(lib.galileo_pad_sides, lib.galileo_pad_sides_into, x, out, *arguments, sides, None)
