"""Programs in NumPy's style, each written once for any array library `xp`, with no `fuse`."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .expressions import EXPRESSIONS
from .inputs import Host

WHOLE, STENCIL, EXPRESSION = "whole programs", "large stencil", "expressions"
ROWS, JOIN, SMALL_CALLS = "softmax and layer norm", "joining", "small calls"


@dataclasses.dataclass(frozen=True)
class Program:
    group: str
    name: str
    # It returns its result, or updates its first argument.
    function: Callable[..., Any]
    inputs: Callable[[np.random.Generator], list[Host]]


def five_points(xp: Any, a: Any, b: Any) -> Any:
    b[1:-1, 1:-1] = 0.2 * (a[1:-1, 1:-1] + a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:])
    return b


def diffuse(xp: Any, a: Any, b: Any) -> Any:
    for _ in range(10):
        five_points(xp, five_points(xp, a, b), a)
    return a


def wave(xp: Any, now: Any, before: Any) -> Any:
    """Leapfrog steps of the wave equation in a cube."""
    inner = (slice(1, -1),) * 3
    for _ in range(5):
        around = now[2:, 1:-1, 1:-1] + now[:-2, 1:-1, 1:-1] + now[1:-1, 2:, 1:-1]
        around += now[1:-1, :-2, 1:-1] + now[1:-1, 1:-1, 2:] + now[1:-1, 1:-1, :-2]
        before[inner] = 1.4 * now[inner] + 0.1 * around - before[inner]
        now, before = before, now
    return now


def train(xp: Any, x: Any, target: Any, first: Any, second: Any) -> Any:
    """Steps of gradient descent for a network with one hidden layer."""
    first, second = first * 0.05, second * 0.05
    for _ in range(5):
        hidden = xp.maximum(x @ first, 0)
        scores = hidden @ second
        odds = xp.exp(scores - xp.max(scores, axis=1, keepdims=True))
        error = (odds / xp.sum(odds, axis=1, keepdims=True) - target) / x.shape[0]
        first -= 0.01 * (x.T @ ((error @ second.T) * (hidden > 0)))
        second -= 0.01 * (hidden.T @ error)
    return first


def bodies(xp: Any, places: Any, masses: Any) -> Any:
    """Steps of softened gravity between all pairs."""
    places, speeds = places.copy(), xp.zeros_like(places)
    for _ in range(3):
        dx, dy, dz = (places[k][None, :] - places[k][:, None] for k in range(3))
        pull = 1 / xp.sqrt(dx * dx + dy * dy + dz * dz + 0.01)
        pull = pull * pull * pull
        speeds += 1e-5 * xp.stack([(d * pull) @ masses for d in (dx, dy, dz)])
        places += speeds
    return speeds


def conjugate_gradients(xp: Any, source: Any) -> Any:
    """Steps towards the solution of Poisson's equation on a square."""
    x, rest, padded = xp.zeros_like(source[1:-1, 1:-1]), source[1:-1, 1:-1].copy(), source * 0
    (way := padded[1:-1, 1:-1])[...] = rest
    size = xp.sum(rest * rest)
    for _ in range(10):
        image = 4 * way - padded[:-2, 1:-1] - padded[2:, 1:-1] - padded[1:-1, :-2]
        image -= padded[1:-1, 2:]
        step = size / xp.sum(way * image)
        x += step * way
        rest -= step * image
        size, earlier = xp.sum(rest * rest), size
        way[...] = rest + size / earlier * way
    return x


def factor(xp: Any, noise: Any) -> Any:
    """Cholesky's factorization, one row after another."""
    size = noise.shape[0]
    a = noise + noise.T + size * xp.eye(size)
    for i in range(size):
        a[i, i:] -= a[:i, i] @ a[:i, i:]
        a[i, i:] /= xp.sqrt(a[i, i])
    return a


def softmax(xp: Any, x: Any) -> Any:
    if hasattr(xp, "softmax"):
        return xp.softmax(x, axis=-1)
    odds = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return odds / xp.sum(odds, axis=-1, keepdims=True)


def layer_norm(xp: Any, x: Any, weight: Any, bias: Any) -> Any:
    if xp.__name__ == "torch":
        return xp.layer_norm(x, weight.shape, weight, bias)
    if hasattr(xp, "layer_norm"):
        return xp.layer_norm(x, weight, bias)
    x = x - xp.mean(x, axis=-1, keepdims=True)
    return x / xp.sqrt(xp.mean(x * x, axis=-1, keepdims=True) + 1e-5) * weight + bias


def _many(call: Callable[..., Any]) -> Callable[..., Any]:
    """Makes 100 calls, and keeps each result so that none can be left out."""
    return lambda xp, *arrays: [call(xp, *arrays) for _ in range(100)]


def _uniform(dtype: str, *shapes: tuple[int, ...]) -> Callable[[np.random.Generator], list[Host]]:
    return lambda rng: [rng.random(shape, np.dtype(dtype)) for shape in shapes]


def _in_domains(count: int, index: int, rng: np.random.Generator) -> list[Host]:
    expression = EXPRESSIONS[index]
    parts = np.dtype(expression.dtype).itemsize // 4
    return [
        (low + (high - low) * rng.random(count * parts, np.float32)).view(expression.dtype)
        for low, high in expression.domains
    ]


def programs(is_gpu: bool) -> Iterator[Program]:
    side, count = (2000, 2**26) if is_gpu else (500, 2**23)
    square, cube, batch = (side, side), (side // 10 + 30,) * 3, side // 2
    yield Program(WHOLE, f"diffusion, {side}²", diffuse, _uniform("f8", square, square))
    yield Program(WHOLE, f"waves, {cube[0]}³", wave, _uniform("f4", cube, cube))
    layers = _uniform("f4", (batch, 256), (batch, 10), (256, 512), (512, 10))
    yield Program(WHOLE, f"training a network, {batch} rows", train, layers)
    yield Program(WHOLE, f"{side} bodies", bodies, _uniform("f8", (3, side), (side,)))
    solver = conjugate_gradients, _uniform("f8", square)
    yield Program(WHOLE, f"conjugate gradients, {side}²", *solver)
    yield Program(WHOLE, "Cholesky by rows, 500²", factor, _uniform("f8", (500, 500)))

    large = (side * 4, side * 4)
    yield Program(STENCIL, f"five points, {large[0]}²", five_points, _uniform("f4", large, large))
    for index, expression in enumerate(EXPRESSIONS):
        inputs = functools.partial(_in_domains, count, index)
        yield Program(EXPRESSION, expression.name, expression.function, inputs)
    for length in (128, 1000, 8192):
        rows, row = (count // length, length), (length,)
        yield Program(ROWS, f"softmax, rows of {length}", softmax, _uniform("f4", rows))
        yield Program(
            ROWS, f"layer norm, rows of {length}", layer_norm, _uniform("f4", rows, row, row)
        )
    pieces = _uniform("f4", *[(1000,)] * 64)
    yield Program(JOIN, "stack of 64 x 1000", lambda xp, *arrays: xp.stack(arrays), pieces)
    calls: dict[str, Callable[..., Any]] = {
        "x + y": lambda xp, x, y: x + y,
        "x * 2.0": lambda xp, x, y: x * 2.0,
        "exp(x)": lambda xp, x, y: xp.exp(x),
        "x[1:] - y[:-1]": lambda xp, x, y: x[1:] - y[:-1],
        "x * y + x": lambda xp, x, y: x * y + x,
        "sum(x)": lambda xp, x, y: xp.sum(x),
    }
    for name, call in calls.items() if is_gpu else ():
        yield Program(
            SMALL_CALLS, f"100 times `{name}`", _many(call), _uniform("f4", (1000,), (1000,))
        )
