"""Indexing by masks, and the other ops whose result's shape depends on the data."""

import numpy as np
import pytest

import galileo
from support import STORED, assert_same, random, scattered

A = galileo.asarray


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
@pytest.mark.parametrize("size", [0, 1, 7, 63, 64, 65, 4096, 4097, 300_007])
def test_nonzero_and_a_mask_at_each_density(rng, size, share):
    mask = rng.random(size) < share
    assert_same(galileo.flatnonzero(A(mask)), np.flatnonzero(mask))
    for dtype in STORED if size == 4097 else ["u1", "f4", "i8"]:
        values = random(rng, size, dtype)
        assert_same(A(values)[A(mask)], values[mask])
        assert_same(A(values)[1:][A(mask)[1:]], values[1:][mask[1:]])


def test_what_counts_as_not_zero():
    assert_same(galileo.flatnonzero(A([0.0, -0.0, np.nan, 1e-320])), np.array([2, 3]))
    assert_same(galileo.flatnonzero(A([0, 1j, 0j])), np.array([1]))
    any_bytes = np.arange(512).astype("u1")
    assert_same(galileo.flatnonzero(A(any_bytes).view("?")), np.flatnonzero(any_bytes))


def _drawn_key(rng, shape):
    """One or two masks among integers, slices, new axes, an ellipsis and arrays of indices."""
    key, axis = [], 0
    while axis < len(shape):
        kind, width = rng.integers(8), 1
        if kind < 2:
            width = int(rng.integers(len(shape) - axis + 1))
            key.append(rng.random(shape[axis : axis + width]) < rng.choice([0, 0.5, 1]))
        elif kind == 2:
            key, width = [*key, None], 0
        elif kind == 3 and not any(each is ... for each in key):
            key, width = [*key, ...], int(rng.integers(len(shape) - axis + 1))
        else:
            key.append([0, [-1], slice(None), slice(None, None, -2)][kind % 4])
        axis += width
    return tuple(key)


def test_masks_among_other_indices(rng):
    answered = 0
    for _ in range(600):
        values = random(rng, tuple(map(int, rng.choice([1, 2, 3], rng.integers(1, 5)))), "i4")
        (x, base, twin, whole), key = scattered(rng, values), _drawn_key(rng, values.shape)
        own = tuple(A(k) if isinstance(k, np.ndarray) and rng.random() < 0.7 else k for k in key)
        try:
            expected = np.array(twin[key])
        except IndexError:
            with pytest.raises(IndexError):
                x[own]
            continue
        assert_same(x[own], expected)
        shape = expected.shape[rng.integers(expected.ndim + 1) :]
        for new in (random(rng, shape, "i4"), 5):
            x[own], twin[key] = new, new
            assert_same(base, whole)
        x[own] *= 2
        twin[key] *= 2
        assert_same(base, whole)
        answered += 1
    assert answered > 400


def test_a_mask_that_is_a_view_of_the_target():
    x = A([True, False, True, True])
    x[x] = A([False, True, False])
    assert x.tolist() == [False, False, True, False]


def test_masks_that_do_not_fit():
    x = galileo.zeros((2, 3))
    with pytest.raises(IndexError, match=r"mask of shape \(2,\) does not fit \(2, 3\) at axis 1"):
        x[:, A([True, True])]
    with pytest.raises(IndexError, match="too many indices"):
        x[0, x > 0]
    with pytest.raises(ValueError, match="broadcast"):
        x[x == 0] = A([1.0, 2.0])
    assert_same(x, np.zeros((2, 3)))


def test_indices_of_several_dimensions(rng):
    values = rng.random((30, 1, 50, 7)) < 0.3
    x = scattered(rng, values)[0]
    assert_same(galileo.argwhere(x), np.argwhere(values))
    assert_same(galileo.stack(galileo.where(x)), np.stack(np.where(values)))


def test_repeat_by_an_array(rng):
    values = random(rng, (40, 300), "f4")
    for axis, size in [(0, 40), (1, 300), (None, 12_000)]:
        counts = rng.integers(0, 4, size)
        assert_same(galileo.repeat(A(values), A(counts), axis), np.repeat(values, counts, axis))
    with pytest.raises(ValueError, match="negative count -1"):
        galileo.repeat(A([1, 2]), A([3, -1]))
    with pytest.raises(OverflowError, match="63 bits"):
        galileo.repeat(A([1, 2]), A([2**62, 2**62]))
    with pytest.raises(MemoryError):
        galileo.repeat(A([1, 2]), A([2**50, 1]))
