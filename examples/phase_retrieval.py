"""Recover an image from the magnitudes of its spectrum, with Fienup's hybrid input-output method.

Each iteration is two transforms and two fused calls on 512 x 512 pixels, so its time is mostly that
of starting them.
"""

import argparse
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import galileo

SIDE = 512
FEEDBACK = 0.9


@galileo.fuse
def with_magnitudes(spectrum: galileo.Array, magnitudes: galileo.Array) -> galileo.Array:
    return spectrum * (magnitudes / galileo.maximum(galileo.abs(spectrum), 1e-12))


@galileo.fuse
def fed_back(guess: galileo.Array, image: galileo.Array, support: galileo.Array) -> galileo.Array:
    """Keep what lies in the support and is positive, and push the rest towards 0."""
    return galileo.where(support & (image > 0), image, guess - FEEDBACK * image)


def project(guess: galileo.Array, magnitudes: galileo.Array) -> galileo.Array:
    """The nearest image that has the measured magnitudes."""
    return galileo.fft.irfft2(with_magnitudes(galileo.fft.rfft2(guess), magnitudes))


def iterate(
    guess: galileo.Array, magnitudes: galileo.Array, support: galileo.Array
) -> galileo.Array:
    return fed_back(guess, project(guess, magnitudes), support)


def make_problem() -> list[NDArray[Any]]:
    """A first guess, the magnitudes, the support, and the true image: spots in a triangle."""
    rng, (y, x) = np.random.default_rng(1), np.mgrid[:SIDE, :SIDE]
    support = x + y < SIDE // 2
    spots = sum(np.exp(-np.hypot(x - a, y - b) / 12) for a, b in rng.uniform(0, SIDE / 2, (40, 2)))
    truth = (support * (0.2 + spots)).astype(np.float32)
    guess = support * rng.random((SIDE, SIDE), np.float32)
    return [guess, np.abs(np.fft.rfft2(truth)), support, truth]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=1000)
    iterations = parser.parse_args().iterations
    if iterations < 1:
        parser.error("--iterations must be at least 1")
    guess, magnitudes, support, truth = map(galileo.asarray, make_problem())
    seconds = []
    for _ in range(iterations):
        start = time.perf_counter()
        guess = iterate(guess, magnitudes, support)
        galileo.synchronize()
        seconds.append(time.perf_counter() - start)
    error = galileo.vector_norm(project(guess, magnitudes) - truth) / galileo.vector_norm(truth)
    median, worst = np.percentile(seconds, [50, 99]) * 1e6
    print(f"an iteration takes {median:.0f} us, and 99% take at most {worst:.0f} us")
    print(f"the image is off by {error:.1e} after {iterations} iterations")


if __name__ == "__main__":
    main()
