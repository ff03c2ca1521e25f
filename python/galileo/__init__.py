"""Precompiled elementwise, reduction, FFT and matmul kernels for any OpenCL device.

Names and signatures are those of the Python array API standard. Calls enqueue their work and
return; `numpy.asarray(x)` waits for an array and copies it back.
"""

from . import _dtypes, _native, _ops, fft, interop, linalg
from ._array import Array, matmul
from ._contractions import tensordot, vecdot
from ._creation import (
    arange,
    asarray,
    astype,
    empty,
    eye,
    full,
    iq_to_complex,
    linspace,
    ones,
    result_type,
    zeros,
)
from ._device import Device, devices
from ._dtype import DType
from ._dtypes import *  # noqa: F403
from ._event import Event
from ._joining import concat, pad, roll, stack
from ._memory import copy_to_device, copy_to_host, from_host, mapped, pinned_empty
from ._modules import Kernel, LocalMemory, Module, Parameter
from ._native import NoOnChipMemoryError
from ._ops import *  # noqa: F403
from ._reductions import (
    all,
    any,
    argmax,
    argmin,
    count_nonzero,
    cumulative_prod,
    cumulative_sum,
    max,
    mean,
    min,
    prod,
    std,
    sum,
    var,
)
from ._runtime import Context, MemoryStats, ProgramStats, Queue, context_of, synchronize
from ._selection import clip, take, take_along_axis, where
from ._views import (
    broadcast_to,
    flip,
    imag,
    matrix_transpose,
    permute_dims,
    real,
    reshape,
    sliding_window,
)
from .linalg import vector_norm

__version__: str = _native.lib.galileo_version().decode()

__all__ = [
    "Array",
    "Context",
    "DType",
    "Device",
    "Event",
    "Kernel",
    "LocalMemory",
    "MemoryStats",
    "Module",
    "NoOnChipMemoryError",
    "Parameter",
    "ProgramStats",
    "Queue",
    "all",
    "any",
    "arange",
    "argmax",
    "argmin",
    "asarray",
    "astype",
    "broadcast_to",
    "clip",
    "concat",
    "context_of",
    "copy_to_device",
    "copy_to_host",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "devices",
    "empty",
    "eye",
    "fft",
    "flip",
    "from_host",
    "full",
    "imag",
    "interop",
    "iq_to_complex",
    "linalg",
    "linspace",
    "mapped",
    "matmul",
    "matrix_transpose",
    "max",
    "mean",
    "min",
    "ones",
    "pad",
    "permute_dims",
    "pinned_empty",
    "prod",
    "real",
    "reshape",
    "result_type",
    "roll",
    "sliding_window",
    "stack",
    "std",
    "sum",
    "synchronize",
    "take",
    "take_along_axis",
    "tensordot",
    "var",
    "vecdot",
    "vector_norm",
    "where",
    "zeros",
]
__all__ += _dtypes.__all__
__all__ += _ops.__all__
