"""Making arrays on the device, and putting them together from pieces."""

import numpy as np
import pytest

import galileo
from support import (
    COMPLEXES,
    FLOATS,
    STORED,
    assert_close,
    assert_same,
    random,
    random_shape,
    scattered,
)


@pytest.mark.parametrize("dtype", STORED[1:-2])
def test_arange_of_integers_in_every_type(dtype):
    for numbers in [(100,), (3, 90, 7), (90, 3, -4), (5, 5), (5, 2)]:
        assert_same(galileo.arange(*numbers, dtype=dtype), np.arange(*numbers).astype(dtype))


def test_arange_is_exact_for_large_integers_and_long_ranges():
    assert_same(galileo.arange(2**62, 2**62 + 5), np.arange(2**62, 2**62 + 5))
    top = galileo.arange(2**64 - 1, 2**64 - 4, -1, dtype=galileo.uint64)
    assert_same(top, np.array([2**64 - 1, 2**64 - 2, 2**64 - 3], np.uint64))
    assert_same(galileo.arange(0.25, 1e6, 0.5), np.arange(0.25, 1e6, 0.5))
    assert_close(galileo.arange(1, -1, -0.3), np.arange(1, -1, -0.3))
    assert galileo.arange(1.0, 0.0).shape == (0,)


@pytest.mark.parametrize("dtype", [np.float16, *FLOATS, *COMPLEXES])
def test_linspace(dtype):
    stop = 7 - 3j if np.dtype(dtype).kind == "c" else 7
    for num in [0, 1, 2, 1001]:
        for endpoint in [True, False]:
            got = galileo.linspace(-0.3, stop, num, endpoint=endpoint, dtype=dtype)
            expected = np.linspace(-0.3, stop, num, endpoint=endpoint).astype(dtype)
            (assert_close if stop.imag else assert_same)(got, expected)


@pytest.mark.parametrize("dtype", [bool, np.int16, np.complex128])
def test_eye(dtype):
    for rows, columns, k in [(3, None, 0), (3, 5, 1), (5, 3, -2), (2, 2, 9), (0, 4, 0), (2, 3, -2)]:
        assert_same(galileo.eye(rows, columns, k=k, dtype=dtype), np.eye(rows, columns, k, dtype))


def test_concat_and_stack_promote(rng):
    for _ in range(40):
        shape = random_shape(rng, least=1)
        axis, types = int(rng.integers(-len(shape), len(shape))), rng.choice(STORED, 2)
        alike = [random(rng, shape, types[i]) for i in (0, 1, 0)]
        assert_same(
            galileo.stack([scattered(rng, x)[0] for x in alike], axis=axis), np.stack(alike, axis)
        )
        pieces = [
            np.take(x, [0] * n, axis) if n else np.compress([], x, axis)
            for n, x in enumerate(alike)
        ]
        for along in [axis, None]:
            got = galileo.concat([scattered(rng, x)[0] for x in pieces], axis=along)
            assert_same(got, np.concat(pieces, axis=along))


def test_roll_and_flip(rng):
    for _ in range(40):
        a = random(rng, random_shape(rng, (0, 1, 2, 5, 17), least=1), np.int16)
        x, shift = scattered(rng, a)[0], int(rng.integers(-40, 40))
        axes = tuple(map(int, rng.integers(-a.ndim, a.ndim, 3)))
        for shifts, along in [
            (shift, None),
            (shift, axes),
            ((1, shift, -2), axes),
            (shift, axes[0]),
        ]:
            out, base, twin, whole = scattered(rng, a)
            galileo.roll(x, shifts, axis=along, out=out)
            twin[...] = np.roll(a, shifts, along)
            assert_same(base, whole)
        for along in [None, axes[0], ()]:
            assert_same(galileo.flip(x, axis=along), np.flip(a, along))


def test_pieces_may_overlap_the_output():
    a = np.arange(1000)
    x = galileo.asarray(a)
    galileo.concat([x[300:], x[:300]], out=x)
    assert_same(x, np.roll(a, -300))
    assert_same(galileo.roll(x, 300, out=x), a)


@pytest.mark.parametrize("mode", ["constant", "reflect", "wrap"])
def test_pad_by_more_than_the_size(rng, mode):
    value = {"constant_values": 9} if mode == "constant" else {}
    for _ in range(40):
        a = random(rng, random_shape(rng, (1, 2, 3, 7), least=1)[:3], np.float32)
        x = scattered(rng, a)[0]
        for widths in [rng.integers(0, 16, (a.ndim, 2)).tolist(), 1, (0, 2)]:
            assert_same(galileo.pad(x, widths, mode, **value), np.pad(a, widths, mode, **value))


def test_pad_gives_zeros_by_default_even_around_nothing():
    assert_same(galileo.pad(galileo.ones((0, 2)), 1), np.zeros((2, 4)))


@pytest.mark.parametrize("dtype", ["?", "f2", "f4", "i8", "c16"])
@pytest.mark.parametrize("axis", [0, 1, 2])
def test_many_small_arrays_are_joined_32_at_a_time(rng, dtype, axis):
    def launches():
        return galileo.context_of().launch_stats().launches

    block = random(rng, (70, 3, 401), dtype)
    rows, shapes = galileo.asarray(block), np.tile([2, 3, 4], (70, 1))
    shapes[:, axis] = rng.integers(0, 90, 70)
    ragged = [random(rng, shape, dtype) for shape in shapes]
    pieces, before = [galileo.asarray(x) for x in ragged], launches()
    assert_same(galileo.stack(list(rows), axis=axis), np.stack(block, axis))
    assert_same(galileo.concat(pieces, axis=axis), np.concatenate(ragged, axis))
    assert_same(galileo.concat(pieces, axis=None), np.concatenate(ragged, None))
    assert launches() - before == 3 * 3
