"""How NumPy's arguments become those of the library's random functions."""

import operator
from typing import Any, TypeAlias

import numpy as np

from .. import _dtypes, _native
from .._core.array import Array, TensorHandle, require_array
from .._core.operands import as_array, as_plain_operand, is_huge, is_weak
from .._dtype import as_dtype
from .._functions.creation import Shape, as_shape, astype
from .._native import counted, create, lib, listed
from .._numbers import DISTRIBUTION
from .._runtime import Context, DeviceLike, context_of
from ._philox import Philox

Size: TypeAlias = Shape | None


def as_parameter(x: Any, context: Context) -> TensorHandle:
    """A number as a wrapped scalar, and anything else as an array."""
    if isinstance(x, np.generic | np.ndarray) and not x.ndim:
        x = x.item()
    if not is_weak(x):
        return as_array(x, context)
    if (plain := as_plain_operand(float(x) if is_huge(x) else x)) is not None:
        return plain
    return TensorHandle(create(lib.galileo_tensor_from_scalar, _native.scalar(x)))


def shape_of(size: Size, *shapes: tuple[int, ...]) -> tuple[int, ...]:
    """Without a size, it is what the parameters' `shapes` broadcast to."""
    return np.broadcast_shapes(*shapes) if size is None else as_shape(size)


def shapes_among(*parameters: TensorHandle) -> list[tuple[int, ...]]:
    return [x.shape for x in parameters if isinstance(x, Array)]


class Sampling:
    """What both kinds of generator hold, and their calls of the library."""

    def __init__(self, bits: Philox, device: DeviceLike) -> None:
        self._bits = bits
        self._device = None if device is None else context_of(device)

    def __getstate__(self) -> dict[str, Any]:
        # A context belongs to its process.
        return {**vars(self), "_device": None}

    def _context(self, *given: object) -> Context:
        """That of the first array among `given`, else its own, else the current one."""
        arrays = (x.device for x in given if isinstance(x, Array))
        return next(arrays, None) or self._device or context_of()

    def _variates(self, name: str, size: Size, dtype: Any, *given: Any, out: Any = None) -> Array:
        context = self._context(out, *given)
        parameters = [as_parameter(x, context) for x in given]
        arguments = DISTRIBUTION[name], *listed(parameters)
        if out is None:
            dtype = context.default_float if dtype is None else as_dtype(dtype)
            shape = counted(shape_of(size, *shapes_among(*parameters)))
            return self._bits._draw(lib.galileo_random, context, *arguments, *shape, dtype.number)
        array = require_array("out", out)
        if dtype is not None and as_dtype(dtype) != array.dtype:
            raise TypeError(f"out is {array.dtype}, but dtype is {as_dtype(dtype)}")
        if size is not None and as_shape(size) != array.shape:
            raise ValueError(f"out has shape {array.shape}, but size is {as_shape(size)}")
        self._bits._call(lib.galileo_random_into, context, *arguments, None, array._handle)
        return array

    def _counts(self, name: str, size: Size, dtype: Any, *given: Any) -> Array:
        counts = self._variates(name, size, _dtypes.int64, *given)
        return counts if dtype is None else astype(counts, dtype, copy=False)

    def _integers(self, low: Any, high: Any, size: Size, dtype: Any, endpoint: bool) -> Array:
        context = self._context(low, high)
        low, high = map(_whole, (0, low) if high is None else (low, high))
        if isinstance(high, int) and high == 2**64 and not endpoint:
            high, endpoint = high - 1, True
        for name, bound in (("low", low), ("high", high)):
            if is_huge(bound):
                raise ValueError(f"{name} is out of bounds for {as_dtype(dtype)}")
        bounds = [as_parameter(x, context) for x in (low, high)]
        shape = counted(shape_of(size, *shapes_among(*bounds)))
        arguments = *(x._handle for x in bounds), bool(endpoint), *shape, as_dtype(dtype).number
        return self._bits._draw(lib.galileo_random_integers, context, *arguments)

    def bytes(self, length: int) -> bytes:
        """Random bytes, on the host. They are not fit for secrets."""
        if operator.index(length) < 0:
            raise ValueError(f"length is {length}, and cannot be negative")
        words = self._integers(2**32, None, -(-length // 4), _dtypes.uint32, False)
        return np.asarray(words).tobytes()[:length]


def _whole(bound: Any) -> Any:
    """NumPy drops the fraction of a number, as in `randint(1e6)`."""
    return int(bound) if isinstance(bound, float | np.floating) else bound
