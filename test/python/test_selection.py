"""where, clip, masked fill, take and take_along_axis."""

import numpy as np
import pytest

import galileo
from support import STORED, assert_same, random, random_shape, scattered


@pytest.mark.parametrize("dtype", STORED)
def test_where_and_masked_fill_on_any_layout(rng, dtype):
    for _ in range(10):
        shape = random_shape(rng)
        mask, a, b = (
            random(rng, shape, bool),
            random(rng, shape, dtype),
            random(rng, shape[1:], dtype),
        )
        on_device = [scattered(rng, x)[0] for x in (mask, a, b)]
        assert_same(galileo.where(*on_device), np.where(mask, a, b))

        view, base, twin, whole = scattered(rng, a)
        view[on_device[0]] = twin[mask] = True
        assert_same(base, whole)


def test_where_promotes_and_takes_scalars(rng):
    mask, a, b = random(rng, 2000, np.float32).round(), random(rng, 2000, np.int16), np.float16(3)
    condition, x = galileo.asarray(mask), galileo.asarray(a)
    assert_same(galileo.where(condition, x, b), np.where(mask, a, b))
    assert_same(galileo.where(condition, 7, x), np.where(mask, 7, a))
    assert_same(galileo.where(condition, 1, 0.5), np.where(mask, 1, 0.5))


def test_a_mask_selects_leading_dimensions():
    x = galileo.ones((2, 2))
    x[galileo.asarray([True, False])] = 5
    assert_same(x, np.array([[5.0, 5], [1, 1]]))


@pytest.mark.parametrize("dtype", STORED[:-2])
def test_clip(rng, dtype):
    a, low, high = random(rng, (7, 33), dtype), random(rng, 33, dtype), random(rng, (7, 1), dtype)
    if a.dtype.kind == "f":
        a[0, 0] = low[1] = high[2] = np.nan
    x = galileo.asarray(a)
    for bounds in [(low, high), (low, None), (None, high), (False, True)]:
        on_device = [galileo.asarray(b) if isinstance(b, np.ndarray) else b for b in bounds]
        assert_same(galileo.clip(x, *on_device), np.clip(a, *bounds))
    assert_same(galileo.clip(x), a)


def test_clip_keeps_the_type_of_x_within_its_kind():
    x = galileo.asarray([0, 1, 5], dtype=galileo.uint8)
    assert_same(galileo.clip(x, galileo.asarray([-1]), galileo.asarray([300])), np.asarray(x))
    assert_same(galileo.clip(x, 0.5, 2), np.array([0.5, 1, 2]))


@pytest.mark.parametrize("dtype", STORED)
def test_take_on_any_layout(rng, dtype):
    for _ in range(10):
        a = random(rng, random_shape(rng, least=1), dtype)
        axis, x = int(rng.integers(-a.ndim, a.ndim)), scattered(rng, a)[0]
        size = a.shape[axis]
        picks = np.asarray(rng.integers(-size, size, random_shape(rng, (0, 1, 3, 4))[:2]), np.int32)
        got = galileo.take(x, scattered(rng, picks)[0], axis=axis)
        assert_same(got, np.asarray(np.take(a, picks, axis)))

        shape = [int(rng.choice([1, n])) for n in a.shape]
        shape[axis] = 6
        lines = rng.integers(-size, size, shape)
        got = galileo.take_along_axis(x, scattered(rng, lines)[0], axis=axis)
        assert_same(got, np.take_along_axis(a, lines, axis))


def test_a_large_take_and_one_in_place(rng):
    a, order = random(rng, (701, 333), np.float32), rng.permutation(701)
    x = galileo.asarray(a)
    galileo.take(x, galileo.asarray(order), axis=0, out=x)
    assert_same(x, a[order])


def test_an_index_out_of_range_gives_zero():
    x = galileo.arange(1, 10)[3:6]
    indices = galileo.asarray([2, 3, -3, -4, 2**63 - 1, -(2**63)])
    assert_same(galileo.take(x, indices), np.array([6, 0, 4, 0, 0, 0]))
    huge = galileo.asarray([2**64 - 1, 1], dtype=galileo.uint64)
    assert_same(galileo.take_along_axis(x, huge), np.array([0, 5]))
