"""Binary ops: values, promotion, scalars and outputs."""

import itertools

import numpy as np
import pytest

import galileo
from support import COMPLEXES, COMPUTED, FLOATS, STORED, assert_same, poisoned, random, ulps, wide

OPS = ["add", "subtract", "multiply", "divide", "maximum"]


def expected_of(name, a, b):
    with np.errstate(all="ignore"):
        return getattr(np, name)(a, b)


def assert_close(got, expected):
    assert np.asarray(got).dtype == expected.dtype
    np.testing.assert_allclose(
        np.asarray(got), expected, rtol=1e-6 if expected.itemsize < 16 else 1e-14
    )


def test_every_op_in_the_table_is_tested():
    binary = {n for n in galileo._ops.__all__ if getattr(galileo, n).__code__.co_argcount == 2}
    assert binary == set(OPS)


@pytest.mark.parametrize("dtype", [np.int32, *FLOATS])
@pytest.mark.parametrize("name", OPS)
def test_real_results_are_exactly_numpys_for_any_bits(rng, name, dtype):
    a, b = np.frombuffer(rng.bytes(2 * 8 * 50_000), dtype).reshape(2, -1)
    edges = (
        [0, -1, 1, -(2**31), 2**31 - 1] if dtype == np.int32 else [0, 1, np.inf, -np.inf, np.nan]
    )
    left, right = np.array(list(itertools.product(edges, repeat=2)), dtype).T
    a, b = (
        np.concatenate([a, left, random(rng, 999, dtype)]),
        np.concatenate([b, right, random(rng, 999, dtype)]),
    )
    assert_same(
        getattr(galileo, name)(galileo.asarray(a), galileo.asarray(b)), expected_of(name, a, b)
    )


def test_the_maximum_of_both_zeros_is_positive():
    zeros = galileo.asarray(np.array([0.0, -0.0], np.float32))
    assert_same(
        np.signbit(np.asarray(galileo.maximum(zeros[:, None], zeros))),
        np.array([[False, False], [False, True]]),
    )


@pytest.mark.parametrize("dtype", COMPLEXES)
@pytest.mark.parametrize("name", OPS[:-1])
def test_complex(rng, name, dtype):
    a, b = random(rng, (2, 20_000), dtype)
    got = getattr(galileo, name)(galileo.asarray(a), galileo.asarray(b))
    assert ulps(got, expected_of(name, wide(a), wide(b))).max() <= 4


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex_division_at_the_ends_of_the_range(dtype):
    big, tiny = np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal
    a = np.array([complex(big, big), complex(tiny * 3, tiny), 1 + 1j, complex(big, big)], dtype)
    b = np.array([complex(big, -big), complex(tiny, tiny), complex(big, big), 4 + 4j], dtype)
    assert ulps(galileo.asarray(a) / galileo.asarray(b), wide(a) / wide(b)).max() <= 4
    by_zero = np.asarray(galileo.asarray(np.array([1 - 1j, 0], dtype)) / 0)
    assert_same(by_zero.view(big.dtype), np.array([np.inf, -np.inf, np.nan, np.nan], big.dtype))


def test_promotion_is_numpys():
    for a, b in itertools.product(STORED, repeat=2):
        assert galileo.result_type(a, b).to_numpy() == np.promote_types(a, b)


@pytest.mark.parametrize(("left", "right"), list(itertools.product(COMPUTED, repeat=2)))
def test_mixed_types_broadcast(rng, left, right):
    a, b = random(rng, (5, 1, 33), left), random(rng, (4, 1), right)
    assert_close(galileo.asarray(a) * galileo.asarray(b), a * b)


@pytest.mark.parametrize("scalar", [True, 3, -2.5, 1 - 2j, np.float64(1.5), np.float32(0.1)])
@pytest.mark.parametrize("dtype", COMPUTED)
def test_scalars_on_either_side(rng, dtype, scalar):
    x = np.abs(random(rng, 37, dtype)).astype(dtype) + 1
    device = galileo.asarray(x)
    assert_close(device - scalar, x - scalar)
    assert_close(scalar / device, scalar / x)


def test_a_scalar_takes_no_device_memory():
    with galileo.Context() as context:
        x = galileo.ones(10, dtype=galileo.float32)
        x *= 2.5
        assert context.memory_stats().driver_allocations == 1
        assert_same(x, np.full(10, 2.5, np.float32))


def test_an_integer_scalar_must_fit_only_an_integer_type():
    with pytest.raises(OverflowError, match="b is 2147483648, which does not fit i32"):
        galileo.ones(1, dtype=galileo.int32) + 2**31
    assert float(galileo.ones(1, dtype=galileo.float64) * 10**30) == 1e30


def test_out_is_cast_within_a_kind_after_computing(rng):
    a, b = random(rng, (2, 50), np.float64)
    for dtype in [np.float32, np.complex128]:
        out = poisoned(50, dtype)
        assert galileo.add(galileo.asarray(a), galileo.asarray(b), out=out) is out
        assert_same(out, (a + b).astype(dtype))
