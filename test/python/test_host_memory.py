"""Views of host memory, mappings and pinned arrays, on a device that shares memory or not."""

import ctypes
import gc
import mmap
import weakref

import numpy as np
import pytest

import galileo
from support import STORED, assert_close, assert_same, kernel, random, scattered


def sent(host):
    view = galileo.from_host(host)
    galileo.copy_to_device(view)
    return view


def fetch(view):
    galileo.copy_to_host(view).wait()


@pytest.mark.parametrize("dtype", STORED)
def test_strided_views_go_both_ways_and_leave_the_gaps(rng, dtype):
    for shape in [(), (0, 3), (33,), (5, 7), (3, 1, 4, 2)]:
        _, _, host, whole = scattered(rng, random(rng, shape, dtype))
        view, new = sent(host), random(rng, shape, dtype)
        assert_same(view, host)
        old_whole, old = whole.copy(), host.copy()
        view[...] = galileo.asarray(new)
        fetch(view)
        assert_same(host, new)
        host[...] = old
        assert_same(whole, old_whole)


def test_copies_of_parts_leave_the_other_parts():
    host = np.arange(12.0)
    view = sent(host)
    view *= 2
    fetch(view[::3])
    if view.location == "device":
        assert_same(host, np.arange(12.0) * [2, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1, 1])
    host[1::2] = -1
    galileo.copy_to_device(view[1::2])
    assert_same(view, np.float64([0, -1, 4, -1, 8, -1, 12, -1, 16, -1, 20, -1]))


def test_only_a_device_with_its_own_memory_needs_the_copies():
    host = np.ones(5, np.float32)
    view = galileo.from_host(host)
    if view.location == "host":
        assert galileo.Device().kind == "cpu"
        view += 1
        galileo.synchronize()
        assert_same(host, np.full(5, 2, np.float32))
        with galileo.mapped(view) as inside:
            assert inside.ctypes.data == host.ctypes.data
    else:
        with pytest.raises(ValueError, match="call copy_to_device first"):
            view += 1
        view[...] = 7
        galileo.synchronize()
        assert_same(host, np.ones(5, np.float32))


def before_a_guard_page(values):
    """A copy whose last byte is the last that may be touched."""
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    pages = np.frombuffer(mmap.mmap(-1, size + mmap.PAGESIZE), np.uint8)
    guard = ctypes.c_void_p(pages.ctypes.data + size)
    assert ctypes.CDLL(None).mprotect(guard, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    copy = pages[size - values.nbytes : size].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "c8", "c16"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 5), (37, 129), (67, 67), (1031, 1023)])
def test_ops_stay_inside_unaligned_memory(rng, dtype, shape):
    a = random(rng, shape, dtype)
    x, plain = sent(before_a_guard_page(a)), galileo.asarray(a)
    for op in [
        galileo.exp,
        lambda x, **out: galileo.add(x.T, x.T[::-1], **out),
        lambda x, **out: galileo.sum(x, axis=0, **out),
        lambda x, **out: galileo.var(x, axis=1, **out),
        lambda x, **out: galileo.cumulative_sum(x, axis=1, **out),
        lambda x, **out: galileo.matmul(x.T, x, **out),
        lambda x, **out: galileo.matmul(x, x[-1], **out),
        lambda x, **out: galileo.matmul(x[:, -1], x, **out),
        lambda x, **out: galileo.matmul(x[-3:], x.T, **out),
        lambda x, **out: galileo.fft.fft2(x, **out),
        lambda x, **out: galileo.fft.rfft(galileo.real(x), **out),
    ]:
        expected = op(plain)
        if expected.dtype != galileo.complex32:
            host = before_a_guard_page(np.zeros_like(expected := np.asarray(expected)))
            fetch(op(x, out=galileo.from_host(host)))
            assert_close(host, expected, slack=64)


def test_overlapping_views_are_read_before_they_are_written():
    host = np.arange(100_000.0)
    out = sent(host[1:])
    galileo.negative(sent(host[:-1]), out=out)
    fetch(out)
    assert_same(host[1:], -np.arange(99_999.0))


def test_a_read_only_array_stays_unwritten():
    host = np.frombuffer(mmap.mmap(-1, 4096, prot=mmap.PROT_READ), np.int32)
    view = sent(host)
    galileo.copy_to_device(view[5::2])
    assert int(galileo.sum(view + 1)) == 1024
    assert_same(sent(np.broadcast_to(np.arange(3), (2, 3))), np.array([[0, 1, 2]] * 2))
    for write in [
        lambda: view.__iadd__(1),
        lambda: galileo.copy_to_host(view),
        lambda: galileo.mapped(view).__enter__(),
        lambda: kernel("arguments", "fixed").launch((4, 2), view),
    ]:
        with pytest.raises(ValueError, match="read-only"):
            write()


def test_the_array_lives_as_long_as_its_views_and_their_work():
    host = np.ones(1 << 20)
    alive, part = weakref.ref(host), sent(host)[::2]
    del host
    gc.collect()
    assert alive() is not None
    total = galileo.sum(galileo.exp(part))
    del part
    assert alive() is None
    assert float(total) == pytest.approx(np.e * 2**19)


@pytest.mark.parametrize(
    ("host", "error", "words"),
    [
        ([1, 2], TypeError, "NumPy array"),
        (np.zeros(2, "U3"), TypeError, "no type"),
        (np.zeros(2, ">f4"), ValueError, "byte order"),
        (np.zeros(2, "i1,f4")["f1"], ValueError, "whole elements"),
        (np.zeros(9, "u1")[1:].view("f4"), ValueError, "multiple of 4 bytes"),
    ],
)
def test_what_cannot_be_viewed(host, error, words):
    with pytest.raises(error, match=words):
        galileo.from_host(host)


def test_only_a_view_has_copies():
    with pytest.raises(ValueError, match="no view of host memory"):
        galileo.copy_to_host(galileo.ones(3))


@pytest.mark.parametrize("mode", ["w", "rw"])
def test_a_mapping_has_the_views_strides(rng, mode):
    for shape in [(), (0,), (9,), (4, 5, 3)]:
        x, base, twin, whole = scattered(rng, random(rng, shape, np.complex64))
        with galileo.mapped(x, "r") as host:
            assert_same(host, twin)
            assert not host.flags.writeable
        with galileo.mapped(x, mode) as host:
            host[...] = twin[...] = random(rng, shape, np.complex64)
        assert host.size == 0
        assert_same(base, whole)


def test_a_mapping_refuses_only_what_conflicts_with_it():
    x = galileo.arange(6)
    with galileo.mapped(x, "r"), galileo.mapped(x[2:], "r") as tail:
        assert int(galileo.sum(x)) == 15 == tail.sum() + 1
        with pytest.raises(ValueError, match="mapped to the host for reading"):
            x[0] = 9
    with galileo.mapped(x[:1]), pytest.raises(ValueError, match="for writing: unmap it first"):
        np.asarray(x)
    assert_same(x + 1, np.arange(1, 7))


def test_a_mapping_lasts_while_a_view_of_it_does():
    x = galileo.zeros(4)
    with pytest.raises(BufferError, match="outlives"), galileo.mapped(x) as host:
        kept = host[1:]
    kept[0] = 5
    del kept
    assert_same(x, np.float64([0, 5, 0, 0]))


def test_pinned_arrays(rng):
    host = galileo.pinned_empty((3, 1 << 20), dtype=np.float32)
    host[...] = expected = random(rng, host.shape, np.float32)
    assert_same(galileo.asarray(host[1]), expected[1])
    view, last = sent(host), host[2]
    view *= 2
    fetch(view)
    del view, host
    assert_same(last, 2 * expected[2])
    assert galileo.pinned_empty((0, 2)).shape == (0, 2)
    with pytest.raises(MemoryError, match="cannot pin"):
        galileo.pinned_empty(2**50)


def test_placement_on_a_device_without_on_chip_memory():
    assert galileo.Device().on_chip_bytes == 0
    with pytest.raises(galileo.NoOnChipMemoryError, match="has no on-chip global memory"):
        galileo.empty(4, on_chip="require")
    x = galileo.empty(1001, dtype=galileo.uint8, on_chip="prefer", eager=True)
    x[...] = 3
    assert (x.location, int(galileo.sum(x))) == ("device", 3003)
    with pytest.raises(ValueError, match="'prefer', 'require'"):
        galileo.empty(4, on_chip="yes")
