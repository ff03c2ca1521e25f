"""Precompiled elementwise, FFT and matmul kernels for any OpenCL device.

Names and signatures are those of the Python array API standard. Calls enqueue their work and
return; `numpy.asarray(x)` waits for an array and copies it back.
"""

from . import _dtypes, _native, _ops, fft
from ._array import Array, matmul
from ._creation import asarray, astype, empty, full, ones, result_type, zeros
from ._dtype import DType
from ._dtypes import *  # noqa: F403
from ._ops import *  # noqa: F403
from ._runtime import (
    Context,
    Device,
    Event,
    MemoryStats,
    ProgramStats,
    Queue,
    context_of,
    devices,
    synchronize,
)
from ._views import broadcast_to, matrix_transpose, permute_dims, reshape, sliding_window

__version__: str = _native.lib.galileo_version().decode()

__all__ = [
    "Array",
    "Context",
    "DType",
    "Device",
    "Event",
    "MemoryStats",
    "ProgramStats",
    "Queue",
    "asarray",
    "astype",
    "broadcast_to",
    "context_of",
    "devices",
    "empty",
    "fft",
    "full",
    "matmul",
    "matrix_transpose",
    "ones",
    "permute_dims",
    "reshape",
    "result_type",
    "sliding_window",
    "synchronize",
    "zeros",
]
__all__ += _dtypes.__all__
__all__ += _ops.__all__
