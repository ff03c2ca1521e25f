"""Sorts, searches, sets and quantiles, at the sizes where their plans change."""

import numpy as np
import pytest

import galileo
from support import STORED, assert_close, assert_same, poisoned, random, scattered

A = galileo.asarray
LENGTHS = [1, 2, 3, 15, 16, 17, 33, 100, 255, 256, 257, 1000, 4096, 4097, 20_011]
QUANTILE_METHODS = """inverted_cdf averaged_inverted_cdf closest_observation hazen weibull linear
    interpolated_inverted_cdf median_unbiased normal_unbiased lower higher midpoint nearest"""


def awkward(rng, shape, dtype):
    """Values with ties, the ends of their type, and for floats NaN and both zeros."""
    values = random(rng, shape, dtype)
    if values.dtype.kind in "fc":
        specials = np.array([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 1], dtype)
    elif values.dtype.kind in "iu":
        limits = np.iinfo(dtype)
        specials = np.append(rng.integers(limits.min, limits.max, 50, dtype), values.flat[:1])
        specials[:2] = limits.min, limits.max
    else:
        return values
    return np.where(rng.random(shape) < 0.3, rng.choice(specials, shape), values)


def stable_order(values, axis=-1, descending=False):
    """NaN comes last in both directions."""
    if not descending:
        return np.argsort(values, axis, stable=True)
    ranks = np.unique(values, return_inverse=True)[1]
    return np.lexsort([-ranks, values != values], axis)


def assert_sorts(x, values, axis=-1, descending=False):
    order = stable_order(values, axis, descending)
    assert_same(galileo.argsort(x, axis, descending=descending), order)
    got = np.asarray(galileo.sort(x, axis, descending=descending))
    expected = np.take_along_axis(values, order, axis)
    assert_same(got, expected)
    if values.dtype.kind == "f":
        assert_same(np.signbit(got[got == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", STORED)
def test_every_type_sorts_stably_with_nan_last(rng, dtype, descending):
    for length in LENGTHS:
        values = awkward(rng, (3, length), dtype)
        assert_sorts(A(values), values, descending=descending)


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4", "i8", "f8"])
@pytest.mark.parametrize("shape", [(300_007,), (2, 70_001), (5003, 7), (700, 129)])
def test_one_long_row_and_many_short_ones(rng, dtype, shape):
    values = awkward(rng, shape, dtype)
    assert_sorts(A(values), values)


@pytest.mark.parametrize("pattern", ["i", "-i", "0 * i", "i % 2", "i << 40", "abs(i - 70_000)"])
def test_orders_that_are_far_from_random(pattern):
    values = eval(pattern, {"i": np.arange(150_001)})
    assert_sorts(A(values), values)
    assert_sorts(A(values.astype("f4")), values.astype("f4"), descending=True)


def test_the_types_that_numpy_lacks(rng):
    x = galileo.astype(A(awkward(rng, (4, 600), "f4")), galileo.bfloat16)
    values = np.asarray(x.astype("f4"))
    assert_same(galileo.argsort(x), stable_order(values))
    assert_same(galileo.sort(x).astype("f4"), np.sort(values))
    z = galileo.astype(A(random(rng, 99, "c8")), galileo.complex32)
    assert_same(galileo.sort(z).astype("c8"), np.sort(np.asarray(z.astype("c8"))))


def test_any_axis_of_any_view_into_any_view(rng):
    for _ in range(60):
        shape = tuple(map(int, rng.choice([0, 1, 2, 5, 40], rng.integers(1, 4))))
        values, axis = awkward(rng, shape, "f4"), int(rng.integers(len(shape)))
        x, (out, base, twin, whole) = (
            scattered(rng, values)[0],
            scattered(rng, np.zeros_like(values)),
        )
        assert_sorts(x, values, axis)
        galileo.sort(x, axis, out=out)
        twin[...] = np.sort(values, axis)
        assert_same(base, whole)
        assert_same(x, values)
        x.sort(axis)
        assert_same(x, twin)


def test_an_output_that_overlaps_the_input(rng):
    x = A(values := random(rng, 9001, "i8"))
    galileo.sort(x[:-1], out=x[1:])
    assert_same(x[1:], np.sort(values[:-1]))
    galileo.argsort(x := A(values), out=x)
    assert_same(x, stable_order(values))


@pytest.mark.parametrize("function", [galileo.sort, galileo.argsort])
def test_scratch_is_about_twice_the_data(function):
    with galileo.Context() as context:
        x = galileo.flip(galileo.arange(1 << 20)).copy()
        function(x, out=poisoned(x.shape, "i8"))
        assert context.memory_stats().peak_bytes <= (1 + 1 + 2.1) * x.nbytes


def test_lexsort_breaks_ties_by_the_earlier_keys(rng):
    keys = [rng.integers(0, 3, (2, 5000)).astype(dtype) for dtype in ("f4", "i1", "?", "c8")]
    for axis in (0, 1):
        assert_same(galileo.lexsort([A(key) for key in keys], axis), np.lexsort(keys, axis))


@pytest.mark.parametrize("mode", ["largest", "smallest"])
def test_top_k(rng, mode):
    values = awkward(rng, (300, 5), "f4")
    order = stable_order(values, 0, mode == "largest")[:7]
    top = galileo.top_k(A(values), 7, axis=0, mode=mode)
    assert_same(top.indices, order)
    assert_same(top.values, np.take_along_axis(values, order, 0))
    with pytest.raises(ValueError, match="wants 6 elements of an axis that has 5"):
        galileo.top_k(A(values), 6)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("dtype", STORED[:-2])
def test_searchsorted_is_one_launch(rng, dtype, side):
    for length in (1, 2, 31, 5000):
        ordered, values = np.sort(awkward(rng, length, dtype)), awkward(rng, (7, 999), dtype)
        x, v = A(ordered), A(values)
        before = x.device.launch_stats().launches
        assert_same(galileo.searchsorted(x, v, side), np.searchsorted(ordered, values, side))
        assert x.device.launch_stats().launches == before + 1 or dtype is np.bool_


@pytest.mark.parametrize("dtype", ["?", "i2", "u8", "f4", "c16"])
def test_unique_and_isin(rng, dtype):
    values, members = awkward(rng, (50, 401), dtype), awkward(rng, 300, dtype)
    if values.dtype.kind in "fc":
        values = np.round(values, 1)
    for got, expected in zip(galileo.unique_all(A(values)), np.unique_all(values), strict=True):
        assert_same(got, expected)
    for got, expected in zip(
        galileo.unique(A(values), return_counts=True),
        np.unique(values, return_counts=True),
        strict=True,
    ):
        assert_same(got, expected)
    assert_same(galileo.isin(A(values), A(members)), np.isin(values, members))


def test_unique_rows_and_columns(rng):
    values = rng.integers(0, 2, (500, 3, 2))
    for axis in range(3):
        both = [np.unique(x, True, True, True, axis) for x in (A(values), values)]
        for got, expected in zip(*both, strict=True):
            assert_same(got, expected)


@pytest.mark.filterwarnings("ignore:All-NaN")
@pytest.mark.parametrize("method", QUANTILE_METHODS.split())
def test_each_method_of_quantiles(rng, method):
    q = [0, 0.05, 0.125, 0.25, 1 / 3, 0.5, 0.75, 0.99, 1]
    for length in (1, 2, 4, 9, 1000):
        values = rng.standard_normal((length, 6))
        values[0, 1], values[rng.random(length) < 0.5, 2], values[:, 3] = np.nan, np.nan, np.nan
        for function in (np.quantile, np.nanquantile):
            expected = function(values, q, 0, method=method)
            assert_close(function(A(values), q, 0, method=method), expected, slack=1000)


def test_the_median_of_infinities_and_of_large_integers():
    assert_same(galileo.median(A([np.inf, np.inf, 1, np.inf])), np.float64(np.inf))
    assert_same(galileo.median(A([2**63 - 1, 2**63 - 1])), np.float64(2**63))
    assert_same(galileo.quantile(A([2**62 + 1, 0]), 1, method="lower"), np.int64(2**62 + 1))
