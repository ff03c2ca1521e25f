"""Matrix products against NumPy's in double precision, and exactly on whole numbers."""

import itertools

import numpy as np
import pytest

import galileo
from support import MULTIPLIED, assert_same, poisoned, random, relative_error, scattered, wide

# Below, at and above the tiles and slabs of each kernel, and large enough for a GPU to pack.
SIZES = [
    (1, 1, 1),
    (5, 15, 7),
    (6, 16, 1024),
    (7, 17, 1025),
    (31, 33, 17),
    (1, 1029, 300),
    (300, 1, 129),
    (127, 255, 63),
    (256, 512, 64),
    (129, 257, 513),
    (1280, 1280, 24),
    (1281, 1279, 41),
    (1024, 1536, 8),
]


def whole_numbers(rng, shape, dtype):
    """Values whose products and sums are exact in every type."""
    values = rng.integers(-9, 10, shape)
    return (
        values + 1j * rng.integers(-9, 10, shape) if np.dtype(dtype).kind == "c" else values
    ).astype(dtype)


def product(a, b):
    exact = np.result_type(a, b, np.float64)
    return np.asarray(a.astype(exact) @ b.astype(exact)).astype(np.result_type(a, b))


def stored(values, transposed):
    return galileo.asarray(values.T.copy()).T if transposed else galileo.asarray(values)


@pytest.mark.parametrize(("m", "n", "k"), SIZES)
@pytest.mark.parametrize("dtype", MULTIPLIED)
def test_sizes_in_every_transpose(rng, dtype, m, n, k):
    a, b = whole_numbers(rng, (m, k), dtype), whole_numbers(rng, (k, n), dtype)
    expected = product(a, b)
    for a_t, b_t, out_t in itertools.product([False, True], repeat=3):
        out = poisoned((n, m), dtype).T if out_t else poisoned((m, n), dtype)
        galileo.matmul(stored(a, a_t), stored(b, b_t), out=out)
        assert np.array_equal(np.asarray(out), expected), (a_t, b_t, out_t)


@pytest.mark.parametrize("dtype", MULTIPLIED[1:])
def test_rounding_error(rng, dtype):
    a, b = random(rng, (1200, 700), dtype), random(rng, (700, 1100), dtype)
    got = (galileo.asarray(a) @ galileo.asarray(b))[::37, ::41]
    assert relative_error(got, wide(a[::37]) @ wide(b[:, ::41])) < 8 * np.finfo(dtype).eps


@pytest.mark.parametrize(("m", "n", "k"), [(9, 5, 4), (1100, 1200, 530)])
@pytest.mark.parametrize("dtype", MULTIPLIED)
def test_alpha_and_beta_on_scattered_views(rng, dtype, m, n, k):
    a, b, c = (whole_numbers(rng, shape, dtype) for shape in [(m, k), (k, n), (m, n)])
    alpha, beta = (2 - 1j, 3j) if np.dtype(dtype).kind == "c" else (2, -3)
    out, base, twin, whole = scattered(rng, c)
    galileo.matmul(scattered(rng, a)[0], scattered(rng, b)[0], out=out, alpha=alpha, beta=beta)
    twin[...] = alpha * product(a, b) + beta * c
    assert np.array_equal(np.asarray(base), whole)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((7,), (7,)),
        ((7,), (3, 7, 5)),
        ((3, 4, 7), (7,)),
        ((2, 1, 3, 4, 7), (5, 1, 7, 6)),
        ((40, 130, 50), (50, 260)),
        ((2, 30, 128, 16), (2, 1, 16, 256)),
        ((0, 3, 4), (4, 2)),
        ((3, 4), (4, 0)),
    ],
)
def test_vectors_and_batches(rng, left, right):
    a, b = whole_numbers(rng, left, np.float32), whole_numbers(rng, right, np.float32)
    assert_same(galileo.asarray(a) @ galileo.asarray(b), product(a, b))
    assert_same(scattered(rng, a)[0] @ scattered(rng, b)[0], product(a, b))


def test_a_deep_dot_product_takes_no_workspace():
    with galileo.Context() as context:
        x = galileo.ones(3_000_000, dtype=galileo.float32)
        before = context.memory_stats().peak_bytes
        assert float(x @ x) == 3_000_000
        assert context.memory_stats().peak_bytes - before <= 4096


def test_k_of_zero_leaves_only_beta():
    a, b, out = galileo.empty((2, 0)), galileo.empty((0, 3)), galileo.full((2, 3), 7.0)
    assert_same(galileo.matmul(a, b, out=out, beta=2), np.full((2, 3), 14.0))
    assert_same(galileo.matmul(a, b, out=out), np.zeros((2, 3)))


def test_integers_wrap(rng):
    a, b = rng.integers(-(2**31), 2**31, (2, 70, 70), np.int32)
    assert_same(galileo.asarray(a) @ galileo.asarray(b), a @ b)


def test_mixed_types_and_a_wider_output(rng):
    a, b = whole_numbers(rng, (4, 9), np.int32), whole_numbers(rng, (9, 3), np.complex64)
    assert_same(galileo.asarray(a) @ galileo.asarray(b), a @ b)
    out = galileo.full((4, 4), 0.5j)
    assert_same(
        galileo.matmul(galileo.asarray(a), galileo.asarray(a).T, out=out, beta=1), a @ a.T + 0.5j
    )


@pytest.mark.parametrize("size", [5, 1280])
def test_an_output_that_is_also_an_input(rng, size):
    a = whole_numbers(rng, (size, size), np.float32)
    x = galileo.asarray(a)
    assert_same(galileo.matmul(x.T, x, out=x, beta=1), product(a.T, a) + a)


def test_an_infinity_reaches_only_its_own_row(rng):
    a, b = np.ones((1281, 41), np.float32), np.ones((41, 1279), np.float32)
    a[-1, -1] = np.inf
    got = np.asarray(galileo.asarray(a) @ galileo.asarray(b))
    assert (got[:-1] == 41).all()
    assert (got[-1] == np.inf).all()
