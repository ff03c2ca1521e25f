"""Times batches of single-precision FFTs on a CPU, beside the faster of FFTW and MKL."""

import functools
import math
import sys
from collections.abc import Iterator

import numpy as np
import scipy.fft

import galileo

from .contender import Run
from .fft_classes import drawn_length, is_smooth
from .inputs import Host
from .peers.planned_ffts import Fftw, Mkl
from .plain_calls import Comparison
from .throughput import medians

GROUPS = {"fft": "complex64 FFT", "rfft": "real FFT", "irfft": "real FFT"}
BATCH_BYTES = 32 << 20
# MKL's threads spin for 0.2 s after a call.
REST_SECONDS = 0.22


def _aligned(shape: tuple[int, ...], dtype: np.dtype[np.inexact]) -> Host:
    """The peers are fastest on arrays that start at a cache line."""
    room = np.zeros(math.prod(shape) * dtype.itemsize + 64, np.uint8)
    return room[-room.ctypes.data % 64 :][: len(room) - 64].view(dtype).reshape(shape)


def measure(device: galileo.Device, drawn: int, rng: np.random.Generator) -> Iterator[Comparison]:
    peers: dict[str, Fftw | Mkl] = {}
    makers: dict[str, type[Fftw | Mkl]] = {"FFTW": Fftw, "MKL": Mkl}
    for name, make in makers.items():
        try:
            peers[name] = make()
        except (ImportError, OSError) as cause:
            print(f"Left out: {cause}", file=sys.stderr)
    context, powers = galileo.Context(device, fusion="off"), range(6, 21, 2)
    smooth = [2 * drawn_length(rng, 32, 2**17, is_smooth) for _ in range(drawn // 2)]
    lengths = sorted([2**bits for bits in powers] + smooth)
    for op, n in [(op, n) for op in GROUPS for n in lengths if peers]:
        print(op, n, file=sys.stderr, flush=True)
        rows = BATCH_BYTES // (8 if op == "fft" else 4) // n
        rows -= rows % Fftw.piece_rows(n)
        x: Host
        if op == "fft":
            x = rng.standard_normal((rows, 2 * n), np.float32).view(np.complex64)
        else:
            x = rng.standard_normal((rows, n), np.float32)
            x = scipy.fft.rfft(x) if op == "irfft" else x
        # The peers scale neither direction.
        norm = "forward" if op == "irfft" else "backward"
        expected = getattr(scipy.fft, op)(x[-1].astype(np.result_type(x, "f8")), norm=norm)
        ours, transform = galileo.asarray(x, device=context), getattr(galileo.fft, op)
        call = functools.partial(transform, ours, norm=norm, out=transform(ours))
        runs, like = {"Galileo": Run(call, context.queue.synchronize)}, np.asarray(call())
        for name, peer in peers.items():
            given = _aligned(x.shape, x.dtype)
            given[...] = x
            runs[name] = Run(peer.plan(given, _aligned(like.shape, like.dtype)))
        for name, run in runs.items():
            error = np.linalg.norm(np.asarray(run.call()[-1]) - expected) / np.linalg.norm(expected)
            if not error < 1e-5:
                raise AssertionError(f"{name} is off by {error:.1e} on {op} of {n}")
        first, *others = medians(runs, REST_SECONDS).items()
        slowest_first = sorted(others, key=lambda each: -each[1])
        yield Comparison(GROUPS[op], f"{op} of {n:,}", dict([first, *slowest_first]))
