"""The memory pool."""

import numpy as np
import pytest

import galileo
from support import assert_close, assert_same, random

MB = 2**20


def megabytes(count):
    return galileo.empty(count * MB, dtype=galileo.uint8)


def test_a_warm_loop_makes_no_driver_allocation():
    with galileo.Context() as context:
        x = galileo.ones((300, 256), dtype=galileo.float32)
        counts = []
        for _ in range(4):
            np.asarray((galileo.abs(galileo.fft.rfft(x * 2)).T @ x).T)
            counts.append(context.memory_stats().driver_allocations)
    assert counts[0] == counts[-1] > 0


def test_counters_limit_and_trim():
    with galileo.Context(pool_limit=10 * MB) as context:
        arrays = [megabytes(4) for _ in range(3)]
        assert context.memory_stats().used_bytes == 12 * MB
        arrays.clear()
        stats = context.memory_stats()
        assert (stats.used_bytes, stats.pooled_bytes, stats.peak_bytes) == (0, 8 * MB, 12 * MB)
        context.set_pool_limit(5 * MB)
        assert context.memory_stats().pooled_bytes == 4 * MB
        context.trim()
        assert context.memory_stats().pooled_bytes == 0


def test_the_pool_is_emptied_before_memory_runs_out():
    with galileo.Context(memory_limit=16 * MB) as context:
        megabytes(10)
        kept = megabytes(12)
        assert context.memory_stats().pooled_bytes == 0
        with pytest.raises(MemoryError, match=f"cannot allocate {8 * MB} bytes"):
            megabytes(8)
        assert_same(galileo.ones(3) * 2, np.full(3, 2.0))
        assert kept.size == 12 * MB


def test_cached_tables_give_way_and_those_of_a_plan_stay(rng):
    a = random(rng, 200_100, "c16")
    with galileo.Context(memory_limit=64 * MB) as context:
        x, plan = galileo.asarray(a), galileo.fft.Plan("fft", 1009, galileo.complex128)
        for length in range(200_001, 200_025, 2):
            spectrum = galileo.fft.fft(x[:length])
        assert_close(spectrum, np.fft.fft(a[:length]), slack=99)
        del spectrum
        assert context.memory_stats().used_bytes > 16 * MB
        assert megabytes(60).size == 60 * MB
        assert_close(plan(x[:1009]), np.fft.fft(a[:1009]), slack=99)


@pytest.mark.parametrize("dtype", [galileo.float32, galileo.complex128])
def test_a_shape_larger_than_any_device(dtype):
    with pytest.raises(MemoryError):
        galileo.empty((10**9, 10**9), dtype=dtype)
    assert float(galileo.ones(()) + 1) == 2
