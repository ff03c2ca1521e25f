"""Convolution against SciPy's direct sums, and the helpers around transforms."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import galileo
from support import COMPLEXES, FLOATS, assert_close, assert_same, random, scattered

SHAPES = [
    ((100,), (7,)),
    ((8,), (101,)),
    ((64,), (64,)),
    ((1,), (5,)),
    ((20, 31), (4, 1)),
    ((3, 4, 5), (9, 6, 7)),
]


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES])
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("name", ["convolve", "correlate"])
def test_every_mode_in_any_rank(rng, name, mode, dtype):
    for shapes in SHAPES:
        a, b = (random(rng, shape, dtype) for shape in shapes)
        expected = getattr(scipy.signal, name)(a, b, mode, method="direct")
        got = getattr(galileo.fft, name)(scattered(rng, a)[0], scattered(rng, b)[0], mode)
        assert_close(got, expected, slack=50)


def test_other_axes_broadcast_and_types_promote(rng):
    a, b = random(rng, (5, 1, 40), np.float32), random(rng, (1, 3, 6), np.complex64)
    got = galileo.fft.convolve(galileo.asarray(a), galileo.asarray(b), axes=-1)
    assert_close(got, scipy.signal.fftconvolve(a, b, axes=-1), slack=50)
    counts = galileo.asarray([1, 2, 3])
    assert_close(galileo.fft.correlate(counts, counts), np.array([3.0, 8, 14, 8, 3]))


def test_half_precision_computes_in_f32_and_an_output_may_be_an_input():
    x = galileo.full(3000, 30, dtype=galileo.float16)
    galileo.fft.convolve(x, galileo.asarray([1, -1, 1], dtype=galileo.float16), "same", out=x)
    assert_same(x[1:-1], np.full(2998, 30, np.float16))


@pytest.mark.parametrize(
    ("shapes", "options", "words"),
    [
        (((4,), (2, 2)), {}, "equal dimensions, not 1 and 2"),
        (((4, 2), (2, 4)), {"mode": "valid"}, r"inside the other.*\(4, 2\) and \(2, 4\)"),
        (((4, 2), (3, 2)), {"axes": 1}, "cannot broadcast .* along axis 0"),
        (((4,), (0,)), {}, "needs elements"),
        (((4,), (2,)), {"mode": "wrap"}, "mode is 'wrap'"),
        (((4,), (2,)), {"axes": 3}, "axis 3"),
    ],
)
def test_bad_arguments_are_named(shapes, options, words):
    with pytest.raises(ValueError, match=words):
        galileo.fft.convolve(*map(galileo.ones, shapes), **options)


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts(rng, name):
    x = random(rng, (5, 4, 7), np.int16)
    for axes in [None, 0, (-1, 1)]:
        got = getattr(galileo.fft, name)(galileo.asarray(x), axes=axes)
        assert_same(got, getattr(np.fft, name)(x, axes))
    assert galileo.fft.fftshift(galileo.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(name):
    ours = getattr(galileo.fft, name)
    for n in [1, 2, 9, 5000]:
        expected = getattr(np.fft, name)(n, 0.3)
        assert_same(ours(n, d=0.3), expected)
        assert_close(ours(n, d=0.3, dtype=galileo.float16), expected.astype(np.float16), slack=1)
    with pytest.raises(ValueError, match="length is 0"):
        ours(0)
    with pytest.raises(TypeError, match="i32"):
        ours(4, dtype=galileo.int32)


@pytest.mark.parametrize("real", [False, True])
def test_next_fast_len_is_scipys(real):
    for target in [*range(1, 300), 10**6 + 1, 2**29 - 1]:
        assert galileo.fft.next_fast_len(target, real) == scipy.fft.next_fast_len(target, real)
    with pytest.raises(ValueError, match="target is -1"):
        galileo.fft.next_fast_len(-1)
