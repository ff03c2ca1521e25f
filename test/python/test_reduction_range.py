"""Reductions whose partial results would overflow or vanish in another order than the given one."""

import ml_dtypes
import numpy as np
import pytest

import galileo
from support import COMPLEXES, FLOATS, assert_close, assert_same, wide

REALS = [ml_dtypes.bfloat16, *FLOATS]
# The length of the reduced axis and the number of lines: whole, split, and with a short last slot.
SHAPES = [(4, 1), (8000, 1), (400_000, 1), (8, 1030), (3000, 37), (100_000, 3)]


def lines(pattern, length, count, dtype):
    """Arrays that repeat `pattern` along an axis, with that axis."""
    a = np.tile(np.array(pattern, dtype), (count, length // len(pattern)))
    yield galileo.asarray(a), 1
    yield galileo.asarray(np.ascontiguousarray(a.T)), 0
    yield galileo.asarray(np.repeat(a[:, ::-1], 2, 1))[:, ::-2], 1


def assert_all(got, expected):
    got = np.asarray(got)
    np.testing.assert_array_equal(got.astype(np.complex128), np.broadcast_to(expected, got.shape))


def assert_running(got, axis, period):
    got = np.moveaxis(np.asarray(got), axis, -1)
    assert_all(got, np.tile(period, got.shape[-1] // len(period)))


def near_the_top(dtype):
    return 1.75 * 2.0 ** (ml_dtypes.finfo(dtype).maxexp - 1)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", [np.float16, *REALS, *COMPLEXES])
def test_products_whose_lanes_drift_apart(dtype, shape):
    up, down = (2j, -0.5j) if dtype in COMPLEXES else (-2, -0.5)
    for x, axis in lines([down, up], *shape, dtype):
        assert_all(galileo.prod(x, axis=axis), 1)
        assert_running(galileo.cumulative_prod(x, axis=axis), axis, [down, 1])
    big = 2.0 ** (ml_dtypes.finfo(dtype).maxexp - 2)
    for x, axis in lines([1 / big, big, big, 1 / big], *shape, dtype):
        assert_all(galileo.prod(x, axis=axis), 1)
        assert_running(galileo.cumulative_prod(x, axis=axis), axis, [1 / big, 1, big, 1])


@pytest.mark.parametrize("dtype", REALS)
def test_products_of_special_values(dtype):
    info = ml_dtypes.finfo(dtype)
    top, tiny = float(info.max), float(info.smallest_subnormal)
    for values, expected in [
        ([tiny, 3], 3 * tiny),
        ([tiny * 8, 0.5, 0.25], tiny),
        ([top, 1], top),
        ([top, 2], np.inf),
        ([-top] * 5001, -np.inf),
        ([-tiny] * 5001, -0.0),
        ([-0.0] + [top] * 5000, -0.0),
        ([np.inf] + [tiny] * 5000, np.inf),
        ([np.inf, 2, 0], np.nan),
        ([0, np.nan], np.nan),
    ]:
        x = galileo.asarray(np.array(values, dtype))
        for got in [galileo.prod(x), galileo.cumulative_prod(x)[-1]]:
            assert repr(float(got)) == repr(float(expected)), values[:3]


def test_the_exponent_of_a_product_does_not_wrap():
    x = galileo.broadcast_to(galileo.asarray(np.float32([2.0**64])), (2**26,))
    assert float(galileo.prod(x)) == np.inf


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", [*REALS, *COMPLEXES])
def test_sums_whose_lanes_overflow_apart(dtype, shape):
    big = near_the_top(dtype) * (1 - 1j if dtype in COMPLEXES else 1)
    for pattern, running in [([big, -big], [big, 0]), ([-big, big, big, -big], [-big, 0, big, 0])]:
        for x, axis in lines(pattern, *shape, dtype):
            assert_all(galileo.sum(x, axis=axis), 0)
            assert_all(galileo.mean(x, axis=axis), 0)
            assert_running(galileo.cumulative_sum(x, axis=axis), axis, running)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dtype", REALS)
def test_fused_sums_whose_lanes_or_tiles_overflow_apart(dtype, shape):
    big, (length, count) = near_the_top(dtype), shape
    fused = galileo.fuse(lambda x: (galileo.sum(-x, axis=-1), galileo.mean(-x, axis=-1)))
    # The last has tiles whose own sums are twice as large as any running sum.
    halves = [-big, *[0] * (length // 2 - 1), big, big, *[0] * (length // 2 - 3), -big]
    for pattern in [[big, -big], [-big, big, big, -big], halves[-length:] if length > 4 else [0]]:
        a = np.tile(np.array(pattern, dtype), (count, length // len(pattern)))
        for got in fused(galileo.asarray(a)):
            assert_all(got, 0)


def test_a_fused_sum_whose_tile_alone_is_out_of_range():
    a = np.zeros(30_000, np.float32)
    a[[0, 10_000, 10_001, 20_000]] = [-3e38, 3e38, 2.9e38, -2.9e38]
    assert float(galileo.fuse(lambda x: galileo.sum(-x))(galileo.asarray(a))) == 0


@pytest.mark.parametrize("length", [40, 300_000])
@pytest.mark.parametrize("dtype", REALS)
def test_what_follows_terms_that_cancel_is_kept(dtype, length):
    big, tiny = near_the_top(dtype), float(ml_dtypes.finfo(dtype).smallest_subnormal)
    fused = galileo.fuse(lambda x: galileo.sum(-x))
    for last in [3 * tiny, 1.5, big, np.inf, -np.inf, np.nan]:
        x = galileo.asarray(np.array([big, -big] * (length // 2) + [last], dtype))
        for got in [galileo.sum(x), galileo.cumulative_sum(x)[-1], -fused(x)]:
            assert_all(got, last)


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_line_that_overflows_leaves_its_neighbours_right(rng, dtype):
    a = rng.random((600, 1031)).astype(dtype)
    a[:, 5] *= np.finfo(dtype).smallest_normal
    a[:, [4, 700, 1027]] = np.finfo(dtype).max * (-1) ** np.arange(600)[:, None]
    a[7, 9] = np.nan
    x = galileo.asarray(a)
    for name in ["sum", "cumulative_sum"]:
        expected = getattr(np, name)(wide(a), axis=0).astype(dtype)
        got = getattr(galileo, name)(x, axis=0)
        np.testing.assert_allclose(got, expected, 2 * np.finfo(dtype).eps)


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES])
def test_the_mean_and_the_variance_of_a_sum_that_overflows(dtype):
    x = galileo.full(5000, near_the_top(dtype), dtype=dtype)
    assert_same(galileo.sum(x), np.array(np.inf, dtype))
    assert_same(galileo.mean(x), np.array(near_the_top(dtype), dtype))
    assert float(galileo.var(x)) == 0


@pytest.mark.parametrize("dtype", FLOATS)
def test_norms_of_an_order_near_zero(dtype):
    info = np.finfo(dtype)
    small, large, order = info.smallest_normal * 2**10, info.max / 2**100, 8 / info.maxexp
    for a, sign in [([small] * 512, 1), ([large * 2**90] * 512, -1), ([small, large], 1)]:
        a = np.array(a, dtype)
        expected = np.asarray(np.linalg.vector_norm(wide(a), ord=sign * order), dtype)
        got = galileo.vector_norm(galileo.asarray(a), ord=sign * order)
        assert_close(got, expected, slack=4 / order)
