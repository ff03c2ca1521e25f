"""The classes of Fourier transforms, each in single and double precision."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from .problems import Class, Problem, near

Rng = np.random.Generator


def is_prime(n: int) -> bool:
    return all(n % divisor for divisor in range(2, math.isqrt(n) + 1))


def is_smooth(n: int) -> bool:
    """Whether no prime factor is over 13."""
    return pow(math.factorial(13), n.bit_length(), n) == 0


def drawn_length(rng: Rng, low: int, high: int, suits: Callable[[int], bool]) -> int:
    return next(filter(suits, itertools.count(int(low * (high / low) ** rng.uniform()))))


def fft_classes(is_gpu: bool) -> Iterator[Class]:
    batch_bytes = 2**29 if is_gpu else 2**25

    def whole(op: str, bits: int, *shape: int) -> Problem:
        """`shape` is that of the longer side."""
        if op.startswith("irfft"):
            shape = (*shape[:-1], shape[-1] // 2 + 1)
        dtype = f"float{bits}" if op.startswith("rfft") else f"complex{2 * bits}"
        return Problem("fft", op, dtype, (shape,))

    def batch(op: str, bits: int, length: int, size: int = batch_bytes) -> Problem:
        line_bytes = length * bits // (8 if "rfft" in op else 4)
        return whole(op, bits, max(size // line_bytes, 1), length)

    def of_lengths(
        name: str,
        targets: tuple[float, float],
        lengths: list[int],
        draw: Callable[[Rng], int],
        ops: tuple[str, ...] = ("fft",),
    ) -> Class:
        def drawn(rng: Rng) -> Problem:
            op, bits = str(rng.choice(ops)), int(rng.choice([32, 64]))
            return batch(op, bits, draw(rng), near(rng, batch_bytes))

        named = [batch(op, bits, n) for bits in (32, 64) for op in ops for n in lengths]
        return Class(f"fft, {name}", named, targets[0] if is_gpu else targets[1], drawn)

    def powers(low: int, high: int) -> Callable[[Rng], int]:
        return lambda rng: int(2 ** rng.integers(low, high + 1))

    yield of_lengths("powers of two", (0.95, 1.4), [2**n for n in range(4, 15)], powers(4, 14))
    longer = of_lengths("long", (0.85, 1.1), [2**n for n in (16, 20, 22, 24)], powers(15, 22))
    singles = [whole("fft", bits, 1, 2**24) for bits in (32, 64)]
    longer.named.extend(problem for problem in singles if problem not in longer.named)
    yield longer
    yield of_lengths(
        "smooth",
        (0.8, 1.2),
        [400, 1000, 1080, 1920, 6000],
        lambda rng: drawn_length(rng, 400, 6000, is_smooth),
    )
    yield of_lengths(
        "primes", (1.1, 1.1), [127, 1009, 4093], lambda rng: drawn_length(rng, 127, 4093, is_prime)
    )
    yield of_lengths(
        "real",
        (0.85, 1.1),
        [512, 4096],
        lambda rng: 2 * drawn_length(rng, 128, 4096, is_smooth),
        ("rfft", "irfft"),
    )

    shapes = [(4096,) * 2, (256,) * 3] if is_gpu else [(2048,) * 2, (128,) * 3]

    def drawn_shape(rng: Rng) -> Problem:
        like = shapes[rng.integers(2)]
        shape = (drawn_length(rng, side // 2, side, is_smooth) for side in like)
        return whole(str(rng.choice(["fftn", "rfftn"])), int(rng.choice([32, 64])), *shape)

    named = [whole(op, bits, *s) for bits in (32, 64) for op in ("fftn", "rfftn") for s in shapes]
    yield Class("fft, 2-D and 3-D", named, 0.85 if is_gpu else 1.1, drawn_shape)
