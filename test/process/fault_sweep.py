"""Fails each driver call of a scenario in turn, under layers/faults.cpp. Prints which were hit.

A failed call must raise the right error or find another way, leave the context usable, and leak
none of the driver's objects. No scenario ever returns a wrong result.
"""

import ctypes
import gc
import itertools
import os
import sys
import tempfile
import time

import numpy as np

import galileo
from support import assert_close, kernel

LAYER = ctypes.CDLL(os.environ["OPENCL_LAYERS"].split(":")[-1])
LAYER.mend.restype = LAYER.calls_seen.restype = ctypes.c_char_p
ONCE, ALWAYS, LATE, SCARCE = range(4)
NO_MEMORY, NO_RESOURCES, UNKNOWN = -4, -5, -9999
A = np.arange(48, dtype=np.float32).reshape(6, 8) / 8
FUSED = galileo.fuse(lambda p: galileo.sum(p * p + 1, axis=1))


def ops():
    x = galileo.asarray(A)
    x += 1
    assert_close(FUSED(x @ x.T), (((A + 1) @ (A + 1).T) ** 2 + 1).sum(axis=1))


def transform():
    """This length has tables that the device computes, and the context keeps."""
    assert_close(galileo.fft.fft(galileo.asarray(A[1]), n=149), np.fft.fft(A[1], n=149), slack=99)


def selection():
    """The shape of the result comes from a read, which can fail like any other call."""
    x = galileo.asarray(A)
    assert_close(galileo.sort(-x[x > 1]), np.sort(-A[A > 1]))


def queues():
    x = galileo.asarray(A)
    with galileo.Queue(timing=True) as queue:
        start, y = queue.record(), x * 2
        queue.record().elapsed_since(start)
    x += y
    with galileo.Queue():
        assert_close(x.T, 3 * A.T)


def host_memory():
    values, pinned = A.copy(), galileo.pinned_empty(A.shape, dtype=galileo.float32)
    view, x = galileo.from_host(values), galileo.empty(A.shape, dtype=galileo.float32, eager=True)
    galileo.copy_to_device(view)
    galileo.add(view, view, out=x)
    with galileo.mapped(x) as elements:
        pinned[...] = elements
    assert_close(pinned, 2 * A)
    view += x
    galileo.copy_to_host(view).wait()
    assert_close(values, 3 * A)


def interop():
    x, other = galileo.asarray(A), galileo.Queue()
    other.wait_for(x.device.queue.barrier(x.device.queue.record()))
    part = galileo.interop.sub_buffer(x)
    try:
        with other:
            assert_close(galileo.interop.adopt_buffer(part, A.shape, A.dtype) * 2, A * 2)
    finally:
        ctypes.CDLL("libOpenCL.so.1").clReleaseMemObject(ctypes.c_void_p(part))


def async_read():
    x, got, releases, event = galileo.asarray(A), np.empty_like(A), [], ctypes.c_void_p()
    release = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(releases.append)
    start = galileo._native.lib["galileo_tensor_read_async"]
    to = ctypes.c_void_p(got.ctypes.data), ctypes.c_size_t(got.nbytes)
    galileo._native.check(start(None, x._handle, *to, release, None, ctypes.byref(event)))
    try:
        galileo.Event(event).wait()
    finally:
        while not releases:
            time.sleep(0.001)
    assert_close(got, A)
    assert len(releases) == 1


def large_transfers():
    values = np.arange(300_000, dtype=np.float32)
    assert_close(galileo.asarray(values) * 2, values * 2)


def short_transfers():
    for turn in range(6):
        assert_close(galileo.asarray(A + turn), A + turn)


def module():
    state = galileo.ones(1, dtype=galileo.uint32)
    kernel("arguments", "spin").launch(1, state, 1).wait()
    assert int(state) == 1015568748


def from_source():
    with (
        tempfile.TemporaryDirectory() as folder,
        galileo.Context(embedded="none", disk_cache=True, cache_dir=folder),
    ):
        assert galileo.full(2, 7, dtype=galileo.int32).tolist() == [7, 7]


def attempt(scenario, calls, function, code, way):
    """The call that was made to fail, if the scenario has that many."""
    context, raised = None, None
    LAYER.fail_after(calls, function, code, way)
    try:
        with (context := galileo.Context()):
            scenario()
            galileo.synchronize()
    except (MemoryError, RuntimeError) as error:
        raised = type(error), str(error)
    call = LAYER.mend().decode()
    where = scenario.__name__, calls, call, raised
    if raised:
        assert f"error {code}" in raised[1], where
        assert raised[0] is (MemoryError if code == NO_MEMORY else RuntimeError), where
    else:
        # An eager allocation tries once more, as does the upload of a table that finds no room.
        is_table = (scenario, code, call) == (transform, NO_MEMORY, "clEnqueueWriteBuffer")
        is_retried = way == LATE and (is_table or call == "clEnqueueFillBuffer")
        assert way == ONCE or not call or is_retried, where
    with context or galileo.Context():
        # A failure that one wait has reported for a tensor, the next may report for the queue.
        # A launch that waited to be fused fails late even if the driver refuses it at once.
        try:
            galileo.synchronize()
        except (MemoryError, RuntimeError):
            assert raised, where
        scenario()
    return call


def main(name):
    scenario, hit = globals()[name], set()
    attempt(scenario, 0, b"", 0, ONCE)
    faults = LAYER.calls_seen().split(), (NO_MEMORY, UNKNOWN), (ONCE, ALWAYS, LATE)
    for function, code, way in itertools.product(*faults):
        for calls in itertools.count():
            call = attempt(scenario, calls, function, code, way)
            gc.collect(1)
            assert LAYER.held() == 0 or (gc.collect(), LAYER.held())[1] == 0, (calls, call, way)
            if not call:
                break
            hit.add(call)
    print(*sorted(hit))


if __name__ == "__main__":
    main(sys.argv[1])
