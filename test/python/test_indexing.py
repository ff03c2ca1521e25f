"""Indexing by arrays of integers, and assignment."""

import numpy as np
import pytest

import galileo
from support import assert_same, random, scattered

ROWS, COLUMN = np.array([2, 0, -2]), np.array([[1], [-1]], np.int8)
KEYS = [
    (ROWS,),
    ([3, 0],),
    ([],),
    (np.array(1),),
    (..., ROWS),
    (slice(None, None, -1), COLUMN),
    (ROWS, COLUMN),
    (ROWS, 1),
    (-1, ROWS),
    (0, 3, np.array(2)),
    (slice(1, 3), ROWS, COLUMN),
    (ROWS, slice(None), COLUMN),
    (1, slice(None), ROWS),
    (None, ROWS, None, np.uint8([0, 2, 4])),
    (ROWS, ..., 0, 1),
    (slice(None), ROWS, ..., ROWS),
    (COLUMN, ROWS, ROWS),
]


def on_device(key):
    return tuple(galileo.asarray(each) if isinstance(each, np.ndarray) else each for each in key)


@pytest.mark.parametrize("dtype", ["?", "f2", "i4", "f8", "c16"])
@pytest.mark.parametrize("key", KEYS, ids=str)
def test_reading_and_writing(rng, dtype, key):
    x, base, twin, whole = scattered(rng, random(rng, (5, 6, 7), dtype))
    assert_same(x[key], twin[key])
    assert_same(x[on_device(key)], twin[key])
    values = random(rng, twin[key].shape, dtype)
    for value in (values, values[..., :1] if values.ndim else values, True):
        twin[key] = value
        x[on_device(key)] = value if value is True else galileo.asarray(value)
        assert_same(base, whole)


def test_a_large_permutation_in_place(rng):
    order, x = rng.permutation(300_000), galileo.arange(300_000)
    x[order] = x
    assert_same(x, np.argsort(order))


def test_indices_out_of_range():
    x = galileo.reshape(galileo.arange(1, 7), (2, 3))
    with pytest.raises(IndexError, match="size 3"):
        x[[0], [3]]
    rows, columns = galileo.asarray([0, 0, 1, 2]), galileo.asarray([1, 3, -4, 0])
    assert_same(x[rows, columns], np.array([2, 0, 0, 0]))
    x[rows, columns] = 9
    assert_same(x, np.array([[1, 9, 3], [4, 5, 6]]))


def test_assignment_through_masks_and_from_the_host():
    a = np.arange(12.0).reshape(3, 4)
    x = galileo.asarray(a)
    for y, xp in ((a, np), (x, galileo)):
        y[y > 9] = 0
        y[y == 1] = xp.max(y)
        y[np.array([False, True, False])] = xp.asarray([1, 2, 3, 4])
        y[2, :2] = [7, 8]
        y[0, 0] = np.float32(2.5)
        y[:, 3] = xp.ones((1, 1, 3))
        y[[0, 2]] += 1
    assert_same(x, a)


@pytest.mark.parametrize(
    ("key", "error", "words"),
    [
        (0.5, IndexError, "not 0.5"),
        (np.array([0.5]), IndexError, "holds integers"),
        (([0, 1], [0, 1, 1]), IndexError, "do not broadcast"),
        (([0], [0], [0]), IndexError, "too many"),
        (2**70, IndexError, "out of range"),
        (np.array([True, False, True]), IndexError, "mask"),
    ],
)
def test_refusals(key, error, words):
    with pytest.raises(error, match=words):
        galileo.ones((2, 2))[key]
