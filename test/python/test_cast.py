"""Casts and fills."""

import itertools

import numpy as np
import pytest

import galileo
from support import COMPUTED, FLOATS, STORED, assert_same, random, scattered


@pytest.mark.parametrize(("source", "target"), list(itertools.product(COMPUTED, repeat=2)))
def test_every_pair(rng, source, target):
    x = random(rng, (7, 41), source) * 1001
    for device in (galileo.asarray(x), scattered(rng, x)[0]):
        if np.iscomplexobj(x) and np.dtype(target).kind != "c":
            with pytest.raises(TypeError, match="imaginary part"):
                galileo.astype(device, target)
        else:
            assert_same(galileo.astype(device, target), x.astype(target))


@pytest.mark.parametrize("dtype", FLOATS)
def test_floats_truncate_and_saturate(dtype):
    x = np.array([1.9, -1.9, 2147483520, 2**31, -(2**31), 1e30, -1e30, np.inf, np.nan], dtype)
    low, high = -(2**31), 2**31 - 1
    expected = np.array([1, -1, 2147483520, high, low, high, low, high, 0], np.int32)
    assert_same(galileo.astype(galileo.asarray(x), galileo.int32), expected)


def test_large_integers_round_to_nearest():
    x = np.array([2**24 + 1, 2**24 + 3, 2**31 - 1, -(2**31)], np.int32)
    assert_same(galileo.astype(galileo.asarray(x), galileo.float32), x.astype(np.float32))


@pytest.mark.parametrize("dtype", STORED)
def test_fills_of_every_type(dtype):
    x, expected = galileo.ones((5, 19), dtype=dtype), np.ones((5, 19), dtype)
    x[1::2, 3:] = expected[1::2, 3:] = False
    assert_same(x, expected)


def test_python_values_get_the_default_types():
    assert_same(galileo.asarray([[1.5, 2]]), np.array([[1.5, 2]]))
    assert_same(galileo.full(2, 1j), np.full(2, 1j))
    assert_same(galileo.asarray(np.arange(6, dtype=">i4")[::-2]), np.array([5, 3, 1], np.int32))
