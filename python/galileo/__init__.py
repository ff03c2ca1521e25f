"""Precompiled elementwise, reduction, FFT and matmul kernels for any OpenCL device.

Names and signatures are those of the Python array API standard. Calls enqueue their work and
return; `numpy.asarray(x)` waits for an array and copies it back.
"""

# ruff: noqa: F403

from math import e, inf, nan, pi

from . import _native, fft, interop, linalg, scipy_fft
from ._core.array import Array
from ._dtype import DType
from ._dtypes import *
from ._exchange.dlpack import from_dlpack
from ._exchange.memory import copy_to_device, copy_to_host, from_host, mapped, pinned_empty
from ._functions.contractions import matmul, tensordot, vecdot
from ._functions.creation import (
    arange,
    asarray,
    astype,
    empty,
    empty_like,
    eye,
    full,
    full_like,
    iq_to_complex,
    linspace,
    ones,
    ones_like,
    zeros,
    zeros_like,
)
from ._functions.inspection import __array_namespace_info__
from ._functions.joining import concat, pad, roll, stack
from ._functions.manipulation import (
    broadcast_arrays,
    diff,
    expand_dims,
    meshgrid,
    moveaxis,
    repeat,
    squeeze,
    tile,
    tril,
    triu,
    unstack,
)
from ._functions.normalization import layer_norm, log_softmax, logsumexp, rms_norm, softmax
from ._functions.reductions import (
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
from ._functions.searching import searchsorted
from ._functions.selection import clip, take, take_along_axis, where
from ._functions.types import can_cast, finfo, iinfo, isdtype, result_type
from ._functions.views import (
    broadcast_to,
    flip,
    imag,
    matrix_transpose,
    permute_dims,
    real,
    reshape,
    sliding_window,
)
from ._fusion import Fused, fuse
from ._methods.protocols import API_VERSIONS as _API_VERSIONS
from ._modules import Kernel, LocalMemory, Module, Parameter
from ._native import NoOnChipMemoryError
from ._numpy.products import *
from ._ops import *
from ._runtime import (
    Context,
    Device,
    Event,
    LaunchStats,
    MemoryStats,
    ProgramStats,
    Queue,
    context_of,
    devices,
    synchronize,
)
from .linalg import vector_norm

__version__: str = _native.lib.galileo_version().decode()
__array_api_version__ = _API_VERSIONS[-1]
newaxis = None

__all__ = [
    "Array",
    "Context",
    "DType",
    "Device",
    "Event",
    "Fused",
    "Kernel",
    "LaunchStats",
    "LocalMemory",
    "MemoryStats",
    "Module",
    "NoOnChipMemoryError",
    "Parameter",
    "ProgramStats",
    "Queue",
    "__array_namespace_info__",
    "all",
    "any",
    "arange",
    "argmax",
    "argmin",
    "asarray",
    "astype",
    "broadcast_arrays",
    "broadcast_to",
    "can_cast",
    "clip",
    "concat",
    "context_of",
    "copy_to_device",
    "copy_to_host",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "devices",
    "diff",
    "e",
    "empty",
    "empty_like",
    "expand_dims",
    "eye",
    "fft",
    "finfo",
    "flip",
    "from_dlpack",
    "from_host",
    "full",
    "full_like",
    "fuse",
    "iinfo",
    "imag",
    "inf",
    "interop",
    "iq_to_complex",
    "isdtype",
    "layer_norm",
    "linalg",
    "linspace",
    "log_softmax",
    "logsumexp",
    "mapped",
    "matmul",
    "matrix_transpose",
    "max",
    "mean",
    "meshgrid",
    "min",
    "moveaxis",
    "nan",
    "newaxis",
    "ones",
    "ones_like",
    "pad",
    "permute_dims",
    "pi",
    "pinned_empty",
    "prod",
    "real",
    "repeat",
    "reshape",
    "result_type",
    "rms_norm",
    "roll",
    "scipy_fft",
    "searchsorted",
    "sliding_window",
    "softmax",
    "squeeze",
    "stack",
    "std",
    "sum",
    "synchronize",
    "take",
    "take_along_axis",
    "tensordot",
    "tile",
    "tril",
    "triu",
    "unstack",
    "var",
    "vecdot",
    "vector_norm",
    "where",
    "zeros",
    "zeros_like",
]
# The list above has the names that are imported one by one. These are those of the star imports.
__all__ += [_name for _name in dir() if _name[0] != "_" and _name not in __all__]
