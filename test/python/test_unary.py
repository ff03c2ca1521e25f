"""Every unary op against NumPy in extended precision, over the whole range of each type."""

import itertools

import numpy as np
import pytest

import galileo
from support import COMPLEXES, FLOATS, assert_same, poisoned, random, ulps, wide

# The most units in the last place, for real and for complex types.
TOLERANCES = {
    "abs": (0, 3),
    "negative": (0, 0),
    "sign": (0, 4),
    "conj": (0, 0),
    "sqrt": (0.501, 4),
    "exp": (3, 8),
    "log": (4, 8),
    "sin": (4, 8),
    "cos": (4, 8),
    "tanh": (5, 12),
}
INTEGER_OPS = ["abs", "negative", "sign", "conj"]


def samples(rng, dtype, count=40_000):
    """Every magnitude, subnormals included, and the ranges where functions change regime."""
    info = np.finfo(dtype)
    exponents = rng.uniform(info.minexp - info.nmant, info.maxexp - 0.01, count)
    limit = float(np.log(info.max))
    values = [
        np.exp2(exponents) * rng.choice([-1, 1], count),
        rng.standard_normal(count),
        rng.uniform(-25, 25, count),
        rng.uniform(-1.2 * limit, 1.2 * limit, count),
        1 + rng.standard_normal(count) * 1e-3,
    ]
    return rng.permutation(np.concatenate(values).astype(dtype))


def specials(dtype):
    return np.array([0.0, -0.0, 0.5, -2.0, np.inf, -np.inf, np.nan], dtype)


def as_complex(re, im):
    return np.stack([re, im], -1).view(np.result_type(re, np.complex64))[..., 0]


def reference(name, x):
    with np.errstate(all="ignore"):
        return getattr(np, name)(wide(x))


def test_every_op_in_the_table_has_a_tolerance():
    unary = {n for n in galileo._ops.__all__ if getattr(galileo, n).__code__.co_argcount == 1}
    assert unary == set(TOLERANCES)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", TOLERANCES)
def test_real(rng, name, dtype):
    x = np.concatenate([samples(rng, dtype), specials(dtype)])
    got, exact = np.asarray(getattr(galileo, name)(galileo.asarray(x))), reference(name, x)
    assert got.dtype == dtype
    errors = ulps(got, exact)
    assert errors.max() <= TOLERANCES[name][0], x[errors.argmax()]
    assert_same(np.signbit(got[exact == 0]), np.signbit(exact[exact == 0]))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", TOLERANCES)
def test_complex(rng, name, dtype):
    on_the_unit_circle = np.exp(1j * rng.uniform(-0.1, 0.1, 1000))
    z = as_complex(samples(rng, dtype), samples(rng, dtype))
    z = np.concatenate([z, on_the_unit_circle.astype(z.dtype)])
    got = np.asarray(getattr(galileo, name)(galileo.asarray(z)))
    assert got.dtype == (dtype if name == "abs" else z.dtype)
    # Beyond this, e^x overflows the reference's own type, whose quotients are then NaN.
    checked = (np.abs(z.real) < 1e4) | (name != "tanh")
    errors = ulps(got, reference(name, z))[checked]
    assert errors.max() <= TOLERANCES[name][1], z[checked][errors.argmax()]


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["abs", "sqrt", "exp", "log", "sin", "cos", "tanh"])
def test_complex_special_values_and_branch_cuts(name, dtype):
    parts = np.array(list(itertools.product(specials(dtype), repeat=2)))
    z = as_complex(parts[:, 0], parts[:, 1])
    got, exact = np.asarray(getattr(galileo, name)(galileo.asarray(z))), reference(name, z)
    # The standard leaves some signs open when a part is not finite.
    is_open = ~np.isfinite(z) & (name not in ("sqrt", "log")) | np.isnan(z)
    for part in (np.real, np.imag):
        sign_is_open = is_open & (
            np.isnan(z) | ~np.isfinite(z.imag if name in ("exp", "tanh") else z.real)
        )
        ours = np.where(sign_is_open, np.abs(part(got)), part(got))
        theirs = np.where(sign_is_open, np.abs(part(exact)), part(exact))
        np.testing.assert_allclose(ours, theirs, rtol=8 * np.finfo(dtype).eps, equal_nan=True)
        assert_same(np.signbit(ours[theirs == 0]), np.signbit(theirs[theirs == 0]))


def test_complex_results_do_not_overflow_on_the_way():
    z = galileo.asarray(np.array([1e32 + 1e32j, 1000 + 0j, -1e30 + 1j], np.complex64))
    np.testing.assert_allclose(np.asarray(galileo.abs(z))[0], 1.41421356e32, rtol=1e-6)
    assert_same(galileo.tanh(z), np.array([1, 1, -1], np.complex64))


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_sign_of_special_values(dtype):
    z = np.array([0, complex(np.inf, 2), complex(2, -np.inf), complex(np.nan, 1)], dtype)
    expected = np.array([0, 1, -1j, complex(np.nan, np.nan)], dtype)
    assert_same(
        np.asarray(galileo.sign(galileo.asarray(z))).view(z.real.dtype), expected.view(z.real.dtype)
    )


@pytest.mark.parametrize("name", TOLERANCES)
def test_integers_wrap_or_become_floats(rng, name):
    x = np.append(random(rng, 100, np.int32), np.array([-(2**31), 2**31 - 1, 0], np.int32))
    got = getattr(galileo, name)(galileo.asarray(x))
    if name in INTEGER_OPS:
        assert_same(got, getattr(np, name)(x))
    else:
        assert got.dtype == galileo.float64
        assert ulps(got, reference(name, x)).max() <= TOLERANCES[name][0]


@pytest.mark.parametrize("dtype", FLOATS + COMPLEXES)
def test_sizes_and_offsets_around_the_vector_width(rng, dtype):
    x = random(rng, 70, dtype)
    device = galileo.asarray(x)
    for start, length in itertools.product(range(4), [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33]):
        out, expected = poisoned(70, dtype), np.full(70, np.nan, dtype)
        galileo.negative(device[start : start + length], out=out[1 : 1 + length])
        expected[1 : 1 + length] = -x[start : start + length]
        assert_same(out, expected)
