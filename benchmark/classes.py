"""The classes of problems, with their sizes and targets."""

import dataclasses
from collections.abc import Callable, Iterator

import numpy as np

import galileo
from galileo._numbers import BINARY, UNARY

from .fft_classes import fft_classes
from .matmul_classes import matmul_classes
from .problems import Class, Problem, near

# Sizes drawn for each class, beyond the named ones.
DRAWN = 10

SWEPT_TYPES = ["float16", "float32", "float64", "int32", "complex64"]


def every_op(is_gpu: bool) -> Iterator[Problem]:
    """Each op in each swept type that it computes in. `real` and `imag` are only views."""
    for dtype in SWEPT_TYPES:
        x, count = galileo.ones(0, dtype=getattr(galileo, dtype)), 2**24
        count = 2**30 // x.dtype.itemsize if is_gpu else count
        for op in sorted({*UNARY, *BINARY} - {"real", "imag"}):
            arity = 1 if op in UNARY else 2
            try:
                kind = getattr(galileo, op)(*[x] * arity).dtype.kind
            except TypeError:
                continue
            if dtype != "int32" or kind in "bi":
                yield Problem("elementwise", op, dtype, ((count,),) * arity)


def layout_classes(is_gpu: bool) -> Iterator[Class]:
    """Broadcasts, transposes and reductions of an f32 matrix."""
    side = 16384 if is_gpu else 4096

    def of_matrices(name: str, target: float, make: Callable[[int, int], Problem]) -> Class:
        return Class(
            name, [make(side, side)], target, lambda rng: make(near(rng, side), near(rng, side))
        )

    def add(*shapes: tuple[int, int], is_transposed: bool = False) -> Problem:
        op = "add" if len(shapes) == 2 else "positive"
        return Problem("elementwise", op, "float32", shapes, is_transposed)

    def reduction(op: str, axis: int | None) -> Callable[[int, int], Problem]:
        return lambda m, n: Problem(
            "reduce", op, "float32", ((m * n,) if axis is None else (m, n),), axis=axis or 0
        )

    broadcast, transposed, reduced = (1.3, 1.8, 0.95) if is_gpu else (1.2, 2.0, 1.2)
    yield of_matrices("a + row", broadcast, lambda m, n: add((m, n), (1, n)))
    yield of_matrices("a + column", broadcast, lambda m, n: add((m, n), (m, 1)))
    yield of_matrices("a + b.T", transposed, lambda m, n: add((m, n), (m, n), is_transposed=True))
    yield of_matrices("transposed copy", transposed, lambda m, n: add((m, n), is_transposed=True))
    for op in ["sum", "max"]:
        for way, axis in [("whole", None), ("by rows", 1), ("by columns", 0)]:
            yield of_matrices(f"{op}, {way}", reduced, reduction(op, axis))


def classes(is_gpu: bool) -> Iterator[Class]:
    elements = 2**28 if is_gpu else 2**24

    def elementwise(op: str, count: int) -> Problem:
        return Problem("elementwise", op, "float32", ((count,),) * getattr(np, op).nin)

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
    swept = list(every_op(is_gpu))

    def any_op(rng: np.random.Generator) -> Problem:
        problem = swept[rng.integers(len(swept))]
        shape = (near(rng, problem.shapes[0][0]),)
        return dataclasses.replace(problem, shapes=(shape,) * len(problem.shapes))

    mean, floor = (0.98, 0.8) if is_gpu else (2.5, 0.9)
    yield Class("every op", swept, mean, any_op, floor)
    yield from layout_classes(is_gpu)
    yield from fft_classes(is_gpu)
    yield from matmul_classes(is_gpu)
