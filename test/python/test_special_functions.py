"""The hard arguments of the special functions, and the ops that take floats apart."""

import math

import numpy as np
import pytest
import scipy.optimize
import scipy.special

import galileo
from accuracy import PARTS, operands, ulps, upload, widen
from references import reference
from support import FLOATS, assert_same, wide

REALS = [name for name in PARTS if "complex" not in name]


def around(centres, dtype, count=20):
    bits = np.array(centres, dtype).view(f"i{np.dtype(dtype).itemsize}")
    return (bits[:, None] + np.arange(-count, count + 1, dtype=bits.dtype)).view(dtype).ravel()


def assert_accurate(name, x):
    errors = ulps(getattr(galileo, name)(galileo.asarray(x)), reference(name, wide(x)))
    assert errors.max() <= 4, x[errors.argmax()]


@pytest.mark.parametrize("dtype", FLOATS)
def test_lgamma_beside_its_zeros_its_poles_and_where_it_changes_method(dtype):
    halves = [(-n - 0.5, -n - 1 + 1e-14) for n in range(2, 16)]
    halves += [(-n - 0.5, -n - 1e-14) for n in range(2, 16)]
    zeros = [scipy.optimize.brentq(math.lgamma, *ends, xtol=1e-18) for ends in halves]
    assert_accurate(
        "lgamma", around([*zeros, *np.arange(-70, 0, 0.5), *np.arange(1, 20) / 2], dtype)
    )


@pytest.mark.parametrize("dtype", FLOATS)
def test_erfinv_up_to_its_ends(dtype):
    near_one = 1 - np.exp2(-np.linspace(1, np.finfo(dtype).nmant + 1, 3000))
    assert_accurate("erfinv", np.concatenate([near_one.astype(dtype), around([1, -1], dtype)]))


def test_scipys_names_reach_the_device():
    a = np.array([-0.75, 0.25, 0.5])
    for function in (scipy.special.erfinv, scipy.special.gammaln, np.sinc):
        got = function(galileo.asarray(a))
        assert isinstance(got, galileo.Array)
        np.testing.assert_allclose(np.asarray(got), function(a), 1e-14)


def test_ops_that_the_fusion_kernels_lack_work_inside_an_expression(rng):
    def formula(x, n):
        return galileo.lgamma(x * x + 1) * galileo.sinc(x) + galileo.gcd(n + 1, 12)

    hosts = rng.standard_normal(70_000), rng.integers(0, 99, 70_000)
    results = []
    for fusion, function in [("off", formula), ("always", formula), ("off", galileo.fuse(formula))]:
        with galileo.Context(fusion=fusion):
            results.append(np.asarray(function(*map(galileo.asarray, hosts))))
    x, n = hosts
    expected = scipy.special.gammaln(x * x + 1) * np.sinc(x) + np.gcd(n + 1, 12)
    np.testing.assert_allclose(results[0], expected, 1e-13, 1e-13)
    assert_same(results[1], results[0])
    assert_same(results[2], results[0])


def assert_exact(got, exact, dtype):
    """Equal to `exact` once that is rounded, in the signs of its zeros too."""
    assert got.dtype == getattr(galileo, dtype)
    got, rounded = widen(np.asarray(got)), widen(exact.astype("f8").astype(PARTS[dtype]))
    assert_same(got, rounded)
    assert_same(np.signbit(got[got == 0]), np.signbit(rounded[got == 0]))


@pytest.mark.parametrize("dtype", REALS)
def test_taking_floats_apart_and_putting_them_together(rng, dtype):
    (stored,) = operands(dtype, 1, 5000)
    x, exact = upload(stored, dtype), widen(stored)
    with np.errstate(all="ignore"):
        (mantissa, exponent), expected = galileo.frexp(x), np.frexp(exact)
        assert_exact(mantissa, expected[0], dtype)
        assert_same(exponent, np.where(np.isfinite(exact), expected[1], 0))
        assert_exact(galileo.ldexp(mantissa, exponent), exact, dtype)
        for got, part in zip(galileo.modf(x), np.modf(exact), strict=True):
            assert_exact(got, part, dtype)
        reach = int(np.abs(expected[1]).max())
        for n in (rng.integers(-2 * reach, 2 * reach, x.size), 2**40, -(2**40), -1):
            scaled = np.ldexp(exact, np.clip(n, -5000, 5000))
            assert_exact(galileo.ldexp(x, np.asarray(n)), scaled, dtype)
        if dtype != "bfloat16":
            assert_same(galileo.spacing(x), np.spacing(stored))


def test_their_types_and_outputs():
    n, out = galileo.asarray([3, -40], dtype="i2"), galileo.empty(2, dtype="f8")
    assert_same(galileo.frexp(n)[0], np.array([0.75, -0.625], "f4"))
    assert_same(np.modf(n)[1], np.array([3, -40], "f4"))
    assert np.ldexp(n, 2, out=out) is out
    assert_same(out, np.array([12.0, -160.0]))
    assert_same(galileo.ldexp(1.5, n), np.ldexp(1.5, np.asarray(n)))
    assert galileo.frexp(galileo.empty((0, 3)))[1].shape == (0, 3)
    for call in (lambda: galileo.ldexp(n, out), lambda: galileo.frexp(out + 1j)):
        with pytest.raises(TypeError, match=r"ldexp|frexp"):
            call()
