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
        """NumPy's type of the same name or, where it has none, the next that holds each value."""
        return np.dtype(self.widened.name)

    @property
    def widened(self) -> "DType":
        """This type, but float32 for bfloat16 and complex64 for complex32, which NumPy lacks."""
        wider = {"bfloat16": "float32", "complex32": "complex64"}.get(self.name)
        return as_dtype(wider) if wider else self


def as_dtype(dtype: Any) -> DType:
    """One of ours, or anything that NumPy takes for a type."""
    if isinstance(dtype, DType):
        return dtype
    name = np.dtype(dtype).name
    for known in BY_NUMBER.values():
        if known.name == name:
            return known
    raise TypeError(f"Galileo has no type for {name}")
