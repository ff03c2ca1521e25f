"""NumPy's `einsum`, and the Kronecker product."""

import operator
import string
from collections.abc import Iterable
from ctypes import byref
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_arrays
from .._core.recording import CANNOT_FUSE, recording
from .._dtype import as_dtype
from .._functions.contractions import Precision, product_options
from .._functions.creation import astype
from .._functions.types import result_type
from .._native import c_text, lib, listed
from .registry import check_cast, check_order, implements

__all__ = ["einsum", "kron"]

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _letter(label: Any) -> str:
    if label is Ellipsis:
        return "..."
    if not 0 <= operator.index(label) < len(_LETTERS):
        raise ValueError(f"the subscript {label} is not from 0 to {len(_LETTERS) - 1}")
    return _LETTERS[label]


def _word(labels: Iterable[Any]) -> str:
    return "".join(map(_letter, labels))


def _split(arguments: tuple[Any, ...]) -> tuple[str | bytes, tuple[Any, ...]]:
    """The subscripts as text, and the operands."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    if isinstance(arguments[0], str | bytes):
        return arguments[0], arguments[1:]
    output = "->" + _word(arguments[-1]) if len(arguments) % 2 else ""
    return ",".join(map(_word, arguments[1::2])) + output, arguments[:-1:2]


def _view(x: Array, subscripts: bytes) -> Array | None:
    try:
        return x._view(lib.galileo_tensor_einsum_view, subscripts)
    except NotImplementedError:
        return None


@implements(np.einsum)
def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: Any = None,
    order: Any = "K",
    casting: Any = "safe",
    optimize: Any = False,
    precision: Precision = "default",
) -> Array:
    """Sums of products in Einstein's notation, such as `einsum("bij,bjk->bik", a, b)`.

    Each operand may instead be followed by a list of its labels as integers, and the last by the
    output's. The order of the products is always chosen for speed, whatever `optimize` says. One
    operand over which nothing is summed gives a view. `precision` is that of `matmul`.
    """
    if recording.get():
        raise TypeError(CANNOT_FUSE)
    check_order(order)
    text, given = _split(operands)
    subscripts, arrays = c_text("subscripts", text), as_arrays(*given, out=out)
    if len(arrays) == 1 and out is None and (dtype is None or as_dtype(dtype) is arrays[0].dtype):
        view = _view(arrays[0], subscripts)
        if view is not None:
            return view
    if dtype is not None or out is not None or casting != "safe":
        outs = [out] if isinstance(out, Array) else []
        dtype = result_type(*arrays, *outs) if dtype is None else as_dtype(dtype)
        for x in arrays:
            check_cast(x.dtype, dtype, casting)
        for x in outs:
            check_cast(dtype, x.dtype, casting)
            if dtype is not x.dtype:
                result = astype(einsum(text, *arrays, dtype=dtype, casting=casting), x.dtype)
                return einsum("...", result, out=x)
    arguments = subscripts, *listed(arrays), byref(product_options(precision, dtype))
    return run(lib.galileo_einsum, lib.galileo_einsum_into, arrays[0], out, *arguments)


@implements(np.kron)
def kron(a: Operand, b: Operand) -> Array:
    """The Kronecker product: a block for each element of `a`, which holds its products with `b`."""
    a, b = as_arrays(a, b)
    return run(lib.galileo_kron, None, a, None, a._handle, b._handle, None)
