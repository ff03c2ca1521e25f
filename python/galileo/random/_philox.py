"""The state of a sequence of random bits, and what seeds one."""

import hashlib
import operator
import os
import threading
from collections.abc import Mapping
from ctypes import byref
from typing import Any

import numpy as np

from .._core.array import Array, pending_result
from .._core.recording import CANNOT_FUSE, recording
from .._native import abi, check, lib
from .._runtime import Context, queue_in_use

_FIELDS = ("seed", "stream", "position")


def _checked(seed: Any) -> int:
    try:
        number = operator.index(seed)
    except TypeError:
        raise TypeError(
            "a seed is None, an integer, a sequence of integers or a SeedSequence, "
            f"not {type(seed).__name__}"
        ) from None
    if number < 0:
        raise ValueError(f"a seed cannot be negative, and is {number}")
    return number


def _seed_bits(seed: Any) -> int:
    """128 bits. An integer that fits stands for itself, and any other seed is hashed."""
    if seed is None:
        return int.from_bytes(os.urandom(16), "little")
    if hasattr(seed, "generate_state"):
        low, high = seed.generate_state(2, np.uint64).tolist()
        return int(high << 64 | low)
    if isinstance(seed, Array | np.ndarray) and seed.ndim:
        seed = np.asarray(seed).ravel().tolist()
    numbers = [*map(_checked, seed if isinstance(seed, list | tuple | range) else [seed])]
    if len(numbers) == 1 and numbers[0] < 2**128:
        return numbers[0]
    text = ",".join(map(hex, numbers)).encode()
    return int.from_bytes(hashlib.sha256(text).digest()[:16], "little")


class Philox:
    """A place in a sequence of Philox4x32-10's bits. It belongs to no device.

    The low 64 bits of an integer seed are C's `seed`, and the next 64 are its `stream`.
    """

    def __init__(self, seed: Any = None) -> None:
        stream, low = divmod(_seed_bits(seed), 2**64)
        self._state = abi.Generator(low, stream, 0)
        # The library reads and moves the state without the interpreter's lock.
        self.lock = threading.RLock()

    @property
    def state(self) -> dict[str, Any]:
        """All that there is to save. It can be assigned."""
        with self.lock:
            fields = {name: getattr(self._state, name) for name in _FIELDS}
        return {"bit_generator": "Philox4x32-10", **fields}

    @state.setter
    def state(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping) or not all(name in state for name in _FIELDS):
            raise ValueError(
                "a state is a dict with seed, stream and position, as Galileo gives it"
            )
        numbers = [operator.index(state[name]) for name in _FIELDS]
        if not all(0 <= number < 2**64 for number in numbers):
            raise ValueError(f"seed, stream and position are {numbers}, and must fit 64 bits")
        with self.lock:
            self._state = abi.Generator(*numbers)

    def __getstate__(self) -> dict[str, Any]:
        return self.state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.lock = threading.RLock()
        self.state = state

    def advance(self, delta: int) -> "Philox":
        """Skip so many blocks of 16 bytes."""
        with self.lock:
            self._state.position = (self._state.position + operator.index(delta)) % 2**64
        return self

    def spawn(self, n_children: int) -> list["Philox"]:
        """Independent sequences. Each takes one block of this one."""
        if operator.index(n_children) < 0:
            raise ValueError(f"n_children is {n_children}, and cannot be negative")
        children = [Philox(0) for _ in range(n_children)]
        with self.lock:
            for child in children:
                check(lib.galileo_generator_spawn(byref(self._state), byref(child._state)))
        return children

    def _call(self, function: Any, context: Context, *arguments: object) -> None:
        if recording.get():
            raise TypeError(CANNOT_FUSE)
        queue = queue_in_use(context)
        with self.lock:
            check(function(queue._handle, byref(self._state), *arguments))

    def _draw(self, function: Any, context: Context, *arguments: object) -> Array:
        """Call a function that takes a generator and makes an array."""
        result = pending_result(context)
        self._call(function, context, *arguments, None, byref(result._handle))
        return result
