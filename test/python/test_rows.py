"""Reductions whose results are used again on the same rows: by name, and in fused functions."""

import numpy as np
import pytest
import scipy.special

import galileo
from support import assert_close, assert_same, poisoned, random, scattered, wide

# Below, at and above a packet and each target's tile, with enough rows to keep any device busy.
SHAPES = [(5, 2), (70, 3), (9, 16), (3, 5, 31), (21, 128), (7, 257), (5, 512), (3, 1024), (3, 1031)]
SHAPES += [(1, 4000), (600, 4100)]


def logsumexp(x, axis):
    most = x.max(axis, keepdims=True)
    return np.log(np.exp(x - most).sum(axis, keepdims=True)) + most


def by_rms(x, eps=1e-5):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + eps)


REFERENCES = {
    "softmax": lambda x, axis=-1: np.exp(x - logsumexp(x, axis)),
    "log_softmax": lambda x, axis=-1: x - logsumexp(x, axis),
    "logsumexp": lambda x, axis=-1: logsumexp(x, axis).squeeze(axis),
    "layer_norm": lambda x: by_rms(x - x.mean(-1, keepdims=True)),
    "rms_norm": by_rms,
}


def launches(call):
    before = galileo.context_of().launch_stats().launches
    result = call()
    return result, galileo.context_of().launch_stats().launches - before


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("name", REFERENCES)
def test_each_op_in_one_launch(rng, name, dtype):
    for shape in SHAPES:
        a = random(rng, shape, dtype) * 2
        x = galileo.asarray(a)
        got, count = launches(lambda x=x: getattr(galileo, name)(x))
        assert_close(got, REFERENCES[name](wide(a)).astype(dtype), slack=16)
        assert count == 1, shape


@pytest.mark.parametrize("name", REFERENCES)
def test_any_strides_and_any_output(rng, name):
    function, a = getattr(galileo, name), random(rng, (4, 6, 700), "f4")
    expected = REFERENCES[name](wide(a)).astype("f4")
    for _ in range(4):
        assert_close(function(scattered(rng, a)[0]), expected, slack=16)
        out = scattered(rng, np.zeros_like(expected))[0]
        assert function(galileo.asarray(a), out=out) is out
        assert_close(out, expected, slack=16)
    x = galileo.asarray(a)
    assert_close(function(x, out=x[..., 0] if name == "logsumexp" else x), expected, slack=16)


@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
def test_any_axis_integers_and_special_values(rng, name):
    function, a = getattr(galileo, name), rng.integers(-9, 9, (3, 40, 5))
    for axis in (0, 1, -1):
        expected = REFERENCES[name](wide(a), axis).astype("f8")
        assert_close(function(a, axis=axis), expected, slack=16)
    inf, nan = np.inf, np.nan
    rows = [[1e30, 1e30, -1e30], [-inf, 0, 0], [-inf] * 3, [nan, 1, 2], [-800, -801, -900]]
    a = np.repeat(np.array(rows, "f8"), 200, axis=1)
    with np.errstate(all="ignore"):
        assert_close(function(a), getattr(scipy.special, name)(a, axis=-1), slack=16)


def test_logsumexp_of_infinity_of_nothing_and_with_its_axis_kept():
    assert_same(galileo.logsumexp([[np.inf, 1.0]], keepdims=True), np.array([[np.inf]]))
    assert_same(galileo.logsumexp(galileo.ones((2, 0))), np.full(2, -np.inf))
    assert galileo.softmax(galileo.ones((2, 0))).shape == (2, 0)
    out = poisoned((1, 3), "f8")
    galileo.logsumexp(galileo.zeros((1, 3)), axis=0, keepdims=True, out=out)
    assert_same(out, np.zeros((1, 3)))


@pytest.mark.parametrize("length", [10, 3000])
def test_weights_biases_and_a_large_mean(rng, length):
    a, weight, bias = random(rng, (8, length), "f4"), *random(rng, (2, length), "f4")
    x, w, b = map(galileo.asarray, (a + 1000, weight, bias.astype("f8")))
    exact = wide(np.asarray(x))
    got, count = launches(lambda: galileo.layer_norm(x, w, galileo.asarray(bias), eps=0.5))
    expected = by_rms(exact - exact.mean(-1, keepdims=True), 0.5) * weight + bias
    assert_close(got, expected.astype("f4"), slack=2000)
    assert count == 1
    assert galileo.layer_norm(x, bias=b).dtype == galileo.float32
    assert_close(galileo.rms_norm(a, weight, eps=2), (by_rms(wide(a), 2) * weight).astype("f4"))


def test_what_is_refused():
    x = galileo.ones((2, 3))
    with pytest.raises(TypeError, match="softmax is not defined for complex"):
        galileo.softmax(x * 1j)
    with pytest.raises(ValueError, match="axis 2 is out of range"):
        galileo.log_softmax(x, axis=2)
    with pytest.raises(ValueError, match=r"bias has shape \(2,\), but the rows of x have 3"):
        galileo.layer_norm(x, None, galileo.ones(2))
    with pytest.raises(ValueError, match="eps is -1"):
        galileo.rms_norm(x, eps=-1)


def softmax(x, _):
    e = np.exp(x - x.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def rescale(x, scale):
    low, high = x.min(axis=-1, keepdims=True), x.max(axis=-1, keepdims=True)
    return (x - low) / (high - low) * (scale + 1), high - low


def centre_planes_in_place(x, _):
    x -= x.mean(axis=(-2, -1), keepdims=True)
    return x


def with_more_after(x, scale):
    y = x / np.sqrt((x * x).sum(axis=-1, keepdims=True))
    return y.sum(axis=0) * scale, scale * 2, np.argmax(y, axis=-1)


def across_the_rows(x, _):
    """Without its axis, the sum of a square matrix's rows is broadcast along the columns."""
    square = x[0, :, : x.shape[1]]
    return square - square.sum(axis=-1)


@pytest.mark.parametrize("shape", [(2, 6, 6), (3, 7, 100), (3, 2, 1500)])
@pytest.mark.parametrize(
    ("function", "is_one_launch"),
    [
        (softmax, True),
        (rescale, True),
        (centre_planes_in_place, True),
        (with_more_after, False),
        (across_the_rows, False),
    ],
)
def test_fused_functions(rng, function, is_one_launch, shape):
    a, scale = random(rng, shape, "f4"), random(rng, shape[-1:], "f4")
    arguments = galileo.asarray(a), galileo.asarray(scale)
    got, count = launches(lambda: galileo.fuse(function)(*arguments))
    expected = function(a.astype("f8"), scale.astype("f8"))
    pairs = zip(got, expected, strict=True) if isinstance(got, tuple) else [(got, expected)]
    for one, wanted in pairs:
        assert_close(one, wanted.astype(one.dtype), slack=32)
    assert (count == 1) == is_one_launch


def test_a_long_rows_sum_is_finite_wherever_the_running_sum_is():
    a = np.tile(np.array([-3e38, 3e38, 3e38, -3e38], "f4"), (8, 700))
    got = galileo.fuse(lambda x: x * 0 + x.sum(axis=1, keepdims=True))(galileo.asarray(a))
    assert_same(got, np.zeros_like(a))
