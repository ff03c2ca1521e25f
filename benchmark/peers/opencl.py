"""Peers that run on the same OpenCL device, through PyOpenCL."""

import ctypes
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np

import galileo

from ..contender import Run
from ..inputs import Host, Input
from ..problems import Problem


class _OnDevice:
    def __init__(self, device: galileo.Device) -> None:
        import pyopencl
        import pyopencl.array

        listed = [d for platform in pyopencl.get_platforms() for d in platform.get_devices()]
        same = [d for d in listed if d.name.strip() == device.name]
        if not same:
            raise OSError(f"PyOpenCL's loader does not list {device.name}")
        self.queue = pyopencl.CommandQueue(pyopencl.Context(same[:1]))
        self._array = pyopencl.array

    def upload(self, host: Host) -> Any:
        return self._array.to_device(self.queue, host)

    def run(self, call: Any) -> Run:
        return Run(
            call,
            self.queue.finish,
            lambda y, rows: np.stack([y[i].get() for i in range(len(y))[rows]]),
        )


class CLBlast(_OnDevice):
    ROW_MAJOR, NO_TRANSPOSE = 101, 111

    def __init__(self, device: galileo.Device) -> None:
        self._library = ctypes.CDLL("libclblast.so.1")
        super().__init__(device)
        self.description = "CLBlast, with the tuning that it ships"

    def name(self, problem: Problem) -> str | None:
        return "CLBlast" if problem.family == "matmul" and "float" in problem.dtype else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        (m, k), (_, n) = problem.shapes
        a, b = (self.upload(x.on_host()) for x in inputs)
        c = self.upload(np.zeros((m, n), problem.dtype))
        is_single = problem.dtype == "float32"
        gemm = self._library.CLBlastSgemm if is_single else self._library.CLBlastDgemm
        number = ctypes.c_float if is_single else ctypes.c_double
        queue = c_void_p(self.queue.int_ptr)

        def matrix(x: Any) -> tuple[c_void_p, c_size_t, c_size_t]:
            return c_void_p(x.data.int_ptr), c_size_t(0), c_size_t(x.shape[1])

        def call() -> Any:
            forms = self.ROW_MAJOR, self.NO_TRANSPOSE, self.NO_TRANSPOSE
            product = *map(c_size_t, (m, n, k)), number(1), *matrix(a), *matrix(b)
            if status := gemm(*forms, *product, number(0), *matrix(c), ctypes.byref(queue), None):
                raise RuntimeError(f"CLBlast failed with status {status}")
            return c

        return self.run(call)


class VkFFT(_OnDevice):
    def __init__(self, device: galileo.Device) -> None:
        import pyvkfft.opencl
        import pyvkfft.version

        super().__init__(device)
        self._plan = pyvkfft.opencl.VkFFTApp
        self.description = f"VkFFT {pyvkfft.version.vkfft_version()}, writing to a given array"

    def name(self, problem: Problem) -> str | None:
        return "VkFFT" if problem.op == "fft" else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        x = self.upload(inputs[0].on_host())
        out = self._array.zeros_like(x)
        plan = self._plan(x.shape, x.dtype, self.queue, ndim=1, inplace=False)
        return self.run(lambda: plan.fft(x, out))
