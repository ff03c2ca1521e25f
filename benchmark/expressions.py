"""Expressions from real work, each written once for any array library `xp`, and for numexpr."""

import dataclasses
from collections.abc import Callable
from typing import Any


def chain(xp: Any, a: Any, b: Any) -> Any:
    return xp.tanh(a * b + 1) * 0.5 - a


def gelu(xp: Any, x: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


def adam(xp: Any, weights: Any, m: Any, v: Any, gradient: Any) -> None:
    m *= 0.9
    m += 0.1 * gradient
    v *= 0.999
    v += 0.001 * gradient * gradient
    weights -= 0.001 * m / (xp.sqrt(v) + 1e-8)


def _normal(xp: Any, d: Any) -> Any:
    """The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun."""
    k = 1 / (1 + 0.2316419 * xp.abs(d))
    series = k * (0.31938153 + k * (-0.35656378 + k * (1.7814779 + k * (1.3302744 * k - 1.821256))))
    tail = 0.39894228 * xp.exp(-0.5 * d * d) * series
    return xp.where(d > 0, 1 - tail, tail)


def black_scholes(xp: Any, price: Any, strike: Any, years: Any) -> Any:
    """Calls and puts, at a rate of 2% and a volatility of 30%."""
    spread = 0.3 * xp.sqrt(years)
    d = (xp.log(price / strike) + 0.065 * years) / spread
    discounted = strike * xp.exp(-0.02 * years)
    call = price * _normal(xp, d) - discounted * _normal(xp, d - spread)
    return call, call - price + discounted


def decibels(xp: Any, z: Any) -> Any:
    re, im = xp.real(z), xp.imag(z)
    return 10 * xp.log10(re * re + im * im + 1e-12)


def squared_distance(xp: Any, a: Any, b: Any) -> Any:
    difference = a - b
    return xp.sum(difference * difference)


def _normal_text(d: str) -> str:
    k = f"(1 / (1 + 0.2316419 * abs({d})))"
    series = (
        "K * (0.31938153 + K * (-0.35656378 + K * (1.7814779 + K * (1.3302744 * K - 1.821256))))"
    )
    tail = f"(0.39894228 * exp(-0.5 * {d} * {d}) * {series.replace('K', k)})"
    return f"where({d} > 0, 1 - {tail}, {tail})"


_SPREAD, _DISCOUNTED = "(0.3 * sqrt(c))", "(b * exp(-0.02 * c))"
_D = f"((log(a / b) + 0.065 * c) / {_SPREAD})"


@dataclasses.dataclass(frozen=True)
class Expression:
    name: str
    function: Callable[..., Any]
    # The range of each input.
    domains: list[tuple[float, float]]
    # For numexpr, which shares the common parts of one formula: what is assigned, and the formula.
    # The inputs are a, b, c and d.
    statements: list[tuple[str, str]]
    # The bytes that must pass through memory, as a multiple of the first input's.
    traffic: float
    dtype: str = "float32"


EXPRESSIONS = [
    Expression("tanh(a*b+1)*0.5-a", chain, [(-2, 2)] * 2, [("y", "tanh(a * b + 1) * 0.5 - a")], 3),
    Expression(
        "GELU",
        gelu,
        [(-4, 4)],
        [("y", "0.5 * a * (1 + tanh(0.7978845608 * (a + 0.044715 * a * a * a)))")],
        2,
    ),
    Expression(
        "Adam step",
        adam,
        [(-1, 1), (-1, 1), (0.1, 1), (-1, 1)],
        [
            ("b", "b * 0.9 + 0.1 * d"),
            ("c", "c * 0.999 + 0.001 * d * d"),
            ("a", "a - 0.001 * b / (sqrt(c) + 1e-8)"),
        ],
        7,
    ),
    Expression(
        "Black-Scholes",
        black_scholes,
        [(5, 30), (1, 100), (0.25, 10)],
        [
            (
                "y",
                f"a * {_normal_text(_D)} - {_DISCOUNTED} * {_normal_text(f'({_D} - {_SPREAD})')}",
            ),
            ("z", f"y - a + {_DISCOUNTED}"),
        ],
        5,
    ),
    Expression(
        "complex power in dB",
        decibels,
        [(-2, 2)],
        [("y", "10 * log10(re * re + im * im + 1e-12)")],
        1.5,
        "complex64",
    ),
    Expression(
        "sum of squared differences", squared_distance, [(-2, 2)] * 2, [("y", "(a - b) ** 2")], 2
    ),
]
