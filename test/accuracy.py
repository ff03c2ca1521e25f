"""Measures the error of elementwise ops over the whole range of each float type.

Run as a script, it prints the largest error of every op and type on the default device.
"""

import functools
import itertools

import ml_dtypes
import numpy as np

import galileo
from galileo._numbers import BINARY, UNARY
from references import as_complex, reference
from support import wide

# The NumPy type of each type's parts.
PARTS = {
    "float16": np.float16,
    "bfloat16": ml_dtypes.bfloat16,
    "float32": np.float32,
    "float64": np.float64,
    "complex32": np.float16,
    "complex64": np.float32,
    "complex128": np.float64,
}
REAL_ONLY = """atan2 cbrt ceil complex copysign erf erfc erfinv exp2 floor floor_divide fmax fmin
    fmod greater greater_equal heaviside hypot less less_equal lgamma logaddexp maximum minimum
    nextafter remainder rsqrt sigmoid signbit sinc trunc"""
CASES = [
    (name, dtype)
    for name, dtype in itertools.product([*UNARY, *BINARY], PARTS)
    if not name.startswith(("bitwise", "gcd", "lcm"))
    and not ("complex" in dtype and name in REAL_ONLY.split())
]


def specials(part):
    info = ml_dtypes.finfo(part)
    sizes = [0, 0.5, 1, 2, 3, np.inf, info.max, info.smallest_normal, info.smallest_subnormal]
    sizes = np.array([*map(float, sizes), np.nan]).astype(part)
    return np.concatenate([sizes, -sizes])


def samples(rng, part, count):
    """Every magnitude, subnormals included, and the ranges where functions change regime."""
    info = ml_dtypes.finfo(part)
    exponents = rng.uniform(info.minexp - info.nmant, info.maxexp - 0.01, count)
    limit, signs = float(np.log(float(info.max))), rng.choice([-1, 1], count)
    values = [
        np.exp2(exponents) * signs,
        rng.standard_normal(count),
        rng.uniform(-1, 1, count),
        rng.uniform(-30, 30, count),
        rng.uniform(-1.2 * limit, 1.2 * limit, count),
        signs + rng.standard_normal(count) * np.exp2(-rng.uniform(0, info.nmant, count)),
        rng.integers(-40, 40, count) / 2,
        rng.integers(-300, 300, count) * (np.pi / 2),
    ]
    return rng.permutation(np.concatenate(values).astype(part))


@functools.cache
def operands(dtype, arity, count):
    """Arrays of the parts' type, in which a last axis holds the two parts of a complex number."""
    rng, part = np.random.default_rng(7), PARTS[dtype]
    if "complex" in dtype:
        drawn = [np.stack([samples(rng, part, count) for _ in "ri"], -1) for _ in range(arity)]
        angles = rng.uniform(-4, 4, count) * rng.choice([1, 1e-2, 1e-4], count)
        drawn[0][:count] = np.stack([np.cos(angles), np.sin(angles)], -1)
        return drawn
    if arity == 2:
        grid = np.array(list(itertools.product(specials(part), repeat=2)), part).T
        return [np.concatenate([samples(rng, part, count), edge]) for edge in grid]
    if np.dtype(part).itemsize == 2:
        return [np.arange(2**16, dtype=np.uint16).view(part)]
    return [np.concatenate([samples(rng, part, count), specials(part)])]


def upload(x, dtype):
    array = galileo.asarray(x)
    return array.view(getattr(galileo, dtype))[:, 0] if "complex" in dtype else array


def widen(x):
    with np.errstate(invalid="ignore"):
        x = wide(x.astype(np.float64))
    return x if x.ndim == 1 else as_complex(*x.T)


def ulps(got, exact, part=None, size=None):
    """The error of each element, in units of the last place of `size` or of the exact modulus.

    Infinity counts as the first power of two past the range. NaN and exact infinities must match.
    """
    got = np.asarray(got)
    info = ml_dtypes.finfo(part or got.dtype)
    top = np.ldexp(np.longdouble(1), info.maxexp)
    with np.errstate(all="ignore"):
        size = np.nan_to_num(np.abs(exact) if size is None else size)
        _, exponent = np.frexp(np.clip(size, wide(float(info.smallest_normal)), top / 2))
        unit = np.ldexp(np.longdouble(float(info.eps)), exponent - 1)
        error = np.zeros(got.shape)
        for ours, theirs in [(got.real, exact.real), (got.imag, exact.imag)]:
            distance = np.abs(np.clip(wide(ours), -top, top) - np.clip(theirs, -top, top)) / unit
            same = (ours == theirs) | np.isnan(ours) & np.isnan(theirs)
            is_special = np.isnan(ours) | ~np.isfinite(theirs)
            error = np.maximum(error, np.where(is_special, np.where(same, 0, np.inf), distance))
    return error


def measure(name, dtype, count=5000):
    """The inputs, the results, the exact results and the errors."""
    stored = operands(dtype, 1 if name in UNARY else 2, count)
    got = np.asarray(getattr(galileo, name)(*(upload(x, dtype) for x in stored)))
    inputs = [widen(x) for x in stored]
    exact = reference(name, *inputs)
    if name == "nextafter":
        exact = np.where(np.equal(*inputs), inputs[1], widen(reference(name, *stored)))
    if name == "signbit":
        exact = stored[0].view(f"i{stored[0].itemsize}") < 0
    if exact.dtype == bool:
        return inputs, got, exact, np.where(got == exact, 0, np.inf)

    # An ill-conditioned result is measured against what it depends on.
    with np.errstate(all="ignore"):
        size = np.abs(exact)
        if name == "logaddexp":
            size = np.fmax(size, np.abs(np.maximum(*inputs)))
        errors = ulps(got, exact, PARTS[dtype], size)
        if name == "pow" and "complex" in dtype:
            condition = 1 + np.abs(inputs[1] * np.log(inputs[0]))
            # Past this no digit of the angle is determined, and past the range no part is.
            info = ml_dtypes.finfo(PARTS[dtype])
            is_determined = condition * float(info.eps) < 0.01
            errors = np.where(
                size > float(info.max), np.where(np.isinf(abs(got)), 0, errors), errors
            )
            errors = np.where(is_determined, errors / condition, 0)
    return inputs, got, exact, errors


if __name__ == "__main__":
    device = galileo.Device()
    print(f"# {device.name}, {device.platform} {device.driver_version}")
    for case in CASES:
        print(*case, f"{measure(*case, count=12_500)[-1].max():.2f}", sep="\t", flush=True)
