"""Ordinary calls that the queue fuses: when it does, and that nothing else can tell."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyopencl as cl
import pytest

import galileo
from galileo import interop
from random_programs import TYPES, Program
from support import HAS_BINARIES, assert_same, kernel, random


@pytest.fixture
def context():
    with galileo.Context(fusion="always") as context:
        yield context


@contextlib.contextmanager
def counts(context, calls, launches):
    before = context.launch_stats()
    yield
    after = context.launch_stats()
    assert (after.calls - before.calls, after.launches - before.launches) == (calls, launches)


def on_and_off(run, fusion="always", **options):
    contexts = [galileo.Context(fusion=mode, **options) for mode in (fusion, "off")]
    fused, separate = map(run, contexts)
    assert fused == separate
    on, off = (context.launch_stats() for context in contexts)
    assert off.launches == off.calls
    return on


@pytest.mark.parametrize("queues", [1, 3])
@pytest.mark.parametrize("types", TYPES)
def test_random_programs(types, queues):
    def run(context):
        sides = [9, 9, 20, 37, 70] * 3
        return [Program(n, context, types, side, queues).run(60) for n, side in enumerate(sides)]

    stats = on_and_off(run)
    assert stats.launches < 0.85 * stats.calls


@pytest.mark.parametrize("options", [{}, {"pool_limit": 0}, {"pool_limit": 1 << 20}], ids=str)
def test_random_programs_on_large_arrays(options):
    def run(context):
        return [Program(7, context, types, 270, 2).run(60) for types in TYPES]

    stats = on_and_off(run, "auto", **options)
    assert stats.launches < stats.calls or not HAS_BINARIES


@pytest.mark.parametrize("queues", [1, 2])
def test_random_programs_on_threads_that_share_a_queue_and_a_pool(queues):
    def run(context):
        def program(seed):
            return Program(seed, context, "floats", 20, queues).run(150)

        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(program, range(8)))

    on_and_off(run)


def test_threads_on_their_own_queues_update_one_array(context):
    total, ones = galileo.zeros((4, 50)), galileo.ones(50)

    def count(row):
        with galileo.Queue(context):
            for _ in range(300):
                total[row] += 2 * ones - 1

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(count, range(4)))
    assert_same(total, np.full((4, 50), 300.0))


def stencil(a, b):
    b[1:-1, 1:-1] = 0.25 * (a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:])
    return b


def stencil_in_place(a, _):
    return stencil(a, a)


def running_sum(a, _):
    a[1:] += a[:-1]
    return a


def two_updates(a, b):
    b *= 0.5
    b += a
    a -= 2 * b
    return a


@pytest.mark.parametrize(
    ("program", "calls", "launches"),
    [
        (lambda a, b: np.maximum(a * b + 1, 0) * 0.5 - a, 5, 1),
        (lambda a, b: np.where(a > b, a, -b).astype("i4"), 4, 2),
        (lambda a, b: np.clip(a * (b > 0) + 1, -1, 1) * 3, 5, 1),
        (lambda a, b: a * b + (a[0] - 1) * 2, 4, 2),
        (stencil, 5, 1),
        (stencil_in_place, 5, 2),
        (running_sum, 2, 2),
        (two_updates, 4, 1),
    ],
)
def test_launches_of_large_programs_by_default(rng, program, calls, launches):
    a, b = random(rng, (2, 12, 70_000), "f4")
    with galileo.Context(fusion="auto" if HAS_BINARIES else "always") as context:
        x, y = galileo.asarray(a), galileo.asarray(b)
        with counts(context, calls, launches):
            got = program(x, y)
    assert_same(got, program(a, b))


def test_a_released_result_is_never_written(context):
    x = galileo.arange(99.0)
    spare = galileo.full(99, 7.0)
    with counts(context, 0, 0):
        galileo.synchronize()
    del spare
    with counts(context, 1, 0):
        galileo.exp(x)
    # The pool gives the same memory a third time.
    assert_same(galileo.empty(99), np.full(99, 7.0))


def test_a_result_is_written_while_any_view_of_it_is_left(context):
    x = galileo.arange(9.0)
    with counts(context, 2, 1):
        tail = (doubled := x * 2)[6:]
        y = doubled + 1
        del doubled
    assert (tail.tolist(), float(y[8])) == ([12, 14, 16], 17)


def test_a_long_loop_drains_as_it_goes(context):
    x = galileo.zeros(5, dtype="i4")
    for _ in range(1000):
        x += 1
    assert 20 < context.launch_stats().launches < 60
    assert x.tolist() == [1000] * 5


def test_independent_large_ops_stay_apart():
    with galileo.Context(fusion="auto") as context:
        x, y = galileo.ones(1 << 24), galileo.ones(1 << 24)
        with counts(context, 2, 2):
            x += 1
            y += 1


def by_opencl(x):
    buffer = cl.Buffer.from_int_ptr(interop.handle(x))
    galileo.synchronize()
    cl.enqueue_copy(cl.CommandQueue(buffer.context), host := np.empty(x.shape, x.dtype), buffer)
    return host


def by_dlpack(x):
    return np.from_dlpack(x, device="cpu")


def by_mapping(x):
    with galileo.mapped(x) as elements:
        return elements.copy()


def by_another_queue(x):
    with galileo.Queue():
        return x + 0


def by_module(x):
    kernel("arguments", "spin").launch(1, x, 0)
    return x


@pytest.mark.parametrize(
    "read",
    [np.asarray, by_dlpack, by_opencl, by_mapping, by_another_queue, by_module, galileo.max],
)
def test_every_reader_sees_pending_results(context, read):
    x = galileo.ones(1, dtype="u4")
    galileo.synchronize()
    x *= 5
    x += 1
    assert np.asarray(read(x)).reshape(1).tolist() == [6]


def test_every_writer_comes_after_pending_reads(context):
    def write_mapped(x):
        with galileo.mapped(x) as elements:
            elements[...] = 9

    def write_elsewhere(x):
        with galileo.Queue():
            x[...] = 9

    def write_product(x):
        galileo.matmul(galileo.full((4, 1), 3.0), galileo.full(1, 3.0), out=x)

    for write in (write_mapped, write_elsewhere, write_product, lambda x: x.__setitem__(..., [9])):
        x = galileo.asarray(np.ones(4))
        y = x + 1
        write(x)
        assert (y.tolist(), x.tolist()) == ([2] * 4, [9] * 4)


def test_memory_that_the_host_shares_is_written_as_before(context):
    host = np.zeros(4)
    view = galileo.from_host(host)
    view[...] = galileo.ones(4) * 3
    galileo.copy_to_host(view).wait()
    assert host.tolist() == [3] * 4


def test_an_event_covers_the_ops_before_it_and_a_dropped_queue_its_own(context):
    x = galileo.ones(1 << 22)
    with galileo.Queue(timing=True) as queue:
        start = queue.record()
        y = galileo.sin(x)
        end = queue.record()
        galileo.synchronize()
        assert end.elapsed_since(start) > queue.record().elapsed_since(start) / 100
        z = y - y
    del queue, start, end
    assert not galileo.any(z)


def test_errors_come_from_the_call_that_causes_them():
    with galileo.Context(fusion="always", memory_limit=1 << 20):
        x = galileo.ones(40_000)
        y, z = x + 1, x + 2
        with pytest.raises(MemoryError):
            y * z
        with galileo.mapped(x), pytest.raises(ValueError, match="mapped"):
            y += x
        with pytest.raises(OverflowError):
            galileo.ones(2, dtype="u1") + 300
        assert float(y[-1] + z[0]) == 5


def test_peak_memory_is_that_of_separate_calls():
    def run(context):
        x = galileo.ones(1 << 16, device=context)
        for _ in range(30):
            x = galileo.tanh(x * x + 1) - x
        stats = context.memory_stats()
        return stats.peak_bytes, stats.driver_allocations, float(x[0])

    on_and_off(run)


def test_the_option_is_checked():
    with pytest.raises(ValueError, match=r"auto.*off.*always"):
        galileo.Context(fusion="on")
