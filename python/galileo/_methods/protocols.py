"""The protocols through which other libraries use an array."""

# Each `self` is an Array, which at run time is no subclass of this class.
# mypy: disable-error-code="misc"

import sys
from types import ModuleType
from typing import Any

import numpy as np

from .. import _numpy
from .._core.array import Array
from .._exchange import dlpack

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12")


class Protocols:
    # Dask gives mixed chunks to the class with the highest. NumPy's arrays have 0, and its
    # matrices and masked arrays 10 and 15, so those still run their own operators.
    __array_priority__ = 5.0

    def __array_namespace__(self: Array, /, *, api_version: str | None = None) -> ModuleType:
        if api_version not in (None, *API_VERSIONS):
            raise ValueError(f"api_version is {api_version!r}; Galileo has {API_VERSIONS}")
        return sys.modules["galileo"]

    def __array_ufunc__(
        self: Array, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any
    ) -> Any:
        return _numpy.call_ufunc(ufunc, method, inputs, options)

    def __array_function__(
        self: Array, function: Any, types: Any, arguments: Any, options: Any
    ) -> Any:
        return _numpy.call_function(function, types, arguments, options, self._context)

    def __dlpack__(
        self: Array,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return dlpack.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self: Array, /) -> tuple[int, int]:
        return dlpack.device_of(self)
