"""An array as a NumPy array, a number, text or a pickle."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _pickling
from .._core.array import Array
from .._functions import printing


class Conversions:
    def __array__(
        self: Array, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        if copy is False:
            raise ValueError("numpy.asarray copies a Galileo array; numpy.from_dlpack may share it")
        if self.dtype._widened is not self.dtype:
            return self._cast(self.dtype._widened).__array__(dtype)
        host = np.empty(self.shape, self.dtype.to_numpy())
        self._read(host)
        return host if dtype is None else host.astype(dtype, copy=False)

    def __reduce_ex__(self: Array, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _pickling.reduce(self, int(protocol))

    def __copy__(self: Array) -> Array:
        return self.copy()

    def __deepcopy__(self: Array, memo: object) -> Array:
        return self.copy()

    def __repr__(self: Array) -> str:
        return printing.describe(self)

    def __str__(self: Array) -> str:
        return printing.text_of(self)

    def __format__(self: Array, specification: str) -> str:
        return format(self.item() if specification else str(self), specification)

    def item(self: Array) -> Any:
        """Its only element, as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.__array__().item()

    def tolist(self: Array) -> Any:
        """Its elements, as nested lists of Python numbers."""
        return self.__array__().tolist()

    def __bool__(self: Array) -> bool:
        return bool(self.item())

    def __int__(self: Array) -> int:
        return int(self.item())

    def __float__(self: Array) -> float:
        return float(self.item())

    def __complex__(self: Array) -> complex:
        return complex(self.item())

    def __index__(self: Array) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError(f"{self.dtype} of shape {self.shape} is not one integer")
        return int(self)
