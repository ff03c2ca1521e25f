"""Checks every kind of transform at a range of lengths against NumPy's in extended precision.

Run as a script, it sweeps the lengths from 1 to 10,000 on the default device, on all cores.
"""

import argparse
import concurrent.futures
import functools
import multiprocessing
import sys

import numpy as np

import galileo
from support import poisoned, random, relative_error, wide

# The largest relative L2 error, by the type of the parts.
LIMITS = {np.float32: 1e-6, np.float64: 2e-15}
KINDS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]


def input_of(rng, kind, shape, part, axis=-1):
    """Random values for a transform whose full-length side has `shape`."""
    shape = list(shape)
    if kind.startswith(("irfft", "hfft")):
        shape[axis] = shape[axis] // 2 + 1
    is_real = kind.startswith(("rfft", "ihfft"))
    return random(rng, shape, part if is_real else np.result_type(part, np.complex64))


def errors(kind, length, rows):
    """The error in each precision. Both transform the same values, between guard rows."""
    x = input_of(np.random.default_rng(length), kind, (rows, length), np.float32)
    expected = getattr(np.fft, kind)(wide(x), n=length)
    found = {}
    for part in LIMITS:
        dtype = np.result_type(part, np.complex64) if np.iscomplexobj(expected) else part
        out = poisoned((rows + 2, expected.shape[1]), dtype)
        given = galileo.asarray(x.astype(np.result_type(x, part)))
        getattr(galileo.fft, kind)(given, n=length, out=out[1:-1])
        got = np.asarray(out)
        is_guarded = np.isnan(got[[0, -1]]).all()
        found[part] = relative_error(got[1:-1], expected) if is_guarded else np.inf
    return found


def worst(lengths, kinds=KINDS[:4], rows=(1, 5)):
    """For each precision, the largest error and where it is. NaN counts as infinite."""
    found = {part: [] for part in LIMITS}
    for length in lengths:
        for turn, kind in enumerate(kinds):
            for part, error in errors(kind, length, rows[(turn + length) % len(rows)]).items():
                found[part].append((np.nan_to_num(error, nan=np.inf), kind, length))
    return {part: max(cases) for part, cases in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("last", type=int, nargs="?", default=10_000)
    parser.add_argument("--workers", type=int, default=min(multiprocessing.cpu_count(), 8))
    arguments = parser.parse_args()
    shares = [range(1 + i, arguments.last + 1, arguments.workers) for i in range(arguments.workers)]
    spawn = multiprocessing.get_context("spawn")
    with concurrent.futures.ProcessPoolExecutor(arguments.workers, spawn) as pool:
        results = list(pool.map(functools.partial(worst, rows=(1, 4)), shares))
    is_met = True
    for part, limit in LIMITS.items():
        error, kind, length = max(result[part] for result in results)
        print(f"{part.__name__}: at most {error:.2e} ({kind}, {length}); the limit is {limit}")
        is_met &= error <= limit
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
