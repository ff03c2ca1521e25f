"""The standard's inspection API."""

from .. import _dtypes
from .._dtype import BY_NAME, DType
from .._numbers import MAX_DIMS
from .._runtime import Context, Device, DeviceLike, context_of, devices
from .types import isdtype

_BEYOND_THE_STANDARD = ("float16", "bfloat16", "complex32")


class Info:
    """What Galileo can do, and with which devices and types."""

    def capabilities(self) -> dict[str, bool | int]:
        """The standard's three entries, and three on other parts of it."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": MAX_DIMS,
            "sorting": True,
            "set functions": True,
            "matrix decompositions": True,
        }

    def default_device(self) -> Context:
        return context_of()

    def devices(self) -> list[Device]:
        """The usable ones. Each is equal to the `device` of the arrays that are made on it."""
        return [device for device in devices() if device.unusable_reason is None]

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        real = context_of(device).default_float
        return {
            "real floating": real,
            "complex floating": BY_NAME[f"complex{16 * real.itemsize}"],
            "integral": _dtypes.int64,
            "indexing": _dtypes.int64,
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types that `device` computes in."""
        lacking = () if context_of(device).device.has_fp64 else ("float64", "complex128")
        return {
            name: dtype
            for name, dtype in BY_NAME.items()
            if name not in _BEYOND_THE_STANDARD + lacking and (kind is None or isdtype(dtype, kind))
        }


def __array_namespace_info__() -> Info:
    """The object that describes this namespace."""
    return Info()
