"""Updates by index, histograms, running extremes, and the check of indices on the device."""

import numpy as np
import pytest

import galileo
from support import STORED, assert_close, assert_same, random, scattered

A = galileo.asarray
UPDATES = [np.add, np.subtract, np.multiply, np.minimum, np.maximum]


def is_defined(ufunc, dtype):
    kind = np.dtype(dtype).kind
    return ufunc in UPDATES[:2] if kind == "c" else kind != "b" or ufunc is not np.subtract


@pytest.mark.parametrize("dtype", STORED)
@pytest.mark.parametrize("ufunc", UPDATES)
def test_each_update_in_each_type(rng, ufunc, dtype):
    # Every type holds these sums and products exactly, in any order.
    expected, values = (rng.choice([-1, 1, 1], size).astype(dtype) for size in (50, 3001))
    indices, x = rng.integers(-50, 50, 3001), A(expected)
    if not is_defined(ufunc, dtype):
        with pytest.raises(TypeError, match="not defined"):
            ufunc.at(x, A(indices), A(values))
    else:
        ufunc.at(x, A(indices), A(values))
        ufunc.at(expected, indices, values)
    assert_same(x, expected)


@pytest.mark.parametrize(
    "key", ["i", "i, j", ":, j", "i[:, None], ..., j", "1, j", "m", ":, m[0]", "1:, 2", "i[:0]"]
)
def test_any_key_of_any_view(rng, key):
    x, base, twin, whole = scattered(rng, random(rng, (4, 5, 5), "i8"))
    names = {"i": rng.integers(0, 4, 9), "j": rng.integers(-5, 5, 9), "m": twin[..., 0] > 0}
    ours = eval(f"np.s_[{key}]", {"np": np} | {name: A(each) for name, each in names.items()})
    theirs = eval(f"np.s_[{key}]", {"np": np} | names)
    for values in (3, random(rng, twin[theirs].shape, "i8"), np.arange(twin[theirs].shape[-1])):
        galileo.add.at(x, ours, values)
        np.add.at(twin, theirs, values)
        assert_same(base, whole)


@pytest.mark.parametrize(("bins", "width"), [(1, 1), (7, 1), (100_000, 1), (300, 33)])
def test_float_sums_are_accurate_and_repeat_bit_for_bit(rng, bins, width):
    indices = rng.integers(0, bins, 200_000 // width)
    values, expected = rng.random((indices.size, width), "f4"), np.zeros((bins, width))
    np.add.at(expected, indices, values)
    results = [galileo.zeros((bins, width), "f4") for _ in range(3)]
    for result in results:
        galileo.add.at(result, A(indices), A(values))
        assert_same(result, np.asarray(results[0]))
    np.testing.assert_allclose(np.asarray(results[0]), expected, rtol=1e-4)


def test_nan_wins_in_extremes():
    for ufunc in (galileo.minimum, galileo.maximum):
        ufunc.at(x := A([np.nan, 1, 1]), A([0, 1, 1, 2]), A([1, np.nan, 2, 1]))
        assert_same(x, np.array([np.nan, np.nan, 1]))


@pytest.mark.parametrize("bins", [1, 256, 5000, 400_000])
@pytest.mark.parametrize("dtype", ["u1", "i4", "i8"])
def test_bincount(rng, dtype, bins):
    values, weights = rng.integers(0, bins, 300_001).astype(dtype), rng.random(300_001)
    assert_same(galileo.bincount(A(values)), np.bincount(values))
    assert_close(galileo.bincount(A(values), A(weights)), np.bincount(values, weights), slack=999)
    with pytest.raises(ValueError, match="negative"):
        galileo.bincount(A([1, -1], dtype.replace("u", "i")))


@pytest.mark.parametrize("bins", [1, 10, 256, 10_000, "auto", "fd", "scott", "doane", "uneven"])
@pytest.mark.parametrize("dtype", ["i2", "f4", "f8"])
def test_a_histogram_is_numpys_even_on_the_edges(rng, dtype, bins):
    values = random(rng, 200_003, dtype)
    bins = np.sort(rng.standard_normal(99) ** 3) if bins == "uneven" else bins
    edges = np.histogram_bin_edges(values, bins)
    if not isinstance(bins, str):
        values[: edges.size] = edges.clip(values.min(), values.max())
    for got, expected in zip(
        np.histogram(A(values), bins), np.histogram(values, bins), strict=True
    ):
        assert_same(got, expected)


def test_a_histogram_leaves_out_what_is_not_in_its_range():
    x = A([np.nan, -np.inf, np.inf, -1, 0, 0.5, 1, 2])
    assert galileo.histogram(x, 2, (0, 1))[0].tolist() == [1, 2]
    assert galileo.histogram(x, [-np.inf, 0, np.inf])[0].tolist() == [2, 5]
    with pytest.raises(ValueError, match="must be finite"):
        galileo.histogram(x)


def test_a_weighted_histogram_of_two_coordinates(rng):
    x, y, weights = rng.standard_normal((3, 100_000))
    options = {"bins": (30, 7), "range": [(-2, 2), (-1, 3)]}
    got = galileo.histogram2d(A(x), A(y), weights=A(weights**2), **options)
    for pair in zip(got, np.histogram2d(x, y, weights=weights**2, **options), strict=True):
        assert_close(*pair, slack=999)


@pytest.mark.parametrize("ufunc", [np.minimum, np.maximum])
@pytest.mark.parametrize("shape", [(0,), (5,), (200_003,), (300, 41)])
def test_running_extremes(rng, ufunc, shape):
    for dtype in ("?", "i1", "u8", "f2", "f4"):
        values = random(rng, shape, dtype)
        if values.dtype.kind == "f":
            values.reshape(-1)[values.size * 2 // 3 :][:1] = np.nan
        for axis in range(len(shape)):
            assert_same(ufunc.accumulate(A(values), axis), ufunc.accumulate(values, axis))


@pytest.mark.parametrize("index", [3, -4, 2**40])
@pytest.mark.parametrize(
    "call", ["x[i]", "x[i] = 1", "np.take_along_axis(x, i, 0)", "np.add.at(x, i, 1)"]
)
def test_an_index_out_of_range_fails_the_next_wait_if_asked(call, index):
    for checks in (False, True):
        with galileo.Context(check_indices=checks):
            names = {"np": np, "x": galileo.zeros(3)}
            exec(call, names | {"i": A([-3, 2])})
            galileo.synchronize()
            exec(call, names | {"i": A([0, index])})
            if checks:
                with pytest.raises(IndexError, match=f"the index {index} for an axis of size 3"):
                    galileo.synchronize()
            galileo.synchronize()
