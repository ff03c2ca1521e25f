"""The matrix products that are timed, with their targets."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np

from .inputs import PERIOD, Host, Input, draw_pattern
from .problems import Class, Problem, near

# Inputs of these types are drawn as f32, which is also what OpenBLAS gets.
HALVES: dict[str, Any] = {"float16": np.float16, "bfloat16": ml_dtypes.bfloat16}

# The classes that start with this are drawn as curves.
BY_SIZE = "matmul by size"


@dataclasses.dataclass(frozen=True)
class Product(Problem):
    """A matmul. Products of int8 are written as int32."""

    # Which inputs are transposed views.
    turned: tuple[bool, bool] = (False, False)
    precision: str = "default"
    # Whether Galileo is held to its portable kernels, beside CLBlast alone.
    is_portable: bool = False

    @property
    def size(self) -> str:
        shapes = ("x".join(map(str, shape)) for shape in self.shapes)
        return ", ".join(text + ".T" * t for text, t in zip(shapes, self.turned, strict=True))

    @property
    def flops(self) -> float:
        a, b = self.shapes
        return math.prod(a) * (b[-1] if len(b) > 1 else 1) * (8 if "complex" in self.dtype else 2)

    @property
    def tolerance(self) -> float:
        if self.dtype in HALVES:
            return 2**-10 if self.dtype == "float16" else 2**-7
        return 1e-3 if self.precision == "tf32" else super().tolerance

    def inputs(self, rng: np.random.Generator) -> list[Input]:
        def pattern() -> Host:
            if self.dtype == "int8":
                return rng.integers(-128, 128, PERIOD).astype("int8")
            if self.dtype in HALVES:
                return draw_pattern(rng, "f4", -2, 2).astype(HALVES[self.dtype]).astype("f4")
            return draw_pattern(rng, self.dtype, -2, 2)

        return [Input(pattern(), *form) for form in zip(self.shapes, self.turned, strict=True)]

    def reference(self, inputs: list[Input], rows: slice) -> Host:
        a, b = inputs
        exact = np.result_type(a.pattern, np.float64)
        right = b.exact(rows) if len(b.shape) == 3 else b.on_host()
        return np.asarray(a.exact(rows).astype(exact) @ right.astype(exact))


def product(kind: str, m: int, n: int, k: int, **options: Any) -> Product:
    """`kind` is a type, or a precision of f32."""
    if kind in ("tf32", "split"):
        kind, options["precision"] = "float32", kind
    return Product("matmul", "matmul", kind, ((m, k), (k, n)), **options)


def large_class(kind: str, target: float, sides: tuple[int, ...], **options: Any) -> Class:
    # cuBLAS takes int8 only in multiples of 8.
    unit = 8 if kind == "int8" else 1

    def draw(rng: np.random.Generator) -> Product:
        m, n, k = (near(rng, sides[0] * 5 // 4 // unit) * unit for _ in range(3))
        return product(kind, m, n, k, **options)

    named: list[Problem] = [product(kind, side, side, side, **options) for side in sides]
    return Class(f"matmul {kind}" + ", portable" * ("is_portable" in options), named, target, draw)


def matmul_classes(is_gpu: bool) -> Iterator[Class]:
    sides = (4096, 8192) if is_gpu else (2048, 1024)
    single, double = (0.85, 0.8) if is_gpu else (1.0, 1.0)
    targets = {"float16": 0.85, "bfloat16": 0.85, "float32": single, "complex64": single}
    targets |= {"float64": double, "complex128": double}
    targets |= {"tf32": 0.7, "split": 1.5} if is_gpu else {}
    for kind, target in targets.items():
        yield large_class(kind, target, sides)
    if is_gpu:
        split: list[Problem] = [
            product("float64", *[side] * 3, precision="split") for side in sides
        ]
        yield Class("matmul float64, split", split, 1.2)
        # cuBLAS runs its fastest int8 kernels only when both inputs are dense along K.
        yield large_class("int8", 0.7, sides, turned=(False, True))
        for kind in ["float32", "float64"]:
            yield large_class(kind, 1.0, sides[:1], is_portable=True)

    ragged = (4001, 3999, 4003) if is_gpu else (1001, 999, 1003)
    for kind in ["float16", "float32", "float64"]:
        forms = itertools.product([False, True], repeat=2)
        named: list[Problem] = [product(kind, *ragged, turned=turned) for turned in forms]
        yield Class(f"matmul {kind}, ragged", named, 0.7 if is_gpu else 0.9)

    def of_shapes(kind: str, *shapes: tuple[int, ...], **options: Any) -> Problem:
        return Product("matmul", "matmul", kind, shapes, **options)

    for kind in ["float16", "float32", "float64"] if is_gpu else ["float32", "float64"]:
        named = [of_shapes(kind, (8192, 8192), (8192,), turned=(t, False)) for t in (False, True)]
        named += [product(kind, 1, 1029, 12544)] if kind == "float32" else []
        named += [product(kind, 8, 8192, 8192, turned=(False, t)) for t in (False, True)]
        named += [of_shapes(kind, *[(10_000, 32, 32)] * 2)]
        yield Class(f"matmul {kind}, thin or many", named, single)

    if not is_gpu:
        for side, target in {256: 0.7, 1000: 0.9, 4096: 1.0}.items():
            yield Class(f"matmul float32, {side} cubed", [product("float32", *[side] * 3)], target)
    yield Class("matmul float32, deep", [product("float32", 64, 64, 2**18)])
    sizes = [side for power in range(7, 14) for side in (2**power, 3 * 2**power // 2)]
    for kind in ["float32", "float64", *(["float16", "tf32", "split"] if is_gpu else [])]:
        named = [product(kind, side, side, side) for side in sizes if side <= max(sides)]
        yield Class(f"{BY_SIZE}, {kind}", named)
