"""FFTs against NumPy's in extended precision."""

import math

import numpy as np
import pytest

import galileo
from fft_sweep import KINDS, LIMITS, input_of, worst
from support import FLOATS, assert_same, poisoned, random, relative_error, scattered, wide

# A length for each path: a single butterfly, a kernel of its own, a schedule (even and odd),
# Bluestein's algorithm in one launch and in several, and passes over memory (even and odd).
PATHS = [1, 2, 13, 512, 1000, 910, 1155, 17, 34, 149, 8209, 16418, 40009, 65536, 60060, 45045]
SEVERAL = ["fftn", "ifftn", "rfftn", "irfftn"]


def assert_transform(got, name, x, **options):
    expected = getattr(np.fft, name)(wide(x), **options)
    assert got.shape == expected.shape
    assert np.iscomplexobj(np.asarray(got)) == np.iscomplexobj(expected)
    assert relative_error(got, expected) <= LIMITS[np.asarray(got).real.dtype.type]


def assert_sweep(lengths, **options):
    for part, (error, *where) in worst(lengths, **options).items():
        assert error <= LIMITS[part], where


@pytest.mark.parametrize("first", range(1, 1025, 128))
def test_every_length_up_to_1024(first):
    assert_sweep(range(first, first + 128))


def test_lengths_that_have_kernels_of_their_own():
    common = [1080, 1200, 1280, 1440, 1536, 1920, 2000, 2160, 3000, 3072, 3840, 4000, 6000, 10000]
    assert_sweep([*common, *(2**bits for bits in range(16))], kinds=KINDS, rows=[19])


def test_lengths_with_one_large_factor():
    assert_sweep([8685, 17 * 512, 2 * 4099, 289 * 35, 4141, 23 * 8192], kinds=KINDS, rows=[3])


@pytest.mark.parametrize("rows", [1, 19, 300])
def test_primes_alone_and_in_batches_that_fill_the_lanes(rows):
    assert_sweep([17, 127, 262, 1009, 1531, 2039, 3062], kinds=KINDS, rows=[rows])


def test_drawn_longer_lengths(rng):
    drawn = [int(2 ** rng.uniform(10, 17)) for _ in range(12)]
    smooth = [math.prod(rng.choice([2, 3, 5, 7, 11, 13], 6).tolist()) for _ in range(12)]
    assert_sweep([*drawn, *(length for length in smooth if length < 300_000)])


@pytest.mark.parametrize("length", [2**20, 2**21, 3**13, 1_000_003, 5 * 2**20])
def test_one_long_transform(length):
    assert_sweep([length], kinds=["fft", "rfft", "irfft"], rows=[1])


@pytest.mark.parametrize("length", [2**27, 3**15])
def test_tones_in_the_longest_transforms(length):
    """An impulse and a constant have spectra that are known without a reference transform."""
    x = galileo.ones(length, dtype=galileo.float32)
    x[12345] += length
    got = np.asarray(galileo.fft.rfft(x, norm="forward")[::997])
    bins = np.arange(0, length // 2 + 1, 997)
    expected = np.exp(-2j * np.pi * (12345 * bins % length) / length) + (bins == 0)
    assert relative_error(got, expected) <= 1e-6


@pytest.mark.parametrize("length", PATHS[1:])
def test_an_impulse_gives_the_roots_of_unity(length):
    x = galileo.zeros(length, dtype=galileo.complex128)
    x[1] = 1
    expected = np.exp(-2j * np.pi * np.arange(length) / length)
    np.testing.assert_allclose(np.asarray(galileo.fft.fft(x)), expected, rtol=0, atol=5e-15)


@pytest.mark.parametrize("length", [4, *PATHS])
@pytest.mark.parametrize("name", ["irfft", "hfft"])
def test_bins_that_must_be_real_are_taken_as_real(name, length):
    x = np.zeros((5, length // 2 + 1), np.complex64)
    x[:, -1] = 7j if length % 2 == 0 else 0
    x[:, 0] = complex(length, np.nan)
    given = galileo.asarray(x)
    got = getattr(galileo.fft, name)(given, n=length, norm="ortho")
    np.testing.assert_allclose(np.asarray(got), np.full((5, length), length**0.5), rtol=3e-6)
    assert_same(given, x)


@pytest.mark.parametrize("length", PATHS)
@pytest.mark.parametrize("name", KINDS)
def test_scaling_padding_and_cutting(rng, name, length):
    for norm, given in zip(["backward", "ortho", "forward"], [0.3, 1.7, 0.9], strict=True):
        x = input_of(rng, name, (5, int(length * given) | 1), np.float32)
        got = getattr(galileo.fft, name)(galileo.asarray(x), n=length, norm=norm)
        assert_transform(got, name, x, n=length, norm=norm)


@pytest.mark.parametrize("length", PATHS)
@pytest.mark.parametrize("name", KINDS[:4])
def test_any_axis_of_any_view(rng, name, length):
    for axis, part in [(0, np.float32), (1, np.float64), (-1, np.float32)]:
        shape = [2, 2, 2] if length > 2000 else [9, 3, 16]
        shape[axis] = length
        x = input_of(rng, name, shape, part, axis)
        transform, view = getattr(galileo.fft, name), scattered(rng, x)[0]
        result = transform(galileo.asarray(x), n=length, axis=axis)
        assert_transform(result, name, x, n=length, axis=axis)

        out, base, twin, whole = scattered(rng, np.zeros_like(np.asarray(result)))
        assert_transform(
            transform(view, n=length, axis=axis, out=out), name, x, n=length, axis=axis
        )
        twin[...] = np.asarray(out)
        assert_same(base, whole)
        assert_same(view, x)


@pytest.mark.parametrize("length", [2**bits for bits in range(1, 14)])
@pytest.mark.parametrize("part", FLOATS)
def test_columns(rng, part, length):
    x = input_of(rng, "fft", (length, 67), part)
    assert_transform(galileo.fft.ifft(galileo.asarray(x), axis=0), "ifft", x, axis=0)


@pytest.mark.parametrize("part", FLOATS)
@pytest.mark.parametrize("name", SEVERAL)
def test_drawn_ranks_axes_and_lengths(rng, name, part):
    for _ in range(25):
        shape = tuple(map(int, rng.choice([2, 3, 4, 7, 16, 19, 30], rng.integers(1, 5))))
        axes = tuple(map(int, rng.permutation(len(shape))[: rng.integers(1, len(shape) + 1)]))
        s = [None, tuple(map(int, rng.choice([-1, 1, 6, 9, 23, 32], len(axes))))][rng.integers(2)]
        x = input_of(rng, name, shape, part, axes[-1])
        view = scattered(rng, x)[0]
        options = {"s": s, "axes": axes, "norm": str(rng.choice(["backward", "ortho", "forward"]))}
        assert_transform(getattr(galileo.fft, name)(view, **options), name, x, **options)
        assert_same(view, x)


@pytest.mark.parametrize("shape", [(1080, 720), (3, 64, 128, 32), (20_000, 6), (2, 1031, 130)])
@pytest.mark.parametrize("name", [*SEVERAL, "fft2", "ifft2", "rfft2", "irfft2"])
def test_images_and_volumes(rng, name, shape):
    x = input_of(rng, name, shape, np.float32)
    assert_transform(getattr(galileo.fft, name)(galileo.asarray(x)), name, x)


def test_more_dimensions_than_a_launch_takes(rng):
    x = random(rng, (2,) * 8 + (17,), np.complex64)
    assert_transform(galileo.fft.fft(scattered(rng, x)[0]), "fft", x)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((3, 301, 1009), 2), ((2, 19, 40009), 2), ((1009, 803), 0), ((8209, 99), 0), ((5, 2**18), 1)],
)
def test_batches_that_go_in_pieces(rng, shape, axis):
    x = random(rng, shape, np.complex64)
    view = galileo.asarray(x)[..., 1:, :] if axis == 2 else galileo.asarray(x)
    expected = np.asarray(view)
    assert_transform(galileo.fft.fft(view, axis=axis, out=view), "fft", expected, axis=axis)


@pytest.mark.parametrize("length", [4, 64, 400, 1024])
def test_overlapping_rows_at_odd_offsets(rng, length):
    x = random(rng, 5000, np.float32)
    frames = galileo.sliding_window(galileo.asarray(x)[1:], length, step=161)
    assert_transform(galileo.fft.rfft(frames), "rfft", np.asarray(frames))


@pytest.mark.parametrize("length", PATHS)
def test_in_place_and_overlapping(rng, length):
    x = random(rng, (10, length), np.complex64)
    device = galileo.asarray(x)
    assert_transform(galileo.fft.fft2(device, out=device), "fft2", x)
    device = galileo.asarray(x)
    assert_transform(galileo.fft.ifft(device[:-1], out=device[1:]), "ifft", x[:-1])

    bins = galileo.asarray(x[:, : length // 2 + 1])
    samples = bins.view(galileo.float32)[:, :length]
    expected = np.asarray(samples)
    assert_transform(galileo.fft.rfft(samples, out=bins), "rfft", expected)


@pytest.mark.parametrize("length", PATHS)
@pytest.mark.parametrize("name", KINDS[:4])
def test_a_row_is_untouched_by_its_neighbours(rng, name, length):
    x = input_of(rng, name, (5, length), np.float32)
    x[1], x[3] = np.nan, x[3] * 1e30
    got = getattr(galileo.fft, name)(galileo.asarray(x), n=length)
    assert_transform(got[::2], name, x[::2], n=length)


@pytest.mark.parametrize("length", PATHS)
@pytest.mark.parametrize("name", SEVERAL)
def test_half_precision_is_rounded_once(rng, name, length):
    given = galileo.asarray(input_of(rng, name, (3, length), np.float32))
    x = galileo.astype(given, galileo.float16 if name == "rfftn" else galileo.complex32)
    got = getattr(galileo.fft, name)(x, s=(3, length), norm="ortho")
    assert got.dtype == (galileo.float16 if name == "irfftn" else galileo.complex32)
    expected = getattr(np.fft, name)(wide(x), s=(3, length), axes=(0, 1), norm="ortho")
    for part in [np.real, np.imag]:
        np.testing.assert_allclose(part(wide(got)), part(expected), rtol=2**-11, atol=5e-6)


@pytest.mark.parametrize("length", [2**20, 2**22])
def test_a_long_power_of_two_in_half_precision(rng, length):
    """A GPU's kernels for one length do not read halves, so its passes must be shorter."""
    x = galileo.astype(galileo.asarray(random(rng, length, np.complex64)), galileo.complex32)
    expected = np.fft.fft(np.asarray(x).astype(np.complex128), norm="ortho")
    assert relative_error(galileo.fft.fft(x, norm="ortho"), expected) < 2**-11


@pytest.mark.parametrize("name", KINDS)
def test_real_and_integer_inputs_are_promoted(rng, name):
    values = galileo.asarray(random(rng, (2, 60), np.int8))
    for dtype, part in [("float32", "f4"), ("bfloat16", "f4"), ("int8", "f8"), ("bool", "f8")]:
        x = galileo.astype(values, getattr(galileo, dtype))
        got = getattr(galileo.fft, name)(x)
        assert np.asarray(got).real.dtype == part
        assert_transform(got, name, np.asarray(x))


def test_an_output_of_a_wider_type(rng):
    x, out = random(rng, (3, 17), np.complex64), poisoned((3, 32), np.float64)
    galileo.fft.irfft(galileo.asarray(x), out=out)
    assert relative_error(out, np.fft.irfft(wide(x))) < 1e-6


def test_empty_batches_all_padding_and_no_axes():
    assert galileo.fft.rfft(galileo.empty((0, 16))).shape == (0, 9)
    for n in [1, 4]:
        assert_same(galileo.fft.fft(galileo.empty((2, 0)), n=n), np.zeros((2, n), np.complex128))
    assert_same(galileo.fft.fftn(galileo.ones(3), axes=()), np.ones(3, np.complex128))


@pytest.mark.parametrize(
    ("name", "options", "kind", "words"),
    [
        ("fft", {"axis": 2}, ValueError, "axis 2 is out of range"),
        ("fft", {"n": 0}, ValueError, "length along axis -1 is 0"),
        ("fft", {"n": -1}, ValueError, "length of an fft is -1"),
        ("fft", {"n": -4}, ValueError, "length of an fft is -4"),
        ("fft", {"n": 2**29 + 1}, NotImplementedError, "536870913.*limit"),
        ("fft", {"norm": "unit"}, ValueError, "norm is 'unit'"),
        ("irfft", {"axis": 0}, ValueError, "length along axis 0 is 0"),
        ("rfft", {}, TypeError, "real fft is not defined for complex64"),
        ("fftn", {"axes": (1, -1)}, ValueError, r"axes \(1, -1\) name one twice"),
        ("fftn", {"axes": (0,), "s": (4, 4)}, ValueError, "1 axes has 2 lengths"),
        ("fftn", {"s": (4, 4, 4)}, ValueError, "axis -3 is out of range"),
        ("irfftn", {"axes": ()}, ValueError, "at least one axis"),
    ],
)
def test_bad_arguments_are_named(name, options, kind, words):
    with pytest.raises(kind, match=words):
        getattr(galileo.fft, name)(galileo.ones((1, 8), dtype=galileo.complex64), **options)
