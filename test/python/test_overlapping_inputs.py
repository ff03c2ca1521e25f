"""An op's cast or copy of windows costs only the memory that they cover."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import galileo
from support import assert_close, assert_same, random


def windows(x, size=64, axis=-1):
    if isinstance(x, np.ndarray):
        return sliding_window_view(x, size, axis)
    return galileo.sliding_window(x, size, axis=axis)


def patches(x):
    return windows(windows(x, 8, 0), 8, 1)


def check(compute, *arrays, most):
    """`compute` gives NumPy's result, and holds at most `most` bytes besides it."""
    with galileo.Context() as context:
        inputs = [galileo.asarray(a) for a in arrays]
        before = context.memory_stats().peak_bytes
        got = compute(galileo, *inputs)
        held = context.memory_stats().peak_bytes - before
    expected = compute(np, *arrays)
    assert_close(got, expected, slack=64)
    # The pool rounds sizes up.
    assert held <= 1.25 * (expected.nbytes + most)


CASTS = {
    "sum": lambda xp, x: xp.sum(windows(x), axis=-1, dtype="f8"),
    "mean": lambda xp, x: xp.mean(windows(x[::-1])[::2, ::-3], axis=-1, dtype="f4"),
    "patches": lambda xp, x: xp.sum(patches(x.reshape(200, -1)[:, 5:]), axis=(2, 3), dtype="f8"),
    "norm": lambda xp, x: xp.linalg.vector_norm(windows(x), axis=-1),
    "scan": lambda xp, x: xp.cumulative_sum(windows(x), axis=1, dtype="f8"),
    "compare": lambda xp, x: windows(x) < xp.arange(64.0),
    "where": lambda xp, x: xp.where(xp.arange(64) < 9, windows(x), xp.arange(64.0)),
    "matmul": lambda xp, x: windows(x) @ xp.arange(64.0),
    "vecdot": lambda xp, x: xp.vecdot(windows(x), xp.arange(64.0)),
    "fft": lambda xp, x: xp.fft.rfft(windows(x)),
    "take": lambda xp, x: xp.take(xp.arange(100, dtype="i1"), windows(x)),
}


@pytest.mark.parametrize("name", CASTS)
def test_a_cast_of_windows(rng, name):
    a = random(rng, 40_000, np.int16)
    check(CASTS[name], a, most=2 * 8 * a.size)


def test_windows_that_overlap_the_output(rng):
    a = random(rng, 40_000, np.float32)
    with galileo.Context() as context:
        x = galileo.asarray(a)
        before = context.memory_stats().peak_bytes
        galileo.matmul(windows(x), galileo.ones(64, dtype="f4"), out=x[63:])
        assert context.memory_stats().peak_bytes - before < 2 * a.nbytes
    assert_close(x[63:], windows(a).sum(1, "f8").astype("f4"), slack=64)


# Copies that kernels need are made in pieces of about 2^20 elements.
PIECES = 3 * 4 * 2**20


@pytest.mark.parametrize(
    "compute",
    [
        lambda xp, x, w: xp.tensordot(patches(x), w, axes=2),
        lambda xp, x, w: xp.tensordot(w, patches(x), axes=([0, 1], [2, 3])),
        lambda xp, x, w: xp.tensordot(xp.broadcast_to(x[:8, :8].T, (600, 500, 8, 8)), w, axes=2),
    ],
)
def test_a_tensordot_of_windows_that_are_no_matrix(rng, compute):
    check(
        compute,
        *(random(rng, s, np.int8).astype("f4") for s in [(500, 510), (8, 8, 2)]),
        most=PIECES,
    )


def test_a_tensordot_in_pieces_into_its_own_input(rng):
    a = random(rng, (200, 210), np.int8).astype("f4")
    x = galileo.asarray(a)
    galileo.tensordot(patches(x), galileo.ones((8, 8), dtype="f4"), out=x[7:, 7:])
    assert_same(x[7:, 7:], patches(a).sum((2, 3)))


@pytest.mark.parametrize(
    "compute",
    [
        lambda xp, x, w: windows(x.reshape(-1), 256) @ w[0],
        lambda xp, x, w: w.mT @ windows(x, 256).mT,
    ],
)
def test_windows_that_a_gpu_kernel_cannot_read_in_place(rng, monkeypatch, compute):
    monkeypatch.setenv("GALILEO_MATMUL_KERNEL", "tiled_large")
    a, w = (random(rng, s, np.int8).astype("f4") for s in [(2, 16_001), (2, 256, 20)])
    check(compute, a, w, most=PIECES)
