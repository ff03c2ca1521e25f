"""Arrays in pickles.

A pickle holds a call of `restore`, whose name and arguments therefore never change: a new layout
gets a new format number.
"""

import pickle
from typing import Any

import numpy as np

from ._core.array import Array
from ._core.operands import allocate
from ._dtype import as_dtype
from ._runtime import context_of

FORMAT = 1


def reduce(x: Array, protocol: int) -> tuple[Any, ...]:
    data = np.empty(x.nbytes, np.uint8)
    x._read(data)
    stored = pickle.PickleBuffer(data.data) if protocol >= 5 else data.tobytes()
    return restore, (FORMAT, x.dtype.name, x.shape, stored)


def restore(version: int, dtype: str, shape: tuple[int, ...], data: Any) -> Array:
    """An array on the current device, from its little-endian elements in row-major order."""
    if version != FORMAT:
        raise pickle.UnpicklingError(
            f"the array has format {version}, and this Galileo knows {FORMAT}: upgrade it"
        )
    x, raw = allocate(shape, as_dtype(dtype), context_of()), np.frombuffer(data, np.uint8)
    x._write(raw)
    return x
