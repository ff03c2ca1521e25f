"""Plans that the caller holds."""

from ctypes import byref

from .._core.array import Array
from .._core.calls import run
from .._core.operands import Operand, as_array
from .._dtype import BY_NUMBER, DType, as_dtype
from .._ffi.abi import FftPlanInfo
from .._functions.creation import Shape, as_shape
from .._native import Handle, create, fill, int64s, lib
from .._runtime import DeviceLike, context_of, queue_in_use
from ._transforms import Integers, Kind, Norm, kind_number, options_of


class Plan(Handle):
    """A transform of inputs of one shape and type, with its tables kept on the device.

    By default it runs along the last axis. Call it with an array of any strides.

    `result_shape` and `result_dtype` describe its result. `scratch_bytes` is the temporary device
    memory of a call with row-major arrays, and `in_place_scratch_bytes` that with `out=x`.
    """

    _release = lib.galileo_fft_plan_release

    def __init__(
        self,
        kind: Kind,
        shape: Shape,
        dtype: DType,
        *,
        s: Integers = None,
        axes: Integers = None,
        norm: Norm = "backward",
        device: DeviceLike = None,
    ) -> None:
        self.device = context_of(device)
        queue, sizes = queue_in_use(self.device), int64s(as_shape(shape))
        options = options_of(s, axes, norm, 1)
        arguments = kind_number(kind), as_dtype(dtype).number, len(sizes), sizes, byref(options)
        super().__init__(create(lib.galileo_fft_plan_new, queue._handle, *arguments))

        info = fill(lib.galileo_fft_plan_get_info, FftPlanInfo(), self._handle)
        self.result_shape: tuple[int, ...] = tuple(info.result_shape[: info.result_ndim])
        self.result_dtype: DType = BY_NUMBER[info.result_dtype]
        self.scratch_bytes: int = info.scratch_bytes
        self.in_place_scratch_bytes: int = info.in_place_scratch_bytes

    def __call__(self, x: Operand, /, *, out: Array | None = None) -> Array:
        forms = lib.galileo_fft_planned, lib.galileo_fft_planned_into
        x = as_array(x, self.device)
        return run(*forms, x, out, self._handle, x._handle)
