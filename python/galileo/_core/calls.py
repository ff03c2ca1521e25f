"""How an op is called: on the current queue, or into the trace of a fused function."""

from ctypes import byref, c_void_p
from typing import Any

from .._native import check, lib
from .._runtime import current_queue
from .array import Array, require_array
from .operands import Operand, as_array, as_operand, is_weak
from .recording import CANNOT_FUSE, recording


def run(allocating: Any, into: Any, x: Array, out: Array | None, *arguments: object) -> Array:
    """Call one of an op's two forms, on the current queue of the context of `x`."""
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    queue = current_queue(x._context)
    if out is None:
        handle = c_void_p()
        try:
            check(allocating(queue, *arguments, byref(handle)))
        except BaseException:
            # A signal's handler can raise after a call that has succeeded.
            lib.galileo_tensor_release(handle)
            raise
        return Array(handle, x._context)
    check(into(queue, *arguments, require_array("out", out)._handle))
    return out


def unary(op: int, x: Operand, out: Array | None) -> Array:
    x = as_array(x, out)
    if trace := recording.get():
        return trace.unary(op, x, out)
    return run(lib.galileo_unary, lib.galileo_unary_into, x, out, op, x._handle, None)


def binary(op: int, x1: Operand, x2: Operand, out: Array | None) -> Array:
    if isinstance(x1, Array):
        array = x1
    elif isinstance(x2, Array) or (is_weak(x1) and not is_weak(x2)):
        x2 = array = as_array(x2, out)
    else:
        x1 = array = as_array(x1, out)
    if trace := recording.get():
        return trace.binary(op, x1, x2, array, out)
    a, b = as_operand(x1, array, op), as_operand(x2, array, op)
    arguments = op, a._handle, b._handle, None
    return run(lib.galileo_binary, lib.galileo_binary_into, array, out, *arguments)
