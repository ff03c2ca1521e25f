"""An array as the one line of its elements in row-major order, whatever its strides."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import DTypeLike, NDArray

from .._core.array import Array
from .._core.operands import is_weak
from .._functions.creation import asarray
from .._functions.manipulation import tile
from .._functions.views import reshape


def repeated_to(values: Array, size: int) -> Array:
    """The first `size` elements of `values`, which start again as often as that needs."""
    line = reshape(values, -1)
    return (line if line.size >= size else tile(line, (-(-size // line.size),)))[:size]


class Flat:
    """What `x.flat` gives. Reading copies, and assigned values repeat to fill their places."""

    def __init__(self, base: Array) -> None:
        self.base = base
        self._next = 0

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self._next >= len(self):
            raise StopIteration
        self._next += 1
        return self[self._next - 1]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.base.__array__(dtype, copy).reshape(-1)

    def copy(self) -> Array:
        """The elements as a new vector."""
        return reshape(self.base, -1, copy=True)

    def _element(self, index: int) -> Array:
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} elements")
        place: list[int] = []
        for size in reversed(self.base.shape):
            index, within = divmod(index, size)
            place.insert(0, within)
        return self.base[(*place, ...)]

    def __getitem__(self, key: Any) -> Array:
        return (self._element(key) if type(key) is int else reshape(self.base, -1)[key]).copy()

    def __setitem__(self, key: Any, values: Any) -> None:
        base = self.base
        if type(key) is int:
            self._element(key)[...] = values
            return
        is_view = base.ndim == 1 or base._is_row_major()
        line = reshape(base, -1, copy=not is_view)
        if not is_weak(values):
            values = asarray(values, dtype=base.dtype, device=base.device)
            if not values.size:
                return
            places = line[key] if values.size > 1 else values[(0,) * values.ndim]
            values = reshape(repeated_to(values, places.size), places.shape)
        line[key] = values
        if not is_view:
            base[...] = reshape(line, base.shape)
