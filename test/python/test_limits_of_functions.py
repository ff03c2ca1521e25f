"""Every function is exact at its limits and stays within its range, alone and fused."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import galileo
from accuracy import PARTS, operands, specials, widen
from references import reference
from support import COMPLEXES, assert_same

REALS = [name for name in PARTS if "complex" not in name]
PI = 4 * np.arctan(np.longdouble(1))
INF = np.inf

RANGES = {
    "acos": (0, PI),
    "acosh": (0, INF),
    "asin": (-PI / 2, PI / 2),
    "atan": (-PI / 2, PI / 2),
    "cos": (-1, 1),
    "cosh": (1, INF),
    "erf": (-1, 1),
    "erfc": (0, 2),
    "exp": (0, INF),
    "exp2": (0, INF),
    "expm1": (-1, INF),
    "sigmoid": (0, 1),
    "sin": (-1, 1),
    "tanh": (-1, 1),
}
UNBOUNDED = ["asinh", "atanh", "cbrt", "log", "log10", "log1p", "log2", "rsqrt", "sinh", "tan"]


def evaluate(name, is_fused, *arrays):
    function = getattr(galileo, name)
    # One op alone would run in its own kernel.
    fused = galileo.fuse(lambda *xs: -function(*xs))
    inputs = map(galileo.asarray, arrays)
    return np.asarray(-fused(*inputs) if is_fused else function(*inputs))


def rounded(exact, part):
    with np.errstate(all="ignore"):
        return np.asarray(exact).astype(np.float64).astype(part).astype(np.float64)


def arguments(dtype):
    """Every magnitude, densely where functions level off."""
    sizes = np.concatenate([np.linspace(0, 45, 4001), np.geomspace(1e-20, 1, 4001)])
    dense = np.concatenate([sizes, -sizes]).astype(PARTS[dtype])
    return np.concatenate([operands(dtype, 1, 500)[0], dense])


both_routes = pytest.mark.parametrize("is_fused", [False, True])


@both_routes
@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", [*RANGES, *UNBOUNDED])
def test_values_at_zero_infinity_and_the_ends_of_the_domain(name, dtype, is_fused):
    has_ends = name in ("acos", "acosh", "asin", "atanh", "rsqrt") or name.startswith("log")
    points = [0.0, -0.0, INF, -INF, np.nan] + [1, -1] * has_ends
    x = np.array([x for x in points if (name, x) != ("log1p", 1)], PARTS[dtype])
    got, expected = evaluate(name, is_fused, x), rounded(reference(name, widen(x)), x.dtype)
    assert_same(got.astype(np.float64), expected)
    assert_same(np.signbit(got[expected == 0]), np.signbit(expected[expected == 0]))


@both_routes
@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", RANGES)
def test_a_function_reaches_its_bounds_and_never_passes_them(name, dtype, is_fused):
    x = arguments(dtype)
    got, exact = evaluate(name, is_fused, x).astype(np.float64), reference(name, widen(x))
    low, high = rounded(RANGES[name], x.dtype)
    assert not x[(got < low) | (got > high)].size
    for bound in filter(np.isfinite, RANGES[name]):
        info = ml_dtypes.finfo(x.dtype)
        gap = np.longdouble(max(abs(bound) * float(info.eps), float(info.smallest_subnormal)))
        is_there = np.abs(exact - bound) < gap / 16
        assert not x[is_there & (got != rounded(bound, x.dtype))].size


@both_routes
@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", ["atan2", "hypot", "logaddexp", "pow"])
def test_two_operands_of_which_one_is_at_a_limit(name, dtype, is_fused):
    limits = {"logaddexp": [INF, -INF]}.get(name, [0.0, -0.0, INF, -INF])
    others = np.concatenate([specials(PARTS[dtype]), arguments(dtype)[::97]])
    pairs = np.array(list(itertools.product(limits, others)), others.dtype)
    a, b = np.concatenate([pairs, pairs[:, ::-1]]).T
    expected = rounded(reference(name, widen(a), widen(b)), a.dtype)
    assert_same(evaluate(name, is_fused, a, b).astype(np.float64), expected)


@both_routes
@pytest.mark.parametrize("dtype", REALS)
def test_the_ranges_of_functions_of_two_operands(dtype, is_fused):
    stored = operands(dtype, 2, 2000)
    with np.errstate(invalid="ignore"):
        a, b = (x.astype(np.float64) for x in stored)
    got = {
        name: evaluate(name, is_fused, *stored).astype(np.float64)
        for name in ["atan2", "hypot", "logaddexp", "remainder"]
    }
    assert not (np.abs(got["atan2"]) > rounded(PI, PARTS[dtype])).any()
    assert not (got["hypot"] < np.maximum(np.abs(a), np.abs(b))).any()
    assert not (got["logaddexp"] < np.maximum(a, b)).any()
    assert not (np.abs(got["remainder"]) > np.abs(b)).any()


@both_routes
@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_functions_on_the_axes_keep_the_real_ranges(dtype, is_fused):
    x = arguments(np.finfo(dtype).dtype.name)
    x = x[np.isfinite(x)]
    for name in ["cos", "cosh", "exp", "expm1", "sin", "tanh", "atan"]:
        got, (low, high) = evaluate(name, is_fused, x.astype(dtype)).real, RANGES[name]
        assert not x[(got < x.dtype.type(low)) | (got > x.dtype.type(high))].size, name
    upright = (1j * x).astype(dtype)
    assert np.abs(evaluate("tan", is_fused, upright).imag).max() == 1
    assert evaluate("cos", is_fused, upright).real.min() == 1


@both_routes
@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_limits_are_exact(dtype, is_fused):
    parts = [0.0, -0.0, 0.5, -2, INF, -INF]
    z = np.array([complex(*pair) for pair in itertools.product(parts, repeat=2)], dtype)
    z = z[np.isinf(z) | (z == 0)]
    names = "acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p sqrt tan tanh"
    for name in names.split():
        got = evaluate(name, is_fused, z)
        expected = reference(name, z.astype(np.clongdouble)).astype(dtype)
        # The standard leaves some signs beside a NaN open.
        is_defined = ~np.isnan(expected)
        np.testing.assert_array_equal(got[is_defined], expected[is_defined], name)


@both_routes
@pytest.mark.parametrize("dtype", COMPLEXES)
def test_zeros_whose_sign_the_standard_sets_apart_from_c(dtype, is_fused):
    for name, z in [("expm1", complex(-0.0, 0)), ("tanh", complex(INF, 2))]:
        got = evaluate(name, is_fused, np.array([z], dtype))
        assert not np.signbit([got.real, got.imag]).any(), name
