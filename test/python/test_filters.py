"""Each method of convolution, and resampling, against SciPy."""

import itertools

import numpy as np
import pytest
import scipy.signal

import galileo
from support import COMPLEXES, FLOATS, assert_close, assert_same, random, scattered

MODES = ["full", "same", "valid"]


def launches(context, call):
    before = context.launch_stats().launches
    result = call()
    return result, context.launch_stats().launches - before


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES])
def test_short_filters_take_one_launch_and_are_exact_on_whole_numbers(rng, dtype):
    signals = [(5000,), (2304,), (513,), (70, 301), (301, 23), (9, 600)]
    filters = {1: [(2,), (9,), (10,), (31,), (64,)], 2: [(3, 3), (1, 19), (8, 1), (7, 10)]}
    with galileo.Context() as context:
        for shape, mode in itertools.product(signals, MODES):
            for taps in filters[len(shape)]:
                a, b = (np.round(4 * random(rng, each, dtype)) for each in (shape, taps))
                x, h = galileo.asarray(a), galileo.asarray(b)
                got, count = launches(context, lambda: galileo.fft.convolve(x, h, mode))  # noqa: B023
                assert count == 1
                assert_same(got, scipy.signal.convolve(a, b, mode, method="direct"))


def test_a_short_filter_in_a_batch_and_at_any_strides(rng):
    for shapes, axes in [
        (((3, 40, 50, 3), (1, 3, 5, 1)), (1, 2)),
        (((5, 1, 700), (1, 3, 6)), (2,)),
        (((300, 20), (7, 20)), (0,)),
        (((4, 9), (30, 2)), (0, 1)),
    ]:
        a, b = (random(rng, shape, np.float64) for shape in shapes)
        got = galileo.fft.convolve(scattered(rng, a)[0], scattered(rng, b)[0], axes=axes)
        assert_close(got, scipy.signal.fftconvolve(a, b, axes=axes), slack=100)


def test_a_nan_reaches_only_the_results_under_a_short_filter():
    x = np.ones(3000, np.float32)
    x[1500] = np.nan
    got = galileo.fft.convolve(galileo.asarray(x), galileo.ones(11, dtype=galileo.float32))
    assert_same(got, np.convolve(x, np.ones(11, np.float32)))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_long_signals_go_in_blocks(rng, mode, dtype):
    for shapes, axes in [
        (((400_001,), (301,)), None),
        (((600,), (50_000,)), None),
        (((70_000,), (5000,)), None),
        (((3, 20_000), (3, 400)), [1]),
        (((9000, 12), (120, 9)), None),
    ]:
        a, b = (random(rng, shape, dtype) for shape in shapes)
        exact = [x.astype(np.result_type(x, "f8")) for x in (a, b)]
        expected = scipy.signal.fftconvolve(*exact, mode, axes).astype(dtype)
        got = galileo.fft.convolve(galileo.asarray(a), galileo.asarray(b), mode, axes=axes)
        assert_close(got, expected, slack=60)


def test_scratch_does_not_grow_with_the_signal():
    def scratch(length):
        with galileo.Context(threads=2) as context:
            x, out = (galileo.ones(length, dtype=galileo.float32) for _ in range(2))
            galileo.fft.convolve(x, x[:1000], "same", out=out)
            assert abs(float(out[length // 2]) - 1000) < 0.01
            return context.memory_stats().peak_bytes - 8 * length

    least = 2**25 if galileo.context_of().device.kind == "gpu" else 2**22
    assert scratch(4 * least) < 1.5 * scratch(least)


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES])
def test_upfirdn(rng, dtype):
    factors = [(1, 1), (1, 4), (3, 1), (3, 2), (160, 147), (6, 4), (50, 1), (2, 1000)]
    for (up, down), count, length in itertools.product(factors, (1, 7, 24, 500), (1, 5, 1300)):
        h, x = random(rng, count, dtype), random(rng, (2, length), dtype)
        got = galileo.fft.upfirdn(galileo.asarray(h), galileo.asarray(x), up, down)
        expected = scipy.signal.upfirdn(h.astype("c16"), x.astype("c16"), up, down)
        expected = expected if np.iscomplexobj(x) else expected.real
        assert (got.shape, got.dtype) == (expected.shape, galileo.asarray(x).dtype)
        assert np.abs(np.asarray(got) - expected).max() <= 50 * np.finfo(dtype).eps * max(
            np.abs(expected).max(), 1
        )


def test_upfirdn_along_any_axis_of_any_view_and_type(rng):
    h, x = random(rng, 33, np.float32), random(rng, (5, 70, 3), np.complex64)
    got = galileo.fft.upfirdn(scattered(rng, h)[0], scattered(rng, x)[0], 4, 3, axis=1)
    assert_close(got, scipy.signal.upfirdn(h, x, 4, 3, axis=1), slack=50)
    assert_same(galileo.fft.upfirdn([1, 1], galileo.asarray([1, 2]), 2), np.array([1.0, 1, 2, 2]))
    assert galileo.fft.upfirdn(galileo.ones(3), galileo.ones((0, 4)), 2).shape == (0, 9)


@pytest.mark.parametrize(
    ("shapes", "options", "words"),
    [
        (((2, 2), 4), {}, r"vector of taps.*\(2, 2\)"),
        ((0, 4), {}, "not empty"),
        ((3, 4), {"up": 0}, "up and down are 0 and 1"),
        ((3, 4), {"down": -2}, "down is -2"),
        ((3, 4), {"axis": 1}, "axis 1"),
    ],
)
def test_upfirdn_names_bad_arguments(shapes, options, words):
    with pytest.raises(ValueError, match=words):
        galileo.fft.upfirdn(*map(galileo.ones, shapes), **options)
