"""The user's own kernels, from the modules that `galileo compile` writes."""

import ctypes
import dataclasses
import itertools
import os
from ctypes import byref, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._core.array import Array, require_array
from ._dtype import BY_NUMBER, DType, as_dtype
from ._functions.creation import Shape
from ._native import Handle, abi, axes, c_text, check, create, fill, int64, lib, scalar
from ._runtime import Context, DeviceLike, Event, context_of, current_queue

_PARAMETER_KINDS = ("pointer", "view", "local", "scalar", "vector", "struct")
_TENSOR, _SCALAR, _VECTOR, _BYTES, _LOCAL, _ELEMENTS = range(1, 7)
_TYPED_MEMORY = np.ndarray, np.void, ctypes.Array, ctypes.Structure


@dataclasses.dataclass(frozen=True)
class LocalMemory:
    """The argument for a `local` pointer: how many bytes each work-group gets."""

    nbytes: int


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One parameter of a kernel. For a pointer or view, the type is what it points at."""

    name: str
    kind: str
    is_const: bool
    type_name: str
    # The type of its numbers, unless it is a struct or void.
    dtype: DType | None
    lanes: int
    size: int
    alignment: int


def _describe(info: abi.ParameterInfo) -> Parameter:
    return Parameter(
        name=info.name.decode(),
        kind=_PARAMETER_KINDS[info.kind - 1],
        is_const=bool(info.is_const),
        type_name=info.type_name.decode(),
        dtype=BY_NUMBER.get(info.dtype),
        lanes=info.lanes,
        size=info.size,
        alignment=info.alignment,
    )


def _numbers_in(value: "np.ndarray[Any, Any]") -> "np.ndarray[Any, Any]":
    """The numbers of an array or record, which must have one type, in a row."""
    if not value.dtype.names:
        return value.astype(value.dtype.newbyteorder("=")).ravel()
    fields = [_numbers_in(value[name]).reshape(value.size, -1) for name in value.dtype.names]
    if len({field.dtype for field in fields}) > 1:
        raise TypeError(f"the fields of a number or vector have one type, unlike {value.dtype}")
    return np.hstack(fields).ravel()


def _convert(value: Any, parameter: Parameter | None, argument: abi.Argument) -> object:
    """Fill in `argument`, and return what it points at."""
    data: ctypes.Array[Any] | None = None
    is_numpy = isinstance(value, np.ndarray | np.generic)
    takes_numbers = parameter is not None and parameter.kind in ("scalar", "vector")
    if takes_numbers and isinstance(value, _TYPED_MEMORY):
        if isinstance(value, np.ma.MaskedArray):
            raise TypeError("a kernel's argument cannot have a mask")
        numbers = _numbers_in(np.asarray(value))
        argument.kind, argument.scalar.value.i64 = _ELEMENTS, as_dtype(numbers.dtype).number
        argument.pointer, argument.size = numbers.ctypes.data, numbers.size
        return numbers
    if isinstance(value, Array):
        argument.kind, argument.pointer = _TENSOR, value._handle
    elif isinstance(value, LocalMemory):
        argument.kind, argument.size = _LOCAL, max(int64(value.nbytes), 0)
    elif isinstance(value, bytes | ctypes.Structure | ctypes.Union) or (
        is_numpy and value.dtype.names and not value.dtype.hasobject
    ):
        raw = value.tobytes() if is_numpy else bytes(value)
        argument.kind, data = _BYTES, ctypes.create_string_buffer(raw, len(raw))
    elif isinstance(value, int | float | complex | np.generic):
        argument.kind, argument.scalar = _SCALAR, scalar(value)
    elif isinstance(value, tuple | list):
        argument.kind, data = _VECTOR, (abi.Scalar * len(value))(*map(scalar, value))
    else:
        require_array("an argument that is no number, tuple, struct or LocalMemory", value)
    if data is not None:
        argument.pointer, argument.size = ctypes.addressof(data), len(data)
    return data


class Kernel(Handle):
    """One kernel of a module, for one type, from `Module.kernel`."""

    _release = lib.galileo_kernel_release

    def __init__(self, handle: c_void_p, context: Context) -> None:
        super().__init__(handle)
        info = fill(lib.galileo_kernel_get_info, abi.KernelInfo(), handle)
        self.device = context
        self.name: str = info.name.decode()
        self.dtype = BY_NUMBER.get(info.dtype)
        self.required_group = tuple(info.required_group) if info.required_group[0] else None
        self.parameters = tuple(
            _describe(fill(lib.galileo_kernel_get_parameter_info, abi.ParameterInfo(), handle, i))
            for i in range(info.parameter_count)
        )

    def launch(
        self,
        size: Shape,
        /,
        *arguments: object,
        group: Shape | None = None,
        offset: Shape | None = None,
    ) -> Event:
        """Start it on the current queue, for `size` work-items in each of 1 to 3 dimensions.

        An argument is an array, a number, a tuple or NumPy array for a vector, a `LocalMemory`, or
        for a struct a `ctypes.Structure`, a NumPy record or bytes. `group` is the size of a
        work-group, and `offset` the first global id. The kernel must stay inside its arrays.
        """
        sizes, options = axes(size), fill(lib.galileo_launch_options_init, abi.LaunchOptions())
        for name, given in (("group", group), ("offset", offset)):
            if given is not None:
                if len(numbers := axes(given)) != len(sizes):
                    raise ValueError(f"the range is {size}, and its {name} is {given}")
                setattr(options, name, numbers)
        converted = (abi.Argument * len(arguments))()
        parameters = itertools.chain(self.parameters, itertools.repeat(None))
        _kept = list(map(_convert, arguments, parameters, converted))
        lists = len(sizes), sizes, len(converted), converted
        queue = current_queue(self.device)
        return Event(create(lib.galileo_launch, queue, self._handle, *lists, byref(options)))

    def __repr__(self) -> str:
        return f"<Kernel {self.name}({', '.join(each.name for each in self.parameters)})>"


class Module(Handle):
    """A module from `galileo compile`, given as a path or as its bytes."""

    _release = lib.galileo_module_release

    def __init__(
        self,
        source: str | os.PathLike[str] | bytes | bytearray | memoryview,
        /,
        *,
        device: DeviceLike = None,
    ) -> None:
        self.device = context_of(device)
        if isinstance(source, str | os.PathLike):
            # This raises the kind of OSError that callers expect of a missing file.
            os.stat(source)
            handle = create(lib.galileo_module_load, self.device._handle, os.fsencode(source))
        else:
            data = memoryview(source).tobytes()
            handle = create(lib.galileo_module_from_bytes, self.device._handle, data, len(data))
        super().__init__(handle)

    @property
    def kernels(self) -> list[tuple[str, DType | None]]:
        """The name of each kernel, with each type that `T` stands for in it."""
        count, describe = ctypes.c_size_t(), lib.galileo_module_get_kernel_info
        check(lib.galileo_module_get_kernel_count(self._handle, byref(count)))
        infos = (fill(describe, abi.KernelInfo(), self._handle, i) for i in range(count.value))
        return [(info.name.decode(), BY_NUMBER.get(info.dtype)) for info in infos]

    def kernel(self, name: str, dtype: DType | DTypeLike | None = None) -> Kernel:
        """The kernel `name` with `dtype` as `T`. That may be left out if there is no choice."""
        chosen = c_text("the name", name), 0 if dtype is None else as_dtype(dtype).number
        return Kernel(create(lib.galileo_module_get_kernel, self._handle, *chosen), self.device)
