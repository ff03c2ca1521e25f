"""The class of element types."""

from typing import TYPE_CHECKING, Any

import numpy as np

BY_NUMBER: dict[int, "DType"] = {}
BY_NAME: dict[str, "DType"] = {}
_BY_TWIN: dict[np.dtype[Any], "DType"] = {}

_WIDER = {"bfloat16": "float32", "complex32": "complex64"}


class DType:
    """The type of an array's elements, such as `galileo.float32`.

    Where NumPy has the type too, the two are equal, and NumPy and Dask take this one for theirs.
    `kind` is NumPy's letter: "b", "i", "u", "f" or "c".
    """

    __slots__ = ("_twin", "itemsize", "kind", "name", "number")

    def __init__(self, name: str, number: int, itemsize: int, kind: str) -> None:
        self.name, self.number, self.itemsize, self.kind = name, number, itemsize, kind
        self._twin = None if name in _WIDER else np.dtype(name)
        BY_NUMBER[number] = BY_NAME[name] = self
        if self._twin is not None:
            _BY_TWIN[self._twin] = self

    def __getattr__(self, name: str) -> Any:
        if self._twin is not None and name in ("dtype", "__numpy_dtype__"):
            return self._twin
        if self._twin is None or name.startswith("_"):
            raise AttributeError(f"{self!r} has no attribute {name!r}")
        return getattr(self._twin, name)

    if TYPE_CHECKING:
        # It may make an array, so `_methods` adds it.
        def __call__(self, value: Any = 0, /) -> Any: ...

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """It passes `isinstance(dtype, numpy.dtype)`, which xarray demands of an array's type."""
        return DType if self._twin is None else type(self._twin)

    def __instancecheck__(self, value: object) -> bool:
        """NumPy's scalars of this type are its instances."""
        return isinstance(value, np.generic) and self == value.dtype

    def __eq__(self, other: object) -> bool:
        if isinstance(other, DType):
            return self is other
        return self._twin is not None and other is not None and self._twin == other

    def __hash__(self) -> int:
        return hash(self.name if self._twin is None else self._twin)

    def __reduce__(self) -> tuple[Any, ...]:
        # Stored pickles name this function.
        return as_dtype, (self.name,)

    def __repr__(self) -> str:
        return f"galileo.{self.name}"

    def __str__(self) -> str:
        return self.name

    def to_numpy(self) -> np.dtype[Any]:
        """NumPy's type of the same name or, where it has none, the next that holds each value."""
        return np.dtype(_WIDER[self.name]) if self._twin is None else self._twin

    @property
    def _widened(self) -> "DType":
        """This type, but float32 for bfloat16 and complex64 for complex32, which NumPy lacks."""
        return BY_NAME[_WIDER[self.name]] if self._twin is None else self


def as_dtype(dtype: Any) -> DType:
    """One of ours, its name, or anything that NumPy takes for a type."""
    if isinstance(dtype, DType):
        return dtype
    if isinstance(dtype, np.dtype) and dtype in _BY_TWIN:
        return _BY_TWIN[dtype]
    name = dtype if isinstance(dtype, str) and dtype in BY_NAME else np.dtype(dtype).name
    if name not in BY_NAME:
        raise TypeError(f"Galileo has no type for {name}")
    return BY_NAME[name]
