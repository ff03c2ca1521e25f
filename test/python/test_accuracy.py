"""Every elementwise op against a reference in extended precision, over each type's whole range."""

import itertools

import numpy as np
import pytest

import galileo
from accuracy import CASES, measure, ulps
from references import as_complex, reference
from support import COMPLEXES, FLOATS, assert_same, wide

EXACT = """ceil complex conj copysign floor fmax fmin fmod heaviside imag maximum minimum negative
    nextafter positive real round trunc""".split()  # noqa: SIM905
ROUNDED = ["add", "divide", "multiply", "reciprocal", "remainder", "sqrt", "square", "subtract"]

# The functions for which the standard lists complex special values.
WITH_SPECIALS = """abs acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p log2 log10 sin
    sinh sqrt tan tanh""".split()  # noqa: SIM905


def tolerance(name, dtype):
    if name in EXACT:
        return 0
    if "complex" in dtype:
        return 8
    # The reference rounds too.
    if name in ROUNDED:
        return 0.501
    return 1 if "16" in dtype else 4


@pytest.mark.parametrize(("name", "dtype"), CASES)
def test_errors_and_the_signs_of_zeros(name, dtype):
    inputs, got, exact, errors = measure(name, dtype)
    worst = errors.argmax()
    assert errors[worst] <= tolerance(name, dtype), ([x[worst] for x in inputs], got[worst])
    # NumPy's choice between the two zeros is arbitrary.
    if got.dtype.kind == "f" and name not in ("fmax", "fmin", "maximum", "minimum"):
        assert_same(np.signbit(got[exact == 0]), np.signbit(exact[exact == 0]))


def test_of_the_two_zeros_the_positive_one_is_greater():
    zeros = galileo.asarray(np.array([0.0, -0.0], np.float32))
    signs = np.array([False, True])
    assert_same(galileo.signbit(galileo.maximum(zeros[:, None], zeros)), signs[:, None] & signs)
    assert_same(galileo.signbit(galileo.minimum(zeros[:, None], zeros)), signs[:, None] | signs)


@pytest.mark.parametrize("dtype", [np.float16, *FLOATS])
@pytest.mark.parametrize("name", WITH_SPECIALS)
def test_complex_special_values_and_branch_cuts(name, dtype):
    values = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, np.inf, -np.inf, np.nan]
    parts = np.array(list(itertools.product(values, repeat=2)), dtype)
    device = galileo.asarray(parts)
    got = np.asarray(getattr(galileo, name)(galileo.complex(device[:, 0], device[:, 1])))
    z = as_complex(*wide(parts).T)
    exact = reference(name, z)

    # The standard leaves signs open beside a NaN, and where an angle is infinite.
    angle = z.real if name in ("sin", "cos", "tan") else z.imag
    has_angle = name in ("exp", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    is_open = np.isnan(z) | has_angle & np.isinf(angle)
    for part in (np.real, np.imag):
        ours, theirs = (np.where(is_open, np.abs(part(w)), part(w)) for w in (got, exact))
        close = np.isclose(ours, theirs, 8 * np.finfo(dtype).eps, 0, equal_nan=True)
        # Of these zeros, the reference knows only the value.
        has_sign = (theirs == 0) & (name != "expm1" or part is np.imag)
        is_right = close & ~(has_sign & (np.signbit(ours) != np.signbit(theirs)))
        assert is_right.all(), (z[~is_right], got[~is_right], exact[~is_right])


def test_complex_results_do_not_overflow_on_the_way():
    z = galileo.asarray(np.array([1e32 + 1e32j, 1000 + 0j, -1e30 + 1j], np.complex64))
    np.testing.assert_allclose(np.asarray(galileo.abs(z))[0], 1.41421356e32, rtol=1e-6)
    assert_same(galileo.tanh(z), np.array([1, 1, -1], np.complex64))


@pytest.mark.parametrize("dtype", COMPLEXES)
@pytest.mark.parametrize("name", [*WITH_SPECIALS, "reciprocal", "sign", "square"])
def test_complex_at_the_ends_of_the_range(name, dtype):
    info = np.finfo(dtype)
    sizes = [info.max, info.max / 3, info.smallest_subnormal, info.smallest_normal, 1, 88.9, 710]
    parts = np.array(list(itertools.product([*sizes, *(-s for s in sizes)], repeat=2)), info.dtype)
    z = as_complex(*parts.T)
    errors = ulps(getattr(galileo, name)(galileo.asarray(z)), reference(name, wide(z)))
    assert errors.max() <= 8, z[errors.argmax()]


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_division_at_the_ends_of_the_range(dtype):
    big, tiny = np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal
    a = np.array([complex(big, big), complex(tiny * 3, tiny), 1 + 1j, complex(big, big)], dtype)
    b = np.array([complex(big, -big), complex(tiny, tiny), complex(big, big), 4 + 4j], dtype)
    assert ulps(galileo.asarray(a) / galileo.asarray(b), wide(a) / wide(b)).max() <= 4
    by_zero = np.asarray(galileo.asarray(np.array([1 - 1j, 0], dtype)) / 0)
    assert_same(by_zero.view(big.dtype), np.array([np.inf, -np.inf, np.nan, np.nan], big.dtype))


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_sign_of_special_values(dtype):
    z = np.array([0, complex(np.inf, 2), complex(2, -np.inf), complex(np.nan, 1)], dtype)
    expected = np.array([0, 1, -1j, complex(np.nan, np.nan)], dtype)
    got = np.asarray(galileo.sign(galileo.asarray(z)))
    assert_same(got.view(z.real.dtype), expected.view(z.real.dtype))


def test_complex_powers_of_zero_and_to_zero():
    z, w = np.array([[0, 0, 0, np.inf], [0, 2 + 1j, -1, 0]], np.complex64)
    expected = np.array([1, 0, complex(np.nan, np.nan), 1], np.complex64)
    assert_same(galileo.asarray(z) ** galileo.asarray(w), expected)
    assert_same(galileo.asarray([1j]) ** 2, np.array([-1 + 0j]))


@pytest.mark.parametrize("dtype", FLOATS)
def test_results_that_are_whole_numbers_are_exact(dtype):
    n = np.arange(11, dtype=dtype)
    tens = np.array([10**i for i in range(11)], dtype)
    assert_same(galileo.log10(galileo.asarray(tens)), n)
    assert_same(galileo.log2(galileo.exp2(galileo.asarray(n))), n)
    assert_same(10 ** galileo.asarray(n), tens)
    assert_same(galileo.cbrt(galileo.asarray(n * n * n)), n)
