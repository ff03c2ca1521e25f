"""Cosine and sine transforms against SciPy's in extended precision."""

import itertools

import numpy as np
import pytest
import scipy.fft

import galileo
from support import (
    FLOATS,
    assert_close,
    assert_same,
    poisoned,
    random,
    relative_error,
    scattered,
    wide,
)

LIMITS = {np.float32: 1e-6, np.float64: 2e-15}
# Short ones of each remainder by 4, longer ones in one launch, and then those that are composed.
LENGTHS = [
    *range(1, 13),
    16,
    27,
    31,
    33,
    64,
    126,
    315,
    1023,
    1025,
    2048,
    8192,
    34,
    149,
    20_000,
    59_049,
]
each_transform = pytest.mark.parametrize(
    ("name", "kind"), list(itertools.product(["dct", "dst"], [1, 2, 3, 4]))
)


def check(name, x, given, *arguments, **options):
    got = getattr(galileo.fft, name)(given, *arguments, **options)
    expected = getattr(scipy.fft, name)(wide(x), *arguments, **options)
    assert (got.shape, np.asarray(got).dtype) == (expected.shape, x.dtype)
    assert relative_error(got, expected) <= LIMITS[x.real.dtype.type], (name, x.shape, options)


@each_transform
@pytest.mark.parametrize("dtype", FLOATS)
def test_lengths_of_every_path_in_every_scaling(rng, name, kind, dtype):
    forms = itertools.product(["", "i"], [None, "ortho", "forward"])
    for n, (prefix, norm) in itertools.product(LENGTHS[(name, kind) == ("dct", 1) :], forms):
        x = random(rng, (19 if n < 2000 else 2, n), dtype)
        check(prefix + name, x, galileo.asarray(x), kind, norm=norm)


@each_transform
def test_any_axes_strides_and_lengths(rng, name, kind):
    for shape, dtype in [((12, 35, 9), np.float32), ((34, 6, 21), np.complex128)]:
        x = random(rng, shape, dtype)
        for given in (galileo.asarray(x), scattered(rng, x)[0]):
            check(name + "n", x, given, kind, norm="ortho")
            check("i" + name + "n", x, given, kind, s=(7, 40), axes=(2, 0))
            check(name, x, given, kind, n=20, axis=1)
    x = random(rng, (2, 3, 2, 2, 3, 2, 8), np.float32)
    check(name, x, scattered(rng, x)[0], kind)


@each_transform
@pytest.mark.parametrize("n", [30, 38])
def test_an_output_may_overlap_the_input(rng, name, kind, n):
    x = random(rng, (41, n), np.float64)
    expected = getattr(scipy.fft, name + "n")(x[:40], kind)
    for place in (np.s_[:40], np.s_[1:], np.s_[39::-1]):
        whole = galileo.asarray(x)
        getattr(galileo.fft, name + "n")(whole[:40], kind, out=whole[place])
        assert_close(whole[place], expected, slack=50)


def test_a_batch_of_smooth_rows_takes_one_launch():
    with galileo.Context() as context:
        x = galileo.ones((64, 600), dtype=galileo.float32)
        before = context.launch_stats().launches
        galileo.fft.dct(x)
        assert context.launch_stats().launches == before + 1


def test_types_and_a_nan_that_stays_in_its_row():
    assert_close(galileo.fft.dct(galileo.asarray([1, 2, 3])), scipy.fft.dct([1, 2, 3]))
    halves = galileo.fft.dct(
        galileo.full((4096,), 2**-5, dtype=galileo.float16), out=poisoned(4096, galileo.float16)
    )
    assert_same(halves[:2], np.float16([256, 0]))
    rows = np.ones((20, 8))
    rows[7, 3] = np.nan
    assert np.array_equal(
        np.isnan(galileo.fft.dst(galileo.asarray(rows))).all(1), np.arange(20) == 7
    )
    assert galileo.fft.dctn(galileo.ones((0, 4)), axes=[1]).shape == (0, 4)


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        (4, {"type": 5}, "type of a dct is 5"),
        (1, {"type": 1}, "at least two points"),
        (0, {}, "at least one point"),
        (4, {"n": -1}, "cannot be negative"),
        (4, {"norm": "unit"}, "norm is 'unit'"),
    ],
)
def test_bad_arguments_are_named(shape, options, words):
    with pytest.raises(ValueError, match=words):
        galileo.fft.dct(galileo.ones(shape), **options)
