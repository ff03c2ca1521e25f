"""Softmax and its kin, and the norms of neural networks. Over the last axis, each is one launch."""

from ctypes import c_void_p

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array
from .._native import int64, lib
from .manipulation import expand_dims, squeeze


def softmax(x: Operand, /, *, axis: int = -1, out: Array | None = None) -> Array:
    """`exp(x)` divided by its sum along `axis`, without overflow on the way."""
    x = as_array(x, out)
    return run(lib.galileo_softmax, lib.galileo_softmax_into, x, out, x._handle, int64(axis), None)


def log_softmax(x: Operand, /, *, axis: int = -1, out: Array | None = None) -> Array:
    """The logarithm of `softmax`, accurate where that is tiny."""
    x, forms = as_array(x, out), (lib.galileo_log_softmax, lib.galileo_log_softmax_into)
    return run(*forms, x, out, x._handle, int64(axis), None)


def logsumexp(
    x: Operand, /, *, axis: int = -1, keepdims: bool = False, out: Array | None = None
) -> Array:
    """The logarithm of the sum of `exp(x)` along `axis`, without overflow on the way."""
    x, forms = as_array(x, out), (lib.galileo_logsumexp, lib.galileo_logsumexp_into)
    target = squeeze(out, axis) if keepdims and out is not None else out
    result = run(*forms, x, target, x._handle, int64(axis), None)
    if out is not None:
        return out
    return expand_dims(result, axis) if keepdims else result


def _handle(x: Array | None) -> c_void_p | None:
    return None if x is None else x._handle


def layer_norm(
    x: Operand,
    /,
    weight: "Operand | None" = None,
    bias: "Operand | None" = None,
    *,
    eps: float = 1e-5,
    out: Array | None = None,
) -> Array:
    """`(x - mean) / sqrt(variance + eps) * weight + bias`, along the last axis."""
    x, forms = as_array(x, weight, bias, out), (lib.galileo_layer_norm, lib.galileo_layer_norm_into)
    weight, bias = (None if given is None else as_array(given, x) for given in (weight, bias))
    return run(*forms, x, out, x._handle, _handle(weight), _handle(bias), float(eps), None)


def rms_norm(
    x: Operand, /, weight: "Operand | None" = None, *, eps: float = 1e-5, out: Array | None = None
) -> Array:
    """`x / sqrt(mean(x * x) + eps) * weight`, along the last axis."""
    x, forms = as_array(x, weight, out), (lib.galileo_rms_norm, lib.galileo_rms_norm_into)
    weight = None if weight is None else as_array(weight, x)
    return run(*forms, x, out, x._handle, _handle(weight), float(eps), None)
