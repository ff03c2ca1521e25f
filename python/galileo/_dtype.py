"""The class of element types."""

from dataclasses import dataclass
from typing import Any

import numpy as np

BY_NUMBER: dict[int, "DType"] = {}


@dataclass(frozen=True, repr=False)
class DType:
    """The type of an array's elements, such as `galileo.float32`."""

    name: str
    number: int
    itemsize: int
    kind: str

    def __post_init__(self) -> None:
        BY_NUMBER[self.number] = self

    def __repr__(self) -> str:
        return f"galileo.{self.name}"

    def to_numpy(self) -> np.dtype[Any]:
        """NumPy's type of the same name. It has none for bfloat16 and complex32."""
        return np.dtype(self.name)


def as_dtype(dtype: Any) -> DType:
    """One of ours, or anything that NumPy takes for a type."""
    if isinstance(dtype, DType):
        return dtype
    name = np.dtype(dtype).name
    for known in BY_NUMBER.values():
        if known.name == name:
            return known
    raise TypeError(f"Galileo has no type for {name}")
