"""Views, and ops and transfers on any layout."""

import itertools

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import galileo
from support import STORED, assert_same, poisoned, random, random_shape, scattered


@pytest.mark.parametrize("dtype", STORED)
def test_transfers_use_row_major_order_for_any_view(rng, dtype):
    for _ in range(8):
        values, new = random(rng, shape := random_shape(rng), dtype), random(rng, shape, dtype)
        view, base, twin, whole = scattered(rng, values)
        assert_same(view, values)
        host = np.ascontiguousarray(new)
        native = galileo._native
        native.check(
            native.lib.galileo_tensor_write(None, view._handle, host.ctypes.data, host.nbytes)
        )
        twin[...] = new
        assert_same(base, whole)


@pytest.mark.parametrize("dtype", STORED[1:])
def test_ops_on_random_layouts_touch_only_their_output(rng, dtype):
    for _ in range(30):
        shape = random_shape(rng)
        narrower = tuple(int(rng.choice([1, size])) for size in shape)[rng.integers(0, 2) :]
        a, b = random(rng, shape, dtype), random(rng, narrower, dtype)
        out, base, twin, whole = scattered(rng, random(rng, shape, dtype))
        galileo.subtract(scattered(rng, b)[0], scattered(rng, a)[0], out=out)
        twin[...] = b - a
        assert_same(base, whole)


@pytest.mark.parametrize("side", [701, 704])
@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32, np.complex128])
def test_work_that_is_shared_between_cores_or_groups(rng, dtype, side):
    a, b = random(rng, (2, side, side), dtype)
    x, y = galileo.asarray(a), galileo.asarray(b)
    assert_same(x + y.T, a + b.T)
    assert_same(x.T + y[0], a.T + b[0])
    assert_same(x[1:, 3:] + y[0, 3:], a[1:, 3:] + b[0, 3:])
    assert_same(x - y[:, :1], a - b[:, :1])
    assert_same(x[:, :3] - y[0, :3], a[:, :3] - b[0, :3])


@pytest.mark.parametrize("dtype", STORED[1:])
def test_sizes_and_offsets_around_the_vector_width(rng, dtype):
    x = random(rng, 70, dtype)
    device = galileo.asarray(x)
    for start, length in itertools.product(range(3), [0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33]):
        out, place = poisoned(70, dtype), slice(start // 2, start // 2 + length)
        expected = np.asarray(out)
        galileo.negative(device[start : start + length], out=out[place])
        expected[place] = -x[start : start + length]
        assert_same(out, expected)


def test_c_order_plus_fortran_order():
    a = np.array([[0, 1], [0, 0]])
    assert_same(galileo.asarray(a) + galileo.asarray(a.T).T, np.array([[0, 2], [0, 0]]))


def test_no_layout_needs_a_temporary():
    with galileo.Context() as context:
        x, y, out = (galileo.ones((300, 300), dtype=galileo.float32) for _ in range(3))
        for other in [y.T, y[0], y[:, :1], y[::-1, ::-1], out]:
            galileo.add(x, other, out=out)
        assert context.memory_stats().driver_allocations == 3


def test_sixteen_dimensions(rng):
    a = random(rng, (2,) * 16, np.float32)
    x = galileo.asarray(a)
    assert_same(x + galileo.permute_dims(x, tuple(range(15, -1, -1))), a + a.T)


def test_an_output_that_overlaps_an_input_is_written_after_it_is_read():
    a = np.arange(10_000, dtype=np.int32).reshape(100, 100)
    x = galileo.asarray(a)
    x += x.T
    assert np.asarray(x).sum() == 99990000
    assert_same(x, a + a.T)

    x, expected = galileo.asarray(a), a.copy()
    x[1:], expected[1:] = x[:-1], a[:-1]
    x -= x[5]
    assert_same(x, expected - expected[5])


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1, 1)])
def test_empty_and_zero_dimensional(shape):
    a = np.full(shape, 4, np.float32)
    assert_same(galileo.sqrt(galileo.asarray(a)) + 1, np.asarray(np.sqrt(a) + 1))


def test_slices_are_pythons():
    a = np.arange(7, dtype=np.int32)
    x, places = galileo.asarray(a), [None, 0, 2, 7, -1, -3, -8, 10**30, -(10**30)]
    for start in places:
        for stop in places:
            for step in [None, 2, -1, -3, 10**30, -(10**30)]:
                assert_same(x[start:stop:step], a[start:stop:step])


def test_index_ellipsis_and_new_axes(rng):
    a = random(rng, (3, 4, 5), np.float32)
    x = galileo.asarray(a)
    for key in [1, (-1, 2, -5), (..., 0), (None, 1, ..., None), (slice(1), ..., slice(3, 0, -1))]:
        assert_same(x[key], np.asarray(a[key]))


def test_reshape_is_a_view_exactly_where_numpys_is(rng):
    shapes = [(24,), (4, 6), (6, 4), (2, 12), (2, 3, 4), (3, 2, 2, 2), (1, 4, 1, 6, 1), (-1, 3)]
    views = 0
    for _ in range(150):
        old, new = (shapes[i] for i in rng.integers(0, len(shapes), 2))
        view, _, twin, _ = scattered(rng, random(rng, 24, np.int32).reshape(old))
        assert_same(galileo.reshape(view, new), twin.reshape(new))
        if np.shares_memory(twin.reshape(new), twin):
            views += 1
            assert_same(galileo.reshape(view, new, copy=False), twin.reshape(new))
        else:
            with pytest.raises(ValueError, match="without a copy"):
                galileo.reshape(view, new, copy=False)
    assert 10 < views < 140


def test_broadcast_and_sliding_window(rng):
    a = random(rng, (11, 3), np.float32)
    x = galileo.asarray(a)
    assert_same(galileo.broadcast_to(x[:, :1], (2, 11, 4)), np.broadcast_to(a[:, :1], (2, 11, 4)))
    for size, step in [(4, 1), (4, 3), (2, 5), (11, 2**62)]:
        expected = sliding_window_view(a[::-1], size, axis=0)[::step]
        assert_same(galileo.sliding_window(x[::-1], size, step=step, axis=0), expected)


def test_a_view_keeps_its_memory_alive():
    view = galileo.full(100, 7.0)[50:]
    galileo.zeros(100)
    assert_same(view, np.full(50, 7.0))


def test_more_than_two_to_the_32_elements():
    with galileo.Context(pool_limit=0):
        x = galileo.empty(2**32 + 100, dtype=galileo.uint8, eager=True)
        x[...] = 0
        x[2**32] = 1
        assert int(galileo.argmax(x[: 2**32 + 1])) == 4294967296
        x += 3
        assert_same(x[:: 2**31], np.array([3, 3, 4], np.uint8))
        assert int(galileo.sum(x)) == 3 * x.size + 1
        assert_same(galileo.take(x, galileo.asarray([2**32, -1])), np.array([4, 3], np.uint8))


@pytest.mark.parametrize("count", [2**18 - 1, 2**20 + 3, 5 * 2**21 + 1, 2**25 + 7])
def test_large_transfers_at_an_offset(rng, count):
    a = rng.integers(0, 2**31, count, np.int32)
    x = galileo.asarray(a)
    assert np.array_equal(np.asarray(x[3:]), a[3:])
