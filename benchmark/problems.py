"""What is timed: classes of problems, their sizes, their inputs and their references."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from .inputs import Host, Input, draw_input

Family = Literal["elementwise", "fft", "matmul"]

# Sizes drawn for each class, beyond the named ones.
DRAWN = 10


@dataclasses.dataclass(frozen=True)
class Problem:
    """`op` on inputs of `shapes`."""

    family: Family
    op: str
    dtype: str
    shapes: tuple[tuple[int, ...], ...]

    @property
    def size(self) -> str:
        return ", ".join("x".join(map(str, shape)) for shape in self.shapes)

    @property
    def flops(self) -> float | None:
        if self.family != "matmul":
            return None
        (m, k), (_, n) = self.shapes
        return m * n * k * (8.0 if "complex" in self.dtype else 2.0)

    def inputs(self, rng: np.random.Generator) -> list[Input]:
        return [draw_input(rng, self.dtype, shape) for shape in self.shapes]

    def reference(self, inputs: list[Input], rows: slice) -> Host:
        """Some rows of the result, in double precision."""
        if self.family == "matmul":
            return np.asarray(inputs[0].exact(rows) @ inputs[1].exact(slice(None)))
        function = getattr(np.fft if self.family == "fft" else np, self.op)
        return np.asarray(function(*(x.exact(rows) for x in inputs)))


@dataclasses.dataclass(frozen=True)
class Class:
    """Problems that share a target: the least speed, as a multiple of the first peer's."""

    name: str
    named: list[Problem]
    target: float | None = None
    draw: Callable[[np.random.Generator], Problem] | None = None


def classes(is_gpu: bool) -> Iterator[Class]:
    elements = 2**28 if is_gpu else 2**24
    points = 2**26 if is_gpu else 2**22
    side = 4096 if is_gpu else 2048

    def elementwise(op: str, count: int) -> Problem:
        return Problem("elementwise", op, "float32", ((count,),) * getattr(np, op).nin)

    def fft(op: str, dtype: str, length: int, total: int = points) -> Problem:
        return Problem("fft", op, dtype, ((total // length, length),))

    def matmul(dtype: str, m: int, n: int, k: int) -> Problem:
        return Problem("matmul", "matmul", dtype, ((m, k), (k, n)))

    def near(rng: np.random.Generator, size: int) -> int:
        return int(rng.integers(size // 2, size + 1))

    yield Class(
        "add f32",
        [elementwise("add", elements)],
        0.97 if is_gpu else 1.0,
        lambda rng: elementwise("add", near(rng, elements)),
    )
    yield Class(
        "exp f32",
        [elementwise("exp", elements)],
        0.97 if is_gpu else 2.0,
        lambda rng: elementwise("exp", near(rng, elements)),
    )
    yield Class(
        "fft complex64",
        [fft("fft", "complex64", 2**bits) for bits in range(8, 13)],
        0.9 if is_gpu else 1.2,
        lambda rng: fft("fft", "complex64", 2 ** int(rng.integers(8, 13)), near(rng, points)),
    )
    yield Class(
        "matmul f32",
        [matmul("float32", side, side, side)],
        0.8 if is_gpu else 0.9,
        lambda rng: matmul("float32", *(near(rng, side * 5 // 4) for _ in range(3))),
    )

    # The rest have no target, and show where the library stands.
    for op in ["sin", "tanh"]:
        yield Class(f"{op} f32", [elementwise(op, elements)])
    yield Class("fft complex64, short", [fft("fft", "complex64", n) for n in (16, 64)])
    yield Class("fft complex128", [fft("fft", "complex128", n, points // 2) for n in (256, 4096)])
    yield Class("rfft f32", [fft("rfft", "float32", n) for n in (512, 4096)])
    yield Class("matmul f32, small", [matmul("float32", n, n, n) for n in (256, 1024)])
    for dtype in ["float64", "complex64"]:
        yield Class(f"matmul {dtype}", [matmul(dtype, side, side, side)])
