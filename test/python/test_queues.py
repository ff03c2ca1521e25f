"""Queues, events and threads."""

import functools
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import galileo
from support import assert_same, random, relative_error

SIZE = 1024


def keep_busy(queue):
    """Enqueue enough work that what follows on this queue starts late."""
    with queue:
        size = 4 * SIZE if queue.device.device.kind == "gpu" else SIZE
        x = galileo.ones((size, size), dtype=galileo.float32)
        out = x @ x
        for _ in range(8):
            galileo.matmul(x, x, out=out)
    queue.flush()


@pytest.fixture
def queues():
    with galileo.Context() as context:
        context.warm("f32")
        yield galileo.Queue(), galileo.Queue()


def test_ops_return_before_their_work_is_done(queues):
    keep_busy(queues[0])
    event = queues[0].record()
    assert not event.is_done()
    event.wait()
    assert event.is_done()


def test_a_read_waits_for_a_write_on_another_queue(queues):
    x = galileo.zeros(SIZE, dtype=galileo.float32)
    # The first round finds no events on the buffer, and the second finds them.
    for value in [1, 2]:
        keep_busy(queues[0])
        with queues[0]:
            x += 1
        with queues[1]:
            assert_same(x * 2, np.full(SIZE, 2 * value, np.float32))


def test_a_write_waits_for_a_read_on_another_queue(queues):
    x = galileo.zeros(SIZE, dtype=galileo.float32)
    for value in [1, 2]:
        keep_busy(queues[0])
        with queues[0]:
            before = x + 0
        with queues[1]:
            x[...] = value
        assert_same(before, np.full(SIZE, value - 1, np.float32))


def test_pooled_memory_is_reused_only_after_its_last_reader(queues):
    keep_busy(queues[0])
    with queues[0]:
        x = galileo.ones(SIZE, dtype=galileo.float32)
        doubled = x * 2
    del x
    reuses = doubled.device.memory_stats().reuses
    with queues[1]:
        reused = galileo.full(SIZE, 5, dtype=galileo.float32)
    assert doubled.device.memory_stats().reuses == reuses + 1
    assert_same(doubled + reused, np.full(SIZE, 7, np.float32))


def test_work_survives_its_queue(queues):
    queue = galileo.Queue()
    keep_busy(queue)
    with queue:
        x = galileo.full(3, 4.0)
    del queue
    assert_same(x, np.full(3, 4.0))


def test_a_queue_can_wait_for_an_event(queues):
    keep_busy(queues[0])
    event = queues[0].record()
    queues[1].wait_for(event)
    queues[1].synchronize()
    assert event.is_done()


def test_events_measure_device_time():
    queue = galileo.Queue(timing=True)
    keep_busy(queue)
    queue.synchronize()
    began, start = time.perf_counter(), queue.record()
    keep_busy(queue)
    end = queue.record()
    seconds = end.elapsed_since(start)
    assert 1e-3 < seconds <= (time.perf_counter() - began) * 1.01
    with pytest.raises(ValueError, match="after the end"):
        start.elapsed_since(end)
    with pytest.raises(ValueError, match="without timing"):
        galileo.Queue().record().elapsed_since(start)


@pytest.mark.parametrize("own_queues", [False, True])
def test_threads_from_a_cold_start(own_queues):
    context, scaled = galileo.Context(), galileo.fuse(lambda p, factor: p * factor)
    # Made now, it would load the transform's program before the threads race for it.
    plan = functools.cache(lambda: galileo.fft.Plan("fft", (9, 256), galileo.complex64))

    def work(seed):
        x = random(np.random.default_rng(seed), (9, 256), np.complex64)
        with galileo.Queue(context) if own_queues else context:
            results = [galileo.fft.fft(galileo.asarray(x) * i) for i in range(1, 15)]
            results += [plan()(scaled(galileo.asarray(x), i)) for i in range(15, 30)]
            return [relative_error(y, np.fft.fft(x) * i) for i, y in enumerate(results, 1)]

    with ThreadPoolExecutor(8) as pool:
        assert np.max(list(pool.map(work, range(8)))) < 1e-6
