"""DLPack with NumPy, on a device that shares the host's memory or not."""

import weakref

import numpy as np
import pytest

import galileo
from support import STORED, assert_same, random, scattered


@pytest.fixture
def shares():
    return galileo.ones(1).__dlpack_device__() == (1, 0)


class Relay:
    """Another library's array, which may be from before DLPack 1.0."""

    def __init__(self, x, is_old=False):
        self.__dlpack_device__ = x.__dlpack_device__
        self.__dlpack__ = (lambda stream=None: x.__dlpack__()) if is_old else x.__dlpack__


@pytest.mark.parametrize("dtype", STORED)
def test_both_ways(rng, shares, dtype):
    for shape in [(), (0, 2), (3, 4, 2)]:
        x, _, twin, _ = scattered(rng, random(rng, shape, dtype))
        assert_same(np.from_dlpack(x, device=None if shares else "cpu"), twin)
        for given in (twin, Relay(twin, is_old=True), Relay(x), Relay(x, is_old=True), x):
            assert_same(galileo.from_dlpack(given), twin)


def test_shared_memory_shows_each_change_at_once(shares):
    x, a = galileo.zeros(1 << 20), np.zeros(1 << 20)
    if not shares:
        assert x.__dlpack_device__()[0] == 4
        for call in (
            lambda: galileo.from_dlpack(a, copy=False),
            lambda: np.from_dlpack(x, device="cpu", copy=False),
        ):
            with pytest.raises(BufferError, match="without a copy"):
                call()
        return
    for host, device in [
        (np.from_dlpack(x), x),
        (a, galileo.from_dlpack(a)),
        (a, galileo.asarray(a, copy=False)),
    ]:
        for step in range(20):
            host[-1] = step
            device += 1
            assert host[-1] == step + 1


def test_an_array_that_comes_back_is_known_to_overlap_its_origin(shares):
    x = galileo.arange(100_000.0)
    x += galileo.from_dlpack(np.from_dlpack(x, device=None if shares else "cpu"))[::-1]
    assert_same(x, np.full(100_000, 99_999.0))


def test_a_copy_shares_nothing():
    x, a = galileo.zeros(3), np.zeros(3)
    np.from_dlpack(x, device="cpu", copy=True)[:] = 1
    for given in (a, Relay(x), x):
        galileo.from_dlpack(given, copy=True)[...] = 1
    assert (x.tolist(), a.tolist()) == ([0] * 3, [0] * 3)


def test_the_types_that_numpy_lacks_and_a_view_on_the_device():
    for dtype in (galileo.bfloat16, galileo.complex32):
        x = galileo.ones(4, dtype=dtype)
        view = galileo.from_dlpack(Relay(x[1::2]), copy=False)
        view *= 3
        galileo.synchronize()
        assert (view.dtype, x.tolist()) == (dtype, [1, 3, 1, 3])


def test_read_only_and_unaligned_memory(shares):
    frozen = galileo.from_dlpack(np.broadcast_to(np.arange(3), (2, 3)))
    assert frozen.tolist() == [[0, 1, 2]] * 2
    assert np.from_dlpack(frozen, device="cpu").flags.writeable != shares
    assert galileo.from_dlpack(np.zeros(9, "u1")[1:].view("f4")).tolist() == [0, 0]


def test_memory_goes_back_with_its_last_user():
    with galileo.Context() as context:
        host, capsule = np.from_dlpack(galileo.ones(9), device="cpu"), galileo.ones(9).__dlpack__()
        with pytest.raises((RuntimeError, BufferError), match=r"(?i)unsupported"):
            np.from_dlpack(galileo.ones(9, dtype=galileo.bfloat16))
        assert (host.sum(), context.memory_stats().used_bytes > 0) == (9, True)
        del host, capsule
        assert context.memory_stats().used_bytes == 0
        alive, x = weakref.ref(a := np.ones(9)), galileo.from_dlpack(a)[2:]
        del a
        assert float(galileo.sum(x)) == 7
        del x
        assert alive() is None


def test_refusals():
    x = galileo.ones(1)
    with pytest.raises(BufferError, match=r"not \(2, 0\)"):
        x.__dlpack__(dl_device=(2, 0))
    with pytest.raises(ValueError, match="stream"):
        x.__dlpack__(stream=1)
    with pytest.raises(ValueError, match="without a copy"):
        galileo.asarray([1], copy=False)
