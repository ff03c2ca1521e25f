"""Reductions that skip NaN, take a mask or start from a value, and the statistics built on them."""

import numpy as np
import pytest

import galileo
from support import assert_close, assert_same, poisoned, random, scattered, wide

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SKIPPING = ["nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"]


def with_nan(rng, shape, dtype, share=0.3):
    values = random(rng, shape, dtype)
    values[rng.random(shape) < share] = np.nan
    return values


def launches(call):
    galileo.synchronize()
    before = galileo.context_of().launch_stats().launches
    result = call()
    galileo.synchronize()
    return galileo.context_of().launch_stats().launches - before, result


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64])
@pytest.mark.parametrize("shape", [(5, 7), (3, 40_003), (20_001, 6)])
def test_nan_is_skipped_along_any_axes_of_any_view(rng, shape, dtype):
    a = with_nan(rng, shape, dtype)
    a[1], a[:, 2] = np.nan, np.nan
    for x in (galileo.asarray(a), scattered(rng, a)[0]):
        for name in SKIPPING[: 4 if dtype is np.complex64 else 6]:
            for axis in (None, 0, 1):
                exact = getattr(np, name)(a.astype(np.promote_types(dtype, "d")), axis)
                result_type = getattr(np, name)(a[:2, :2], axis).dtype
                # A sum that cancels is held to the size of its terms.
                slack = 200 if name in ("nansum", "nanmean") and axis is None else 16
                got = getattr(galileo, name)(x, axis)
                assert_close(got, np.asarray(exact).astype(result_type), slack=slack)


def test_infinities_are_not_skipped():
    a = np.array([[np.nan, np.inf, 1], [-np.inf, np.nan, np.inf], [np.nan, -0.0, np.nan]])
    for name in [*SKIPPING, "nanprod", "nancumsum", "nancumprod"]:
        assert_same(getattr(galileo, name)(a, 1), getattr(np, name)(a, 1))


def test_places_skip_nan_and_refuse_a_line_of_it(rng):
    a = with_nan(rng, (30, 9001), np.float32)
    for axis in (None, 0, 1):
        assert_same(galileo.nanargmin(a, axis), np.nanargmin(a, axis))
        assert_same(galileo.nanargmax(a, axis), np.nanargmax(a, axis))
    a[7] = np.nan
    with pytest.raises(ValueError, match="All-NaN"):
        galileo.nanargmax(a, 1)


def test_a_count_past_the_precision_of_float32_is_exact():
    x = galileo.ones(2**24 + 3, dtype=galileo.float32)
    x[5] = np.nan
    assert float(galileo.nanmean(x)) == 1
    assert float(galileo.nansum(x)) == 2**24 + 2


def test_skipping_shares_the_pass_of_a_sum_over_rows(rng):
    a = with_nan(rng, (4000, 100), np.float32)
    x, mask = galileo.asarray(a), galileo.asarray(a > 0)
    assert launches(lambda: galileo.nansum(x, 1))[0] == 1
    assert launches(lambda: galileo.sum(x, 1, where=mask))[0] == 1


def test_no_elements():
    x = galileo.zeros((0, 2), dtype=galileo.float32)
    assert_same(galileo.nansum(x, 0), np.zeros(2, "f"))
    assert_same(galileo.nanprod(x, 0), np.ones(2, "f"))
    assert_same(galileo.nanmean(x, 0), np.full(2, np.nan, "f"))
    assert_same(galileo.nanmax(x, 1), np.zeros(0, "f"))
    assert_same(galileo.max(x, 0, initial=-np.inf), np.full(2, -np.inf, "f"))
    assert_same(galileo.min(x.astype("uint64"), initial=2**64 - 1), np.uint64(2**64 - 1))
    assert_same(galileo.sum(x, initial=3, where=[True, False]), np.float32(3))
    with pytest.raises(ValueError, match="no elements"):
        galileo.nanmin(x, 0)


@pytest.mark.parametrize("dtype", [np.bool_, np.int8, np.uint64, np.float32])
def test_masks_broadcast_and_hide_what_they_leave_out(rng, dtype):
    a = random(rng, (60, 3000), dtype)
    for mask in (rng.random(a.shape) < 0.5, rng.random(3000) < 0.5, np.zeros((60, 1), bool)):
        hidden = np.where(mask, a, np.nan if dtype is np.float32 else a)
        x = galileo.asarray(hidden)
        for axis in (0, 1):
            for name in ("min", "max", "sum"):
                expected = getattr(np, name)(hidden, axis, where=mask, initial=1)
                assert_close(getattr(x, name)(axis, where=mask, initial=1), expected, slack=64)
            for name in ("mean", "var", "any", "all"):
                expected = getattr(np, name)(hidden, axis, where=mask)
                assert_close(getattr(x, name)(axis, where=mask), expected, slack=256)


def test_an_initial_nan_is_skipped_too():
    a = np.array([[np.nan, np.nan], [2, np.nan]])
    assert_same(galileo.nanmin(a, 1, initial=np.nan), np.array([np.nan, 2]))
    assert_same(galileo.nanmin(a, 1, initial=5), np.array([5.0, 2]))
    assert_same(galileo.min(a[1:, :1], 1, initial=np.nan), np.array([np.nan]))


@pytest.mark.parametrize("name", [*SKIPPING, "ptp"])
def test_out_may_lie_in_the_input(rng, name):
    a = with_nan(rng, (300, 300), np.float64, 0 if name == "ptp" else 0.3)
    for axis in (0, 1):
        x = galileo.asarray(a)
        getattr(galileo, name)(x, axis, out=x[::-1, 4])
        assert_close(x[::-1, 4], getattr(np, name)(a, axis), slack=64)


def test_running_forms(rng):
    a = with_nan(rng, (40, 50), np.float64)
    out = poisoned(a.shape, np.float64)
    assert_close(galileo.nancumsum(a, 0, out=out), np.nancumsum(a, 0), slack=64)
    assert_close(galileo.nancumprod(a, 1), np.nancumprod(a, 1), slack=64)
    assert_same(galileo.nancumsum([[1, 2], [3, 4]]), np.array([1, 3, 6, 10]))


def test_a_fused_function_may_skip_nan_and_start_from_a_value(rng):
    def standardized(x):
        centred = x - np.nanmean(x, 1, keepdims=True)
        return centred / np.nanstd(x, 1, keepdims=True), np.max(x, 0, initial=0.5)

    a = with_nan(rng, (20, 30), np.float64, 0.1)
    fused = galileo.fuse(standardized)(galileo.asarray(a))
    for got, expected in zip(fused, standardized(a), strict=True):
        assert_close(got, expected)
    with pytest.raises(TypeError, match="fused function"):
        galileo.fuse(lambda x: x.sum(where=x > 0))(galileo.asarray(a))


def test_both_ways_of_calling(rng):
    a = random(rng, (4, 5), np.float64)
    assert_close(galileo.sum(a, 0), a.sum(0))
    assert_close(galileo.std(a, ddof=1), a.std(ddof=1))
    assert_close(galileo.std(a, axis=1, correction=1), a.std(1, ddof=1))
    assert_same(galileo.amax(a, 1, None, True), a.max(1, keepdims=True))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: galileo.max(x, where=x > 0), ValueError, "needs an initial"),
        (lambda x: galileo.sum(x, where=x), TypeError, "bool mask"),
        (lambda x: galileo.sum(x[0], where=x > 0), ValueError, r"mask of sum has shape \(2, 3\)"),
        (lambda x: galileo.max(x, initial=300), OverflowError, "initial is 300"),
        (lambda x: galileo.sum(x, initial=1j), TypeError, "initial"),
        (lambda x: galileo.ptp(x[:0], 0), ValueError, "no elements"),
        (lambda x: galileo.average(x, weights=[1, 2, 3]), TypeError, "need an axis"),
        (lambda x: galileo.average(x, 1, [1, -1, 0]), ZeroDivisionError, "sum to zero"),
        (lambda x: galileo.cov(x, fweights=[1, 2]), ValueError, "3 observations"),
        (lambda x: galileo.cov(x, aweights=[1, -2, 1]), ValueError, "negative"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=words):
        call(galileo.ones((2, 3), dtype=galileo.int8))


def test_weights_follow_the_order_of_the_axes(rng):
    a, weights = random(rng, (3, 4, 5), np.float32), rng.random((5, 3))
    got = galileo.average(a, (2, 0), weights, returned=True)
    for pair in zip(got, np.average(a, (2, 0), weights, returned=True), strict=True):
        assert_close(*pair)


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_a_large_mean_costs_a_covariance_no_accuracy(rng, dtype):
    a = random(rng, (5000, 40), dtype) + 1000
    weights = {"fweights": rng.integers(0, 4, 5000), "aweights": rng.random(5000)}
    for options in ({}, weights):
        got = galileo.cov(a, rowvar=False, dtype=dtype, **options)
        expected = np.cov(a, rowvar=False, **options)
        assert got.dtype == (expected.dtype if options else dtype)
        assert np.abs(wide(got) - expected).max() < 100 * np.finfo(dtype).eps


def test_correlations_stay_in_range_and_a_constant_has_none(rng):
    line = random(rng, 1001, np.float64)
    got = np.asarray(galileo.corrcoef(np.stack([line * 3.3, line * -0.7, line * 0, line + 1])))
    assert np.isnan(got[2]).all()
    assert np.nanmax(np.abs(got)) <= 1
    assert_close(got[0, [0, 1, 3]], np.array([1.0, -1, 1]))
