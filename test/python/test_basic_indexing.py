"""Indexing by integers, slices, None and `...`, which crosses into the library once."""

import gc
import sys

import numpy as np
import pytest

import galileo
from support import assert_same, random, scattered


def draw_key(rng, integer):
    def bound():
        return rng.choice([None, None, integer(rng.integers(-8, 9)), 2**70, -(2**70)])

    def entry():
        step = rng.choice([None, None, 1, -1, 2, -3, 2**63, -(2**63)])
        choices = [integer(rng.integers(-5, 5)), slice(bound(), bound(), step), None, ...]
        return choices[rng.choice(4, p=[0.3, 0.45, 0.15, 0.1])]

    key = tuple(entry() for _ in range(rng.integers(6)))
    return key[0] if len(key) == 1 and rng.integers(2) else key


# The library reads keys of Python's own ints itself, and the package reads the others.
@pytest.mark.parametrize("integer", [int, np.int16])
@pytest.mark.parametrize("shape", [(), (5,), (4, 5, 3), (3, 0, 4), (2, 3, 4, 5)], ids=str)
def test_drawn_keys_read_and_write_as_numpys(rng, shape, integer):
    x, base, twin, whole = scattered(rng, random(rng, shape, "f4"))
    twin, accepted = np.asarray(twin), 0
    for _ in range(300):
        key = draw_key(rng, integer)
        try:
            expected = np.asarray(twin[key])
        except IndexError:
            with pytest.raises(IndexError):
                x[key]
            with pytest.raises(IndexError):
                x[key] = 1
            continue
        accepted += 1
        assert_same(x[key], expected)
        values = random(rng, expected.shape[rng.integers(expected.ndim + 1) :], "f4")
        for value in (galileo.asarray(values), float(rng.integers(9)), -0.0, True):
            twin[key], x[key] = values if isinstance(value, galileo.Array) else value, value
            assert_same(x, twin)
    assert accepted > 30
    if shape:
        assert_same(base, whole)


@pytest.mark.parametrize(
    ("key", "error", "cause"),
    [
        ((0, 3), IndexError, "index 3 is out of range for axis 1 of size 3"),
        (2**80, IndexError, "out of range"),
        ((0, 0, 0), IndexError, "too many"),
        ((0,) * 100_000, IndexError, "too many"),
        ((..., 0, ...), IndexError, "one ellipsis"),
        ((None,) * 15, ValueError, "at most 16"),
        (1.0, IndexError, "an index is"),
        ("a", IndexError, "an index is"),
        (slice(None, None, 0), ValueError, "step"),
        (slice(1.0), TypeError, "integer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_keys(key, error, cause):
    x = galileo.zeros((2, 3))
    with pytest.raises(error, match=cause):
        x[key]
    with pytest.raises(error, match=cause):
        x[key] = 1
    assert not galileo.any(x)


def test_a_slices_bounds_may_be_arrays():
    x = galileo.arange(6)
    assert x[x[1] : x[5] : x[2]].tolist() == [1, 3]


def test_values_that_need_more_than_a_cast():
    x = galileo.zeros((2, 3), dtype="f4")
    x[0] = galileo.ones((1, 1, 3))
    with pytest.warns(np.exceptions.ComplexWarning):
        x[1, 0] = galileo.asarray(2 + 1j)
    x[1, 1] = 2**70
    assert x.tolist() == [[1, 1, 1], [2, 2**70, 0]]


def test_keys_and_their_types_keep_their_references():
    x, key = galileo.zeros((4, 4)), (1, slice(1, 10**6))
    gc.collect()
    watched = key, key[1], key[1].stop, slice
    before = [sys.getrefcount(each) for each in watched]
    for _ in range(1000):
        x[key] += x[key]
    assert [sys.getrefcount(each) for each in watched] == before


@pytest.mark.parametrize(
    "statement", ["x[1:, 2]", "x[1, None, ...] = 2.0", "x[0] = y", "x + x", "x * 2.0", "x.sum()"]
)
def test_a_repeated_call_allocates_no_device_memory(statement):
    with galileo.Context() as context:
        names = {"x": galileo.ones((8, 8)), "y": galileo.ones(8)}
        exec(statement, names)
        before = context.memory_stats()
        for _ in range(20):
            exec(statement, names)
        after = context.memory_stats()
    assert after.driver_allocations == before.driver_allocations
    assert after.used_bytes == before.used_bytes
