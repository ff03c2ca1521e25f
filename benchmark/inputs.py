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

    def build(self, xp: Any, upload: Callable[[Host], Any]) -> Any:
        """The array in the library `xp`, which copies when it flattens a broadcast view."""
        count = math.prod(self.shape)
        repeated = xp.broadcast_to(upload(self.pattern), (count // PERIOD + 2, PERIOD))
        return xp.reshape(xp.reshape(repeated, (-1,))[:count], self.shape)

    def on_host(self) -> Host:
        return np.asarray(self.build(np, np.asarray))

    def exact(self, rows: slice) -> Host:
        """Some rows, in double precision."""
        width = math.prod(self.shape[1:])
        places = np.arange(*rows.indices(self.shape[0]))[:, None] * width + np.arange(width)
        values = self.pattern.astype(np.result_type(self.pattern, np.float64))
        return values[places % PERIOD].reshape(-1, *self.shape[1:])


def draw_input(rng: np.random.Generator, dtype: str, shape: tuple[int, ...]) -> Input:
    re, im = rng.uniform(-2, 2, (2, PERIOD))
    return Input((re + 1j * im if "complex" in dtype else re).astype(dtype), shape)
