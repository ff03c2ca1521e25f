"""Listing and choosing devices."""

import ctypes
from ctypes import byref, c_void_p

from .._native import Handle, abi, check, create, fill, lib


class Device(Handle):
    """The built-in CPU or an OpenCL device: "cpu", "gpu", "gpu:N", or by default what
    GALILEO_DEVICE names, else the best GPU, else the CPU.

    `unusable_reason` is None, or says why the kernels cannot be built for it. Such a device is
    never the best of its kind, and no context opens on it.
    """

    _release = lib.galileo_device_release

    def __init__(self, name: str | None = None) -> None:
        if name is None:
            self._describe(create(lib.galileo_device_choose, 0))
        else:
            self._describe(create(lib.galileo_device_named, name.encode()))

    def _describe(self, handle: c_void_p) -> "Device":
        Handle.__init__(self, handle)
        info = fill(lib.galileo_device_get_info, abi.DeviceInfo(), handle)
        self.label: str = info.label.decode()
        self.kind: str = self.label.partition(":")[0]
        self.name: str = info.name.decode()
        self.platform: str = info.platform.decode()
        self.driver_version: str = info.driver_version.decode()
        self.has_fp64: bool = bool(info.has_fp64)
        self.compute_units: int = info.compute_units
        self.memory_bytes: int = info.memory_bytes
        self.programs: int = info.programs
        self.native_programs: int = info.native_programs
        self.on_chip_bytes: int = info.on_chip_bytes
        reason = info.unusable_reason
        self.unusable_reason: str | None = None if reason is None else reason.decode()
        return self

    def __eq__(self, other: object) -> bool:
        return other.label == self.label if isinstance(other, Device) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.label)

    def __repr__(self) -> str:
        unusable = "" if self.unusable_reason is None else f" (unusable: {self.unusable_reason})"
        return f"<Device {self.label}: {self.name}{unusable}>"


def devices() -> list[Device]:
    """The built-in CPU and every driver's devices, including those with an `unusable_reason`."""
    count = ctypes.c_size_t()
    check(lib.galileo_device_count(byref(count)))
    handles = (create(lib.galileo_device_get, index) for index in range(count.value))
    return [Device.__new__(Device)._describe(handle) for handle in handles]
