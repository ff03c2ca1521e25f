"""The fastest FFTs on a CPU, through ctypes. Each plans for given arrays, with all the cores."""

import ctypes
import importlib.metadata
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_int, c_long, c_void_p

from ..inputs import Host
from .cpu import CORES

Transform = Callable[[], Host]


def _length(x: Host, out: Host) -> int:
    return int(max(x.shape[1], out.shape[1]))


class Fftw:
    """Single precision, with measured plans.

    Measuring a whole batch on several threads can take FFTW many minutes. So it plans for a piece
    of the batch, and each thread runs that plan on its share of the pieces.
    """

    _MEASURE, _PRESERVE_INPUT, _FORWARD = 0, 16, -1
    _PIECE_BYTES = 1 << 20

    def __init__(self) -> None:
        self._library, self._pool = ctypes.CDLL("libfftw3f.so.3"), ThreadPoolExecutor(CORES)

    def plan(self, x: Host, out: Host) -> Transform:
        """The forward transform of each row of `x`, or the inverse if `out` is real.

        The rows must be a multiple of `piece_rows`.
        """
        kind = {"cc": "", "fc": "_r2c", "cf": "_c2r"}[x.dtype.kind + out.dtype.kind]
        planner = getattr(self._library, f"fftwf_plan_many_dft{kind}")
        execute = getattr(self._library, f"fftwf_execute_dft{kind}")
        planner.restype, rows = c_void_p, self.piece_rows(_length(x, out))
        sides = [part for a in (x, out) for part in (c_void_p(a.ctypes.data), None, 1, a.shape[1])]
        flags = [*([] if kind else [self._FORWARD]), self._MEASURE | self._PRESERVE_INPUT]
        # Measuring overwrites the input.
        kept = x[:rows].copy()
        plan = c_void_p(planner(1, byref(c_int(_length(x, out))), rows, *sides, *flags))
        x[:rows] = kept
        pieces = [(x[i:].ctypes, out[i:].ctypes) for i in range(0, len(x), rows)]

        def run_share(core: int) -> None:
            for piece in pieces[core::CORES]:
                execute(plan, *piece)

        def transform() -> Host:
            list(self._pool.map(run_share, range(CORES)))
            return out

        weakref.finalize(transform, self._library.fftwf_destroy_plan, plan)
        return transform

    @classmethod
    def piece_rows(cls, length: int) -> int:
        """An even number, so that every piece is aligned as the first is."""
        return max(cls._PIECE_BYTES // (16 * length), 1) * 2


class Mkl:
    """Single precision, from Intel's package `mkl`."""

    _COMPLEX, _REAL, _COMPLEX_COMPLEX, _NOT_IN_PLACE = 32, 33, 39, 44
    _COUNT, _HALF_STORAGE, _PLACEMENT, _IN_DISTANCE, _OUT_DISTANCE = 7, 10, 11, 14, 15

    def __init__(self) -> None:
        files = importlib.metadata.files("mkl") or []
        path = next(file for file in files if file.name.startswith("libmkl_rt.so"))
        self._library = ctypes.CDLL(str(path.locate()))

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._library, f"Dfti{name}")(*arguments):
            raise RuntimeError(f"MKL's Dfti{name} failed with status {status}")

    def plan(self, x: Host, out: Host) -> Transform:
        """As `Fftw.plan`."""
        plan, domain = c_void_p(), self._COMPLEX if x.dtype == out.dtype else self._REAL
        self._call("CreateDescriptor_s_1d", byref(plan), domain, c_long(_length(x, out)))
        for setting, value in {
            self._PLACEMENT: self._NOT_IN_PLACE,
            self._HALF_STORAGE: self._COMPLEX_COMPLEX,
            self._COUNT: len(x),
            self._IN_DISTANCE: x.shape[1],
            self._OUT_DISTANCE: out.shape[1],
        }.items():
            self._call("SetValue", plan, setting, c_long(value))
        self._call("CommitDescriptor", plan)
        way = "ComputeBackward" if out.dtype.kind == "f" else "ComputeForward"

        def transform() -> Host:
            self._call(way, plan, c_void_p(x.ctypes.data), c_void_p(out.ctypes.data))
            return out

        weakref.finalize(transform, self._library.DftiFreeDescriptor, byref(plan))
        return transform
