"""FFTs against NumPy's in extended precision."""

import numpy as np
import pytest

import galileo
from support import (
    COMPLEXES,
    FLOATS,
    assert_same,
    poisoned,
    random,
    relative_error,
    scattered,
    wide,
)

LENGTHS = [2**bits for bits in range(13)]
KINDS = [(name, dtype) for name in ("fft", "ifft") for dtype in COMPLEXES]
KINDS += [("rfft", dtype) for dtype in FLOATS]


def assert_transform(got, name, x, **options):
    expected = getattr(np.fft, name)(wide(x), **options)
    assert got.shape == expected.shape
    assert relative_error(got, expected) < 3 * np.finfo(got.dtype.to_numpy()).eps


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize(("name", "dtype"), KINDS)
def test_every_length(rng, name, dtype, length):
    for rows in [1, 7, 16, 131]:
        x = random(rng, (rows, length), dtype)
        bins = length // 2 + 1 if name == "rfft" else length
        out = poisoned((rows + 2, bins), np.result_type(dtype, np.complex64))
        getattr(galileo.fft, name)(galileo.asarray(x), out=out[1:-1])
        assert_transform(out[1:-1], name, x)
        assert np.isnan(np.asarray(out)[[0, -1]]).all()


@pytest.mark.parametrize("length", [8, 1024])
def test_an_impulse_gives_the_roots_of_unity(length):
    x = galileo.zeros(length, dtype=galileo.complex128)
    x[1] = 1
    expected = np.exp(-2j * np.pi * np.arange(length) / length)
    np.testing.assert_allclose(np.asarray(galileo.fft.fft(x)), expected, atol=2e-15)


@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
@pytest.mark.parametrize(("name", "dtype"), KINDS)
def test_scaling_padding_and_cutting(rng, name, dtype, norm):
    x = random(rng, (3, 400), dtype)
    for n in [1, 2, 256, 512]:
        got = getattr(galileo.fft, name)(galileo.asarray(x), n=n, norm=norm)
        assert_transform(got, name, x, n=n, norm=norm)


@pytest.mark.parametrize(("name", "dtype"), KINDS)
def test_any_axis_of_any_view(rng, name, dtype):
    x = random(rng, (4, 128, 8), dtype)
    for axis in [0, 1, -1] * 3:
        view = scattered(rng, x)[0]
        result = getattr(galileo.fft, name)(view, axis=axis)
        assert_transform(result, name, x, axis=axis)
        out = scattered(rng, np.zeros_like(np.asarray(result)))[0]
        assert_same(getattr(galileo.fft, name)(view, axis=axis, out=out), np.asarray(result))
        assert_same(view, x)


@pytest.mark.parametrize("length", [4, 64, 1024])
def test_overlapping_rows_at_odd_offsets(rng, length):
    x = random(rng, 5000, np.float32)
    frames = galileo.sliding_window(galileo.asarray(x)[1:], length, step=161)
    assert_transform(galileo.fft.rfft(frames), "rfft", np.asarray(frames))


@pytest.mark.parametrize("length", [4, 32, 4096])
def test_in_place_and_overlapping(rng, length):
    x = random(rng, (40, length), np.complex64)
    device = galileo.asarray(x)
    assert_transform(galileo.fft.fft(device, out=device), "fft", x)
    device = galileo.asarray(x)
    assert_transform(galileo.fft.ifft(device[:-1], out=device[1:]), "ifft", x[:-1])


def test_real_and_integer_inputs_are_promoted(rng):
    for dtype, result in [(np.float32, galileo.complex64), (np.int32, galileo.complex128)]:
        x = random(rng, (2, 64), dtype)
        for name in ["fft", "rfft"]:
            got = getattr(galileo.fft, name)(galileo.asarray(x))
            assert got.dtype == result
            assert_transform(got, name, x)


def test_empty_batches_and_all_padding():
    assert galileo.fft.rfft(galileo.empty((0, 16))).shape == (0, 9)
    for n in [1, 4]:
        assert_same(galileo.fft.fft(galileo.empty((2, 0)), n=n), np.zeros((2, n), np.complex128))
