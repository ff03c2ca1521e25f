"""Random inputs of gigabytes that take no time to draw or to send to a device."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Host = NDArray[Any]

# A prime, so that no mistake in indexing lands on an equal element.
PERIOD = 262_147


@dataclasses.dataclass(frozen=True)
class Input:
    """An array of `shape` that repeats a random pattern in row-major order."""

    pattern: Host
    shape: tuple[int, ...]
    # Whether it is a matrix that repeats the pattern in column-major order instead.
    is_transposed: bool = False

    @property
    def T(self) -> "Input":
        return Input(self.pattern, self.shape[::-1], not self.is_transposed)

    def build(self, xp: Any, upload: Callable[[Host], Any]) -> Any:
        """The array in the library `xp`, which copies when it flattens a broadcast view."""
        if self.is_transposed:
            return self.T.build(xp, upload).T
        count = math.prod(self.shape)
        repeated = xp.broadcast_to(upload(self.pattern), (count // PERIOD + 2, PERIOD))
        return xp.reshape(xp.reshape(repeated, (-1,))[:count], self.shape)

    def on_host(self) -> Host:
        return np.asarray(self.build(np, np.asarray))

    def exact(self, rows: slice) -> Host:
        """Some rows, with floats in double precision. A single row stands for all."""
        height, width = self.shape[0], math.prod(self.shape[1:])
        down, across = (1, height) if self.is_transposed else (width, 1)
        chosen = np.arange(*rows.indices(height)) if height > 1 else np.zeros(1, int)
        offsets = np.arange(min(width, PERIOD)) * across
        values = self.pattern[(chosen[:, None] * down + offsets) % PERIOD]
        values = np.tile(values, math.ceil(width / PERIOD))[:, :width]
        if values.dtype.kind in "fc":
            values = values.astype(np.result_type(values, np.float64))
        return np.reshape(values, (-1, *self.shape[1:]))


def draw_pattern(rng: np.random.Generator, dtype: str, low: float, high: float) -> Host:
    """Integers are from 1 to 9, which suits shifts, powers and divisors alike."""
    if "int" in dtype:
        return rng.integers(1, 10, PERIOD).astype(dtype)
    re, im = rng.uniform(low, high, (2, PERIOD))
    return np.asarray(re + 1j * im if "complex" in dtype else re, dtype)
