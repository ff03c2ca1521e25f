"""Peers that run on the same OpenCL device, through PyOpenCL."""

import ctypes
import math
from ctypes import c_size_t, c_void_p
from typing import Any

import numpy as np

import galileo

from ..contender import Run
from ..inputs import Input
from ..matmul_classes import Product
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

    def build(self, x: Input) -> Any:
        """A row-major input, repeated on the device."""
        array = self._array.empty(self.queue, math.prod(x.shape), x.pattern.dtype)
        done = min(len(x.pattern), len(array))
        array[:done] = x.pattern[:done]
        while done < len(array):
            count = min(done, len(array) - done)
            array[done : done + count] = array[:count]
            done += count
        return array.reshape(x.shape)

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
        if not isinstance(problem, Product) or problem.dtype not in ("float32", "float64"):
            return None
        is_plain = problem.precision == "default" and len(problem.shapes[1]) == 2
        return "CLBlast" if is_plain else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        (m, k), (_, n) = problem.shapes
        a, b = (self.build(x.T if x.is_transposed else x) for x in inputs)
        c = self._array.zeros(self.queue, (m, n), problem.dtype)
        is_single = problem.dtype == "float32"
        gemm = self._library.CLBlastSgemm if is_single else self._library.CLBlastDgemm
        number = ctypes.c_float if is_single else ctypes.c_double
        queue = c_void_p(self.queue.int_ptr)

        def matrix(x: Any) -> tuple[c_void_p, c_size_t, c_size_t]:
            return c_void_p(x.data.int_ptr), c_size_t(0), c_size_t(x.shape[1])

        def call() -> Any:
            forms = self.ROW_MAJOR, *(self.NO_TRANSPOSE + x.is_transposed for x in inputs)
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
        # Its inverse real transforms overwrite their input.
        return "VkFFT" if problem.family == "fft" and not problem.op.startswith("i") else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        x, is_real = self.build(inputs[0]), problem.op.startswith("r")
        shape = (*x.shape[:-1], x.shape[-1] // 2 + 1) if is_real else x.shape
        out = self._array.zeros(self.queue, shape, np.result_type(x.dtype, np.complex64))
        rank = x.ndim if problem.op.endswith("n") else 1
        plan = self._plan(x.shape, x.dtype, self.queue, ndim=rank, inplace=False, r2c=is_real)
        return self.run(lambda: plan.fft(x, out))
