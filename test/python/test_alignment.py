"""The caller's memory at any address: each op gives what it gives in Galileo's own memory."""

import numpy as np
import pyopencl as cl
import pytest

import galileo
from galileo import interop
from support import STORED, assert_same, kernel, random

FUSED = galileo.fuse(lambda p: galileo.sum(galileo.where(p != p.T, p, p.T), axis=0))


def placed(values, past):
    """A copy that starts `past` bytes after a multiple of 128."""
    room = np.zeros(values.nbytes + 256, np.uint8)
    start = -room.ctypes.data % 128 + past
    copy = room[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def viewed(host):
    view = galileo.from_host(host)
    galileo.copy_to_device(view)
    return view


def reinterpreted(host):
    return viewed(host.view(np.uint8)).view(host.dtype)


def adopted(host):
    context = cl.Context.from_int_ptr(interop.handle(galileo.context_of()))
    buffer = cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=host.view(np.uint8))
    return interop.adopt_buffer(buffer, host.shape, host.dtype)


def results_of_every_family(x):
    """The later ones write to `x`."""
    size, own = len(x), x.copy()
    order, is_float = galileo.arange(size)[::-1], x.dtype.kind in "fc"
    yield from (x + x, x[0] + 1, x.T * x[::-1], x[:, :1] == x, x.T.copy(), FUSED(x))
    yield from (x.astype(galileo.complex128), x.T.astype(galileo.bool), galileo.abs(x.T + 0))
    yield from (galileo.where(x != 0, x.T, x), galileo.take(x, order, axis=1))
    yield from (galileo.concat([x, x.T]), galileo.roll(x, 3, axis=1), galileo.pad(x, 1))
    yield from (galileo.sum(x), galileo.prod(x[:3], axis=0), galileo.any(x.T, axis=1))
    yield galileo.cumulative_sum(x, axis=1)
    if x.dtype.kind != "b":
        yield from (x @ x, x.T @ x[0], x[:2, :3] @ x[:3, :2])
    if is_float:
        yield from (galileo.exp(x), galileo.var(x, axis=0))
        yield from (galileo.abs(galileo.fft.fft2(x)), galileo.abs(galileo.fft.rfft(x.real)))
        yield galileo.matmul(own, own, out=x).copy()
        yield galileo.matmul(own[:2, :3], own[:3, :2], out=x[:2, :2]).copy()
        yield galileo.matmul(own[:3, :0], own[:0, :3], out=x[:3, :3], beta=2).copy()
        yield galileo.sum(own, axis=0, out=x[:, 1]).copy()
    if x.dtype.kind == "c":
        yield galileo.fft.fft(own, out=x).copy()
    galileo.add(own, own, out=x.T)
    x[order] = own.T
    x[::2, 1:] = own[0, 0]
    yield x


@pytest.mark.parametrize("dtype", STORED)
@pytest.mark.parametrize("size", [5, 36])
def test_every_family_on_every_route(rng, dtype, size):
    values = random(rng, (size, size), dtype)
    part = values.real.itemsize
    expected = [np.asarray(y) for y in results_of_every_family(galileo.asarray(values))]
    routes = [(viewed, part), (galileo.from_dlpack, part), (galileo.from_dlpack, 3)]
    routes += [(reinterpreted, 1), (reinterpreted, 4)]
    if viewed(values).location == "host" or galileo.Device().kind != "cpu":
        routes += [(adopted, 1), (adopted, 8)]
    for route, past in routes:
        if (route, past) == (adopted, 1):
            # A cl_mem gets the driver's kernels, which may use other instructions than ours.
            aligned = placed(values, 0)
            expected = [np.asarray(y) for y in results_of_every_family(adopted(aligned))]
        host = placed(values, past)
        for got, wanted in zip(results_of_every_family(route(host)), expected, strict=True):
            assert_same(got, wanted)


def test_dlpack_copies_unaligned_memory_of_any_strides(rng):
    host = placed(random(rng, (6, 7), "c16"), 3)
    for view in (host.T, host[::-2, 1::3], np.broadcast_to(host[0], (2, 7)), host[:0]):
        assert_same(galileo.from_dlpack(view), view)


@pytest.mark.parametrize("route", [viewed, reinterpreted, adopted, galileo.from_dlpack])
def test_a_pointer_to_vectors_is_aligned_or_refused(route):
    def stored(x):
        kernel("arguments", "vectors").launch(1, x, (1, 2), (5, 6, 7, 8), (0, 0, 0), (3,) * 16)
        return np.asarray(x).tolist()

    # The module has no binary for this CPU if it was built on another machine.
    with galileo.Context(galileo.Device("cpu"), style="cpu", jit=True):
        aligned, other = (placed(np.zeros(12, np.float32), past) for past in (16, 4))
        assert stored(route(aligned)) == [1, 2, 3, 3, 5, 6, 7, 8, 0, 0, 0, 0]
        with pytest.raises(ValueError, match="does not start at a multiple of 16 bytes"):
            stored(route(other))


def test_gpu_style_kernels_on_a_cpu_refuse_an_unaligned_cl_mem():
    aligned, other = (placed(np.ones(8, np.float32), past) for past in (64, 4))
    with galileo.Context(galileo.Device("cpu"), style="gpu"):
        assert_same(adopted(aligned), aligned)
        with pytest.raises(ValueError, match="multiple of 64 bytes"):
            adopted(other)
