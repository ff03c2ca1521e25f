"""What is timed: a problem with its inputs and its reference, and classes of problems."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import scipy.fft
import scipy.special

from .inputs import PERIOD, Host, Input, draw_pattern

Family = Literal["elementwise", "reduce", "fft", "matmul"]

# Where ops are defined and their results finite, if not from -2 to 2.
DOMAINS = {
    **dict.fromkeys(["acos", "asin", "atanh", "erfinv"], (-0.99, 0.99)),
    **dict.fromkeys(["log", "log10", "log1p", "log2", "pow", "rsqrt", "sqrt", "sum"], (0.1, 3)),
    **dict.fromkeys(["acosh", "divide", "floor_divide", "reciprocal", "remainder"], (1, 9)),
    **dict.fromkeys(["fmod", "gcd", "lcm", "lgamma"], (1, 9)),
}

# The peers' functions for these take no output, so no contender gets one.
ALLOCATING = {"angle", "isfinite", "isinf", "isnan", "sinc"}

# What the host calls the ops that NumPy lacks.
SCIPY_OPS = {"erf": scipy.special.erf, "erfc": scipy.special.erfc, "sigmoid": scipy.special.expit}
SCIPY_OPS |= {"erfinv": scipy.special.erfinv, "lgamma": scipy.special.gammaln}
FORMULAS: dict[str, Callable[..., Any]] = {
    "complex": lambda re, im: re + 1j * im,
    "rsqrt": lambda x: x**-0.5,
}


@dataclasses.dataclass(frozen=True)
class Problem:
    """`op` on inputs of `shapes`."""

    family: Family
    op: str
    dtype: str
    shapes: tuple[tuple[int, ...], ...]
    # Whether the last input is the transposed view of a matrix.
    is_transposed: bool = False
    # The axis that is reduced.
    axis: int | None = None

    @property
    def size(self) -> str:
        shapes = ", ".join("x".join(map(str, shape)) for shape in self.shapes)
        has_axis = self.axis is not None and len(self.shapes[0]) > 1
        return shapes + ".T" * self.is_transposed + f", axis {self.axis}" * has_axis

    @property
    def flops(self) -> float | None:
        return None

    @property
    def tolerance(self) -> float:
        """The largest relative error that a contender's result may have."""
        return 0.0 if "int" in self.dtype else 100 * float(np.finfo(self.dtype).eps)

    @property
    def has_out(self) -> bool:
        """scipy.fft and torch.fft cannot write to a given array either."""
        return self.family != "fft" and self.op not in ALLOCATING

    @property
    def options(self) -> dict[str, Any]:
        """Keyword arguments. A result always keeps one dimension."""
        return {} if self.axis is None else {"axis": self.axis, "keepdims": len(self.shapes[0]) < 2}

    @property
    def length(self) -> int:
        """The first dimension of the result."""
        return self.shapes[0][0] if self.axis != 0 else math.prod(self.shapes[0][1:])

    @property
    def rows(self) -> slice:
        """The rows of the result that are checked: evenly spaced, the last one among them."""
        wanted = 4099 if len(self.shapes[0]) == 1 else 37
        if self.family == "fft":
            wanted = min(wanted, max(2**20 // math.prod(self.shapes[0][1:]), 1))
        step = max(self.length // wanted, 1)
        return slice((self.length - 1) % step, None, step)

    def inputs(self, rng: np.random.Generator) -> list[Input]:
        if self.op == "irfft":
            # Bins that must be real are, or cuFFT's result is undefined.
            return [Input(draw_pattern(rng, "float64", -2, 2).astype(self.dtype), self.shapes[0])]
        domain, last = DOMAINS.get(self.op, (-2, 2)), len(self.shapes) - 1
        return [
            Input(draw_pattern(rng, self.dtype, *domain), shape, self.is_transposed and i == last)
            for i, shape in enumerate(self.shapes)
        ]

    def reference(self, inputs: list[Input], rows: slice) -> Host:
        """Some rows of the result, in double precision."""
        x = inputs[0]
        if self.family == "fft":
            transform = getattr(scipy.fft, self.op)
            if not self.op.endswith("n"):
                return np.asarray(transform(x.exact(rows)))
            whole = x.on_host()
            return np.asarray(
                transform(whole.astype(np.result_type(whole, "f8")), workers=-1)[rows]
            )
        function = {**SCIPY_OPS, **FORMULAS}.get(self.op) or getattr(np, self.op)
        if self.axis is None:
            return np.asarray(function(*(x.exact(rows) for x in inputs)))
        if len(x.shape) == 2:
            return np.asarray(function((x if self.axis else x.T).exact(rows), axis=1))
        periods, rest = divmod(x.shape[0], PERIOD)
        pattern = x.pattern.astype(np.float64)
        return np.array([function([function(pattern)] * periods + [*pattern[:rest]])])


@dataclasses.dataclass(frozen=True)
class Class:
    """Problems that share a target: the least speed, as a multiple of the first peer's."""

    name: str
    named: list[Problem]
    target: float | None = None
    draw: Callable[[np.random.Generator], Problem] | None = None
    # With this, the target is for the geometric mean, and no problem may be slower than this.
    floor: float | None = None


def near(rng: np.random.Generator, size: int) -> int:
    return int(rng.integers(size // 2, size + 1))
