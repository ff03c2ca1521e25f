"""The functions that CuPy has beside NumPy's."""

import sys
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core.array import Array
from ._runtime import context_of

__all__ = ["asnumpy", "get_array_module", "get_default_memory_pool", "is_available"]


def asnumpy(
    a: Any, stream: Any = None, order: Any = "C", out: Any = None, *, blocking: bool = True
) -> NDArray[Any]:
    """`a.get()` of an array, and `numpy.asarray` of anything else."""
    return a.get(stream, order, out) if isinstance(a, Array) else np.asarray(a, order=order)


def get_array_module(*args: Any) -> ModuleType:
    """`galileo` if one of the arguments is its array, and otherwise `numpy`."""
    return sys.modules["galileo"] if any(isinstance(each, Array) for each in args) else np


def is_available() -> bool:
    """Whether the default device can be opened."""
    try:
        context_of()
    except RuntimeError:
        return False
    return True


class MemoryPool:
    """CuPy's view of the pool of the current context."""

    def used_bytes(self) -> int:
        """The bytes that arrays hold."""
        return context_of().memory_stats().used_bytes

    def free_bytes(self) -> int:
        """The bytes that are kept for reuse."""
        return context_of().memory_stats().pooled_bytes

    def total_bytes(self) -> int:
        """Both of those."""
        return self.used_bytes() + self.free_bytes()

    def free_all_blocks(self) -> None:
        """Give back all memory that no array uses."""
        context_of().trim()


def get_default_memory_pool() -> MemoryPool:
    """The pool, which stands for that of whichever context is current."""
    return MemoryPool()
