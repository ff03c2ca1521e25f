"""Write the polynomials and constants of the math kernels and of the random numbers.

Each is a weighted least-squares fit at Chebyshev nodes, which is within a bit of minimax.
"""

import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import mpmath as mp

KERNELS = Path(__file__).parents[1] / "galileo/kernels"
mp.mp.dps = 420
Real = Any
# Chooses between a value for f32 and one for f64.
ByType = Callable[[Real, Real], Real]


class Fit(NamedTuple):
    name: str
    meaning: str
    function: Callable[[Real], Real]
    interval: tuple[Real, Real]
    # What an error of 1 in the polynomial does to the result, relative to its size.
    weight: Callable[[Real], Real]
    terms: int
    # Whether it is evaluated with twice the type's precision.
    is_doubled: bool = False


NODES = 120


def odd(function: Callable[[Real], Real]) -> Callable[[Real], Real]:
    """The p for which function(r) = r + r^3 p(r^2)."""
    return lambda s: (function(mp.sqrt(s)) / mp.sqrt(s) - 1) / s


def scaled_erfc(t: Real) -> Real:
    x = 3 * (1 + t) / (1 - t)
    return (1 + 2 * x) * mp.exp(x * x) * mp.erfc(x) - 1


def fits(by_type: ByType) -> list[Fit]:
    def series(name: str, function: Callable[[Real], Real], end: Real, terms: int) -> Fit:
        meaning = f"{name}(r) = r + r^3 p(r^2), for |r| <= {mp.nstr(end, 3)}"
        return Fit(name, meaning, odd(function), (0, end**2), lambda s: s, terms)

    # The margins cover arguments that rounding has pushed just past the ends.
    half_ln2, quarter_pi, log_end = mp.ln2 / 2 * 1.001, mp.pi / 4 * 1.01, mp.mpf(0.1716) ** 2
    erfc_end = by_type(10.1, 27.3)
    return [
        Fit(
            "exp",
            "e^r = 1 + r + r^2 p(r), for |r| <= ln(2) / 2",
            lambda r: (mp.expm1(r) - r) / r**2,
            (-half_ln2, half_ln2),
            abs,
            by_type(5, 10),
        ),
        Fit(
            "log",
            "2 atanh(s) = 2 s + s^3 p(s^2), for |s| <= 3 - sqrt(8)",
            lambda z: 2 * odd(mp.atanh)(z),
            (0, log_end),
            lambda z: z / 2,
            by_type(3, 7),
        ),
        Fit(
            "long_log",
            "2 atanh(s) = 2 s + s^3 (2 / 3 + s^2 p(s^2)), for the same s",
            lambda z: (2 * odd(mp.atanh)(z) - mp.mpf(2) / 3) / z,
            (0, log_end),
            lambda z: z * z / 2,
            by_type(3, 8),
        ),
        Fit(
            "inverse_cbrt",
            "x^(-1/3) = p(x), roughly, for sqrt(1/2) <= x <= sqrt(2)",
            lambda x: 1 / mp.cbrt(x),
            (mp.sqrt(0.5), mp.sqrt(2)),
            mp.cbrt,
            5,
        ),
        series("sin", mp.sin, quarter_pi, by_type(3, 6)),
        Fit(
            "cos",
            "cos(r) = 1 - r^2 / 2 + r^4 p(r^2), for |r| <= pi / 4",
            lambda s: (mp.cos(mp.sqrt(s)) - 1 + s / 2) / s**2,
            (0, quarter_pi**2),
            lambda s: s * s,
            by_type(3, 6),
        ),
        series("asin", mp.asin, mp.mpf(0.5), by_type(5, 12)),
        series("atan", mp.atan, mp.mpf(1), by_type(8, 19)),
        series("sinh", mp.sinh, mp.mpf(1), by_type(3, 7)),
        Fit(
            "erf",
            "erf(x) = x + x p(x^2), for |x| <= 1",
            lambda s: mp.erf(mp.sqrt(s)) / mp.sqrt(s) - 1,
            (0, 1),
            lambda s: 1,
            by_type(7, 12),
        ),
        Fit(
            "erf_tail",
            "erf(x) = 1 - e^p(x - 1), from 1 to where it rounds to 1",
            lambda t: mp.log(mp.erfc(t + 1)),
            (0, by_type(3, 5)),
            lambda t: mp.erfc(t + 1) + by_type(1e-6, 1e-15),
            by_type(6, 17),
        ),
        Fit(
            "erfc",
            "erfc(x) = e^(-x^2) (1 + p((x - 3) / (x + 3))) / (1 + 2 x), from 0 to its underflow",
            scaled_erfc,
            (-1, (erfc_end - 3) / (erfc_end + 3)),
            lambda t: 1,
            by_type(10, 23),
        ),
    ]


def erfinv_ratio(w: Real) -> Real:
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x


def stirling_rest(x: Real) -> Real:
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def special_fits(by_type: ByType) -> list[Fit]:
    half = mp.mpf(0.5)
    return [
        Fit(
            "erfinv",
            "erfinv(x) = x (sqrt(pi) / 2 + w p(w - 2)), for w = -log(1 - x^2) <= 4",
            lambda t: (erfinv_ratio(t + 2) - mp.sqrt(mp.pi) / 2) / (t + 2),
            (-2, 2),
            lambda t: (t + 2.1) / (1 + (t + 2) / 4),
            by_type(9, 19),
        ),
        Fit(
            "erfinv_tail",
            "erfinv(x) = x (s + p(1 / s - 3 / 8)), for s = sqrt(w) from 2 to that of the last x",
            lambda t: erfinv_ratio((t + 0.375) ** -2) - 1 / (t + 0.375),
            (1 / mp.mpf(by_type(4, 6.01)) - 0.375, mp.mpf(0.125)),
            lambda t: t + 0.375,
            by_type(10, 33),
        ),
        Fit(
            "lgamma_one",
            "lgamma(1 + t) = t (t - 1) (1 / 2 + p(t)), for |t| <= 1 / 2",
            lambda t: mp.loggamma(1 + t) / (t * (t - 1)) - half,
            (-half, half),
            lambda t: 2,
            by_type(13, 28),
        ),
        Fit(
            "lgamma_two",
            "lgamma(2 + t) = t (t + 1) (1 / 2 + p(t)), for |t| <= 1 / 2",
            lambda t: mp.loggamma(2 + t) / (t * (t + 1)) - half,
            (-half, half),
            lambda t: 2,
            by_type(9, 18),
        ),
        Fit(
            "stirling",
            "lgamma(x) = (x - 1 / 2) log(x) - x + log(2 pi) / 2 + p(1 / x^2) / x, for x >= 8",
            lambda s: stirling_rest(1 / mp.sqrt(s)) / mp.sqrt(s),
            (0, mp.mpf(1) / 64),
            lambda s: mp.sqrt(s) / 8,
            by_type(2, 6),
        ),
        Fit(
            "inverse_gamma",
            "1 / gamma(1 + t) = p(t), for |t| <= 1 / 2",
            lambda t: mp.rgamma(1 + t),
            (-half, half),
            lambda t: 1,
            by_type(15, 27),
            is_doubled=True,
        ),
        Fit(
            "sinc",
            "sin(pi t) / (pi t) = 1 + t^2 p(t^2), for |t| <= 1 / 2",
            lambda s: (mp.sincpi(mp.sqrt(s)) - 1) / s,
            (0, half**2),
            lambda s: s,
            by_type(4, 8),
        ),
    ]


def random_fits(by_type: ByType) -> list[Fit]:
    return [
        Fit(
            "log1p",
            "log(1 + f) = f + f^2 p(f), for sqrt(1/2) <= 1 + f <= sqrt(2)",
            lambda f: (mp.log1p(f) - f) / f**2,
            (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1),
            abs,
            by_type(8, 20),
        ),
        Fit(
            "octant_sin",
            "sin(a pi / 4) = a p(a^2), for 0 <= a <= 1",
            lambda s: mp.sinpi(mp.sqrt(s) / 4) / mp.sqrt(s),
            (0, 1),
            lambda s: 1,
            by_type(4, 7),
        ),
        Fit(
            "octant_cos",
            "cos(a pi / 4) = 1 + a^2 p(a^2), for 0 <= a <= 1",
            lambda s: (mp.cospi(mp.sqrt(s) / 4) - 1) / s,
            (0, 1),
            lambda s: s,
            by_type(4, 7),
        ),
        *by_type([], rejection_fits()),
    ]


def rejection_fits() -> list[Fit]:
    """Those of the distributions that compute only in f64."""
    half_ln2 = mp.ln2 / 2 * 1.001
    return [
        Fit("exp", "e^r = p(r), for |r| <= ln(2) / 2", mp.exp, (-half_ln2, half_ln2), mp.exp, 12),
        Fit(
            "stirling",
            "lgamma(x) = (x - 1 / 2) log(x) - x + log(2 pi) / 2 + p(1 / x) / x, for x >= 1",
            lambda r: stirling_rest(1 / r) / r,
            (0, 1),
            lambda r: r,
            16,
        ),
    ]


# Constants as sums of pieces: the name, the value and how many pieces.
Split = tuple[str, Real, int]
SPLITS = [
    ("LN2", mp.ln2, 2),
    ("LOG2_E", 1 / mp.ln2, 2),
    ("LOG10_E", 1 / mp.ln10, 2),
    ("LOG10_2", mp.ln2 / mp.ln10, 2),
    ("TWO_THIRDS", mp.mpf(2) / 3, 2),
    ("HALF_PI", mp.pi / 2, 3),
]


def rounded(x: Real, is_double: bool) -> float:
    return float(x) if is_double else struct.unpack("f", struct.pack("f", float(x)))[0]


def literal(x: Real, is_double: bool) -> str:
    digits, exponent = rounded(x, is_double).hex().split("p")
    return f"{digits.rstrip('0')}p{exponent}{'' if is_double else 'f'}"


def solve(fit: Fit) -> tuple[list[Real], Real]:
    """The coefficients from the lowest power up, and the largest weighted error."""
    low, high = fit.interval
    nodes = [low + (high - low) * mp.sinpi((i + 0.5) / NODES / 2) ** 2 for i in range(NODES)]
    powers = mp.matrix([[fit.weight(x) * x**n for n in range(fit.terms)] for x in nodes])
    values = mp.matrix([fit.weight(x) * fit.function(x) for x in nodes])
    coefficients = mp.lu_solve(powers, values)
    return list(coefficients), mp.norm(powers * coefficients - values, mp.inf)


def horner(coefficients: list[Real], step: str, is_double: bool) -> str:
    highest, *rest = (literal(c, is_double) for c in reversed(coefficients))
    steps = "".join(f"    p = {step.format(c)};\n" for c in rest)
    return f"    lanes p = (lanes){highest};\n{steps}"


def doubled_horner(coefficients: list[Real], is_double: bool) -> str:
    def parts(c: Real) -> str:
        return f"{literal(c, is_double)}, {literal(c - rounded(c, is_double), is_double)}"

    highest, *rest = map(parts, reversed(coefficients))
    steps = "".join(f"    p = doubled_step(p, x, {c});\n" for c in rest)
    return f"    doubled p = doubled_constant({highest});\n{steps}"


def polynomial(fit: Fit, step: str, is_double: bool) -> str:
    with mp.workdps(100):
        coefficients, error = solve(fit)
    if fit.is_doubled:
        result, body = "doubled", doubled_horner(coefficients, is_double)
    else:
        result, body = "lanes", horner(coefficients, step, is_double)
    return (
        f"// {fit.meaning}\n// The fit's error is {float(error):.0e}.\n"
        f"INLINE {result} {fit.name}_polynomial(lanes x) {{\n{body}    return p;\n}}\n"
    )


def pieces(name: str, value: Real, count: int, is_double: bool) -> str:
    text = ""
    for piece in range(1, count + 1):
        text += f"#define {name}_{piece} {literal(value, is_double)}\n"
        value -= rounded(value, is_double)
    return text


def two_over_pi() -> str:
    """Enough bits for the largest double, after one word of zeros for small exponents."""
    bits = int(2 / mp.pi * 2 ** (64 * 19))
    words = [f"0x{bits >> 64 * i & 2**64 - 1:016x}UL," for i in range(19, -1, -1)]
    rows = "".join(f"    {' '.join(words[i : i + 4])}\n" for i in range(0, len(words), 4))
    return (
        "// The bits of 2 / pi, from the one worth 2^63 down.\n"
        f"constant ulong TWO_OVER_PI_BITS[] = {{\n{rows}}};\n\n"
        f"#define HALF_PI_TIMES_2_63 0x{int(mp.nint(mp.pi * 2**62)):x}UL\n"
    )


class Header(NamedTuple):
    path: str
    included: str
    splits: list[Split]
    fits: Callable[[ByType], list[Fit]]
    # One step of Horner's rule, with a place for the coefficient.
    step: str = "p * x + {}"
    ending: str = ""


HEADERS = [
    Header("cl/math/polynomials.cl", "real.cl", SPLITS, fits, ending="\n" + two_over_pi()),
    Header(
        "cl/math/special_polynomials.cl",
        "doubled.cl",
        [("HALF_SQRT_PI", mp.sqrt(mp.pi) / 2, 2), ("LOG_SQRT_TWO_PI", mp.log(2 * mp.pi) / 2, 1)],
        special_fits,
    ),
    # No compiler may choose between one rounding and two here.
    Header(
        "src/families/random/cl/polynomials.cl",
        "math/real.cl",
        [("LN2", mp.ln2, 2), ("LOG2_E", 1 / mp.ln2, 1), ("TWO_PI", 2 * mp.pi, 1)],
        random_fits,
        step="fma(p, x, (lanes){})",
    ),
]


def section(header: Header, is_double: bool) -> str:
    constants = "".join(pieces(*split, is_double) for split in header.splits)
    chosen = header.fits(lambda single, double: double if is_double else single)
    return "\n".join([constants, *(polynomial(fit, header.step, is_double) for fit in chosen)])


def main() -> None:
    for header in HEADERS:
        (KERNELS / header.path).write_text(
            "// Generated by tools/fit_polynomials.py. "
            "NAME_1 + NAME_2 + ... is the constant NAME.\n\n"
            f'#pragma once\n#include "{header.included}"\n\n#if PART_BYTES == 8\n\n'
            f"{section(header, True)}\n#else\n\n{section(header, False)}\n#endif\n{header.ending}"
        )


if __name__ == "__main__":
    main()
