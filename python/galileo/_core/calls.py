"""How an op is called: on the current queue, or into the trace of a fused function."""

from ctypes import byref, c_void_p
from typing import Any

from .._native import check, unconverted
from .._runtime import current_queue
from .array import Array, pending_result, require_array
from .operands import Operand, as_array, as_operand, is_weak
from .recording import CANNOT_FUSE, recording

_unary, _unary_into = unconverted("galileo_unary"), unconverted("galileo_unary_into")
_binary, _binary_into = unconverted("galileo_binary"), unconverted("galileo_binary_into")


def run(allocating: Any, into: Any, x: Array, out: Array | None, *arguments: object) -> Array:
    """Call one of an op's two forms, on the current queue of the context of `x`."""
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    queue = current_queue(x._context)
    if out is None:
        out = pending_result(x._context)
        status = allocating(queue, *arguments, byref(out._handle))
    else:
        status = into(queue, *arguments, require_array("out", out)._handle)
    if status:
        check(status)
    return out


def run_for_several(function: Any, count: int, x: Array, *arguments: object) -> tuple[Array, ...]:
    """As `run`, for an op that makes `count` arrays."""
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    handles = (c_void_p * count)()
    check(function(current_queue(x._context), *arguments, handles))
    return tuple(Array(c_void_p(handle), x._context) for handle in handles)


def unary(op: int, x: Operand, out: Array | None) -> Array:
    x = x if isinstance(x, Array) else as_array(x, out)
    if trace := recording.get():
        return trace.unary(op, x, out)
    return run(_unary, _unary_into, x, out, op, x._handle, None)


def binary(op: int, x1: Operand, x2: Operand, out: Array | None) -> Array:
    if isinstance(x1, Array):
        array = x1
    elif isinstance(x2, Array) or (is_weak(x1) and not is_weak(x2)):
        x2 = array = as_array(x2, out)
    else:
        x1 = array = as_array(x1, out)
    if trace := recording.get():
        return trace.binary(op, x1, x2, array, out)
    a = array if x1 is array else as_operand(x1, array, op)
    b = x2 if isinstance(x2, Array) else as_operand(x2, array, op)
    # As `run`, without the cost of passing the arguments on.
    queue = current_queue(array._context)
    if out is None:
        out = pending_result(array._context)
        status = _binary(queue, op, a._handle, b._handle, None, byref(out._handle))
    else:
        target = require_array("out", out)._handle
        status = _binary_into(queue, op, a._handle, b._handle, None, target)
    if status:
        check(status)
    return out
