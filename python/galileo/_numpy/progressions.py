"""NumPy's sequences on a logarithmic scale."""

from typing import Any

import numpy as np

from .._core.array import Array, TensorHandle
from .._core.operands import Operand, as_array, as_operand, is_huge, is_weak
from .._dtype import as_dtype
from .._functions.creation import empty, made
from .._functions.manipulation import moveaxis
from .._functions.types import result_type
from .._native import int64, lib
from .._runtime import context_of
from .registry import implements

__all__ = ["geomspace", "logspace"]


def _operands(*given: Any) -> tuple[Array, list[Any], list[TensorHandle]]:
    """An array of the default float on their device, each as an array or a number, and handles."""
    context = next((x.device for x in given if isinstance(x, Array)), None) or context_of()
    floats = empty(0, dtype=context.default_float, device=context)
    operands = [float(x) if is_huge(x) else x if is_weak(x) else as_array(x, floats) for x in given]
    return floats, operands, [as_operand(x, floats) for x in operands]


def _along(lines: Array, axis: int) -> Array:
    return lines if axis == 0 else moveaxis(lines, 0, axis)


@implements(np.logspace)
def logspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    base: Operand = 10.0,
    dtype: Any = None,
    axis: int = 0,
) -> Array:
    """`base` to the power of each number of `linspace`."""
    floats, (start, stop, base), owners = _operands(start, stop, base)
    if dtype is None:
        # Beside floats, Python's numbers take their type.
        typed = [x for x in (start, stop) if isinstance(x, Array) and x.dtype.kind in "fc"]
        dtype = result_type(result_type(*typed or [floats], start, stop), base)
    first, last, radix = (owner._handle for owner in owners)
    arguments = first, last, int64(num), bool(endpoint), radix
    return _along(made(lib.galileo_logspace, dtype, floats.device, *arguments), axis)


@implements(np.geomspace)
def geomspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    dtype: Any = None,
    axis: int = 0,
) -> Array:
    """`num` numbers from `start` to `stop`, each a constant multiple of the one before.

    Neither may be 0. In an array on the device, that is not checked, and gives NaN.
    """
    if any(not isinstance(x, Array) and not np.all(x) for x in (start, stop)):
        raise ValueError("a geometric progression cannot start or stop at 0")
    floats, ends, owners = _operands(start, stop)
    dtype = result_type(floats, *ends) if dtype is None else as_dtype(dtype)
    arguments = owners[0]._handle, owners[1]._handle, int64(num), bool(endpoint)
    return _along(made(lib.galileo_geomspace, dtype, floats.device, *arguments), axis)
