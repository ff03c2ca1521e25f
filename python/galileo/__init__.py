"""Arrays on a CPU or on any OpenCL device, computed by precompiled kernels.

Names and signatures are those of the Python array API standard and of NumPy 2. Calls enqueue their
work and return; `numpy.asarray(x)` waits for an array and copies it back.
"""

# ruff: noqa: F403

import typing as _typing
from math import e, inf, nan, pi

from . import (
    _missing,
    _native,
    cuda,
    fft,
    interop,
    lib,
    linalg,
    random,
    scipy_fft,
    special,
    testing,
)
from ._core.array import Array
from ._cupy import *
from ._dtype import DType
from ._dtypes import *
from ._exchange.dlpack import from_dlpack
from ._exchange.memory import copy_to_device, copy_to_host, from_host, mapped, pinned_empty
from ._functions.contractions import matmul, vecdot
from ._functions.creation import astype, iq_to_complex
from ._functions.inspection import __array_namespace_info__
from ._functions.manipulation import broadcast_arrays, meshgrid, repeat, unstack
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
from ._functions.types import finfo, iinfo, isdtype, result_type
from ._functions.views import matrix_transpose, sliding_window
from ._fusion import Fused, fuse
from ._methods.protocols import API_VERSIONS as _API_VERSIONS
from ._modules import Kernel, LocalMemory, Module, Parameter
from ._native import NoOnChipMemoryError
from ._numpy.aliases import *
from ._numpy.approximation import *
from ._numpy.calculus import *
from ._numpy.composed_ufuncs import *
from ._numpy.creation import *
from ._numpy.einsum import *
from ._numpy.elementwise import *
from ._numpy.files import *
from ._numpy.floats import *
from ._numpy.functional import *
from ._numpy.histograms import *
from ._numpy.index_tricks import *
from ._numpy.logic import *
from ._numpy.manipulation import *
from ._numpy.masks import *
from ._numpy.matrices import *
from ._numpy.padding import *
from ._numpy.places import *
from ._numpy.products import *
from ._numpy.progressions import *
from ._numpy.quantiles import *
from ._numpy.ranges import *
from ._numpy.reductions import *
from ._numpy.sets import *
from ._numpy.shared import *
from ._numpy.signals import *
from ._numpy.sorting import *
from ._numpy.stacking import *
from ._numpy.statistics import *
from ._numpy.taking import *
from ._numpy.types import *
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
    "argmax",
    "argmin",
    "astype",
    "broadcast_arrays",
    "context_of",
    "copy_to_device",
    "copy_to_host",
    "count_nonzero",
    "cuda",
    "cumulative_prod",
    "cumulative_sum",
    "devices",
    "e",
    "fft",
    "finfo",
    "from_dlpack",
    "from_host",
    "fuse",
    "iinfo",
    "inf",
    "interop",
    "iq_to_complex",
    "isdtype",
    "layer_norm",
    "lib",
    "linalg",
    "log_softmax",
    "logsumexp",
    "mapped",
    "matmul",
    "matrix_transpose",
    "max",
    "mean",
    "meshgrid",
    "min",
    "nan",
    "newaxis",
    "pi",
    "pinned_empty",
    "prod",
    "random",
    "repeat",
    "result_type",
    "rms_norm",
    "scipy_fft",
    "sliding_window",
    "softmax",
    "special",
    "std",
    "sum",
    "synchronize",
    "testing",
    "unstack",
    "var",
    "vecdot",
    "vector_norm",
]
# The list above has the names that are imported one by one. These are those of the star imports.
__all__ += [_name for _name in dir() if _name[0] != "_" and _name not in __all__]

if not _typing.TYPE_CHECKING:
    __getattr__ = _missing.refusal()
