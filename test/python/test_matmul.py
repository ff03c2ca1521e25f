"""The rules of the matrix products, with the kernels that the planner picks."""

import itertools
import os

import numpy as np
import pytest

import galileo
from products import FLOATS, SUMS, TYPES, assert_holds, framed, on_device, poison, whole_numbers
from support import assert_same, random, relative_error, scattered

HAS_TENSOR_CORES = (
    "NVIDIA" in galileo.Device().platform and "GALILEO_KERNEL_STYLE" not in os.environ
)

# Tiny, thin either way, deep, shallow, and large.
SIZES = [
    (1, 1, 1),
    (5, 15, 7),
    (1, 1029, 300),
    (1, 1029, 12544),
    (300, 1, 129),
    (8, 300, 1025),
    (300, 7, 513),
    (3, 2, 70_001),
    (33, 31, 9000),
    (129, 257, 513),
    (1024, 1536, 8),
    (1281, 1279, 41),
]


def small(rng, shape, dtype=np.float32):
    return whole_numbers(rng, shape, np.dtype(dtype).name).astype(dtype)


def growth_of_memory(function, *operands):
    """The most bytes that `function` takes of the arrays with these shapes and types."""
    with galileo.Context() as context:
        arrays = [galileo.ones(shape, dtype=getattr(galileo, dtype)) for shape, dtype in operands]
        before = context.memory_stats().peak_bytes
        function(*arrays)
        return context.memory_stats().peak_bytes - before


@pytest.mark.parametrize(("m", "n", "k"), SIZES)
@pytest.mark.parametrize("dtype", ["int8", "uint16", "float16", "float32", "complex128"])
def test_sizes_in_every_transpose(rng, dtype, m, n, k):
    a, b = whole_numbers(rng, (m, k), dtype), whole_numbers(rng, (k, n), dtype)
    for a_turned, b_turned in itertools.product([False, True], repeat=2):
        out, _ = framed(np.full((m, n), poison(dtype)), dtype, a_turned != b_turned)
        galileo.matmul(framed(a, dtype, a_turned)[0], framed(b, dtype, b_turned)[0], out=out)
        assert_holds(out, a @ b)


@pytest.mark.parametrize(("m", "n", "k"), [(9, 5, 4), (2, 300, 530), (1100, 1200, 530)])
@pytest.mark.parametrize("dtype", [np.int32, np.float16, np.float32, np.float64, np.complex64])
def test_alpha_and_beta_on_scattered_views(rng, dtype, m, n, k):
    a, b, c = (small(rng, shape, dtype) for shape in [(m, k), (k, n), (m, n)])
    alpha, beta = (2 - 1j, 3j) if np.dtype(dtype).kind == "c" else (2, -3)
    out, base, twin, whole = scattered(rng, c)
    galileo.matmul(scattered(rng, a)[0], scattered(rng, b)[0], out=out, alpha=alpha, beta=beta)
    twin[...] = alpha * (a.astype(np.result_type(a, "f8")) @ b) + beta * c
    assert np.array_equal(np.asarray(base), whole)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((7,), (7,)),
        ((7,), (3, 7, 5)),
        ((3, 4, 7), (7,)),
        ((2, 1, 3, 4, 7), (5, 1, 7, 6)),
        ((40, 130, 50), (50, 260)),
        ((40, 1, 50), (50, 260)),
        ((130, 50), (40, 50, 1)),
        ((2, 30, 128, 16), (2, 1, 16, 256)),
        ((1000, 32, 32), (1000, 32, 32)),
        ((5000, 3, 3), (5000, 3, 3)),
        ((2, 1) * 7 + (3, 4), (1, 2) * 7 + (4, 2)),
        ((0, 3, 4), (4, 2)),
        ((3, 4), (4, 0)),
    ],
)
def test_vectors_and_batches(rng, left, right):
    a, b = small(rng, left), small(rng, right)
    assert_same(galileo.asarray(a) @ galileo.asarray(b), a @ b)
    if a.ndim < 9:
        assert_same(scattered(rng, a)[0] @ scattered(rng, b)[0], a @ b)


@pytest.mark.parametrize("dtype", ["float16", "float64"])
def test_inputs_that_repeat_their_rows(rng, dtype):
    row, samples = whole_numbers(rng, 640, dtype), whole_numbers(rng, 8 * 900 + 632, dtype)
    a = galileo.broadcast_to(on_device(row, dtype), (700, 640))
    b = galileo.sliding_window(on_device(samples, dtype), 640, step=8).T
    frames = np.lib.stride_tricks.sliding_window_view(samples, 640)[::8]
    assert_holds(a @ b, np.tile(frames @ row, (700, 1)))


@pytest.mark.parametrize("dtype", TYPES)
def test_each_type_gives_itself_and_integers_wrap(rng, dtype):
    a, b = whole_numbers(rng, (2, 70, 70), dtype) * (2**20 + 1 if "int" in dtype else 1)
    x, y = on_device(a, dtype), on_device(b, dtype)
    assert (x @ y).dtype == x.dtype
    if "int" in dtype:
        assert_same(x @ y, np.asarray(x) @ np.asarray(y))
    else:
        assert_holds(x @ y, a @ b)


@pytest.mark.parametrize(("dtype", "sums"), SUMS.items())
def test_narrow_types_add_up_wide_and_can_write_that(dtype, sums):
    x = on_device(np.full((20, 3001), 3), dtype)
    expected, wide = np.full((20, 20), 9 * 3001), getattr(galileo, sums)
    assert_holds(x @ x.T, expected)
    assert galileo.matmul(x, x.T, dtype=wide).dtype == wide
    assert_holds(galileo.matmul(x, x.T, dtype=wide), expected)
    for out in [galileo.ones((20, 20), dtype=t) for t in (wide, galileo.complex128)]:
        assert_holds(galileo.matmul(x, x.T, out=out, alpha=2, beta=1), 2 * expected + 1)


def test_other_integers_wrap_before_they_widen_unless_dtype_is_given(rng):
    a = rng.integers(0, 256, (30, 30), np.uint8)
    x, out = galileo.asarray(a), galileo.ones((30, 30), dtype=galileo.int32)
    assert_same(galileo.matmul(x, x, out=out, beta=1), (a @ a).astype(np.int32) + 1)
    assert_same(galileo.matmul(x, x, dtype=galileo.int32), np.matmul(a, a, dtype=np.int32))


def test_a_product_of_bools_is_true_where_any_term_is(rng):
    a, b = rng.random((2, 70, 256)) < 0.05, rng.random((256, 90)) < 0.05
    a[0, 0] = b[:, 0] = True
    x, y = galileo.asarray(a), galileo.asarray(b)
    assert_same(x @ y, a @ b)
    assert_same(galileo.tensordot(x, y, 1), a @ b)
    assert_same(galileo.vecdot(x, y[:, 1]), a @ b[:, 1])
    assert_same(galileo.matmul(x, y, out=galileo.ones((2, 70, 90), "i2")), (a @ b).astype("i2"))
    assert_same(x[..., :0] @ y[:0], np.zeros((2, 70, 90), bool))


def test_mixed_types_and_another_output(rng):
    a, b = small(rng, (4, 9), np.int32), small(rng, (9, 3), np.complex64)
    x = galileo.asarray(a)
    assert_same(x @ galileo.asarray(b), a @ b)
    out = galileo.full((4, 4), 0.5j)
    assert_same(galileo.matmul(x, x.T, out=out, alpha=0.5, beta=1), a @ a.T / 2 + 0.5j)
    y, out = galileo.astype(x, galileo.float64), galileo.empty((4, 4), dtype=galileo.float16)
    assert_same(galileo.matmul(y, y.T, out=out), (a @ a.T).astype(np.float16))


def test_an_output_that_is_also_an_input(rng):
    a = small(rng, (1280, 1280))
    x = galileo.asarray(a)
    assert_same(galileo.matmul(x.T, x, out=x, beta=1), a.T @ a + a)


@pytest.mark.parametrize("k", [40, 256, 700, 6000])
@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_the_error_of_each_precision(rng, dtype, k):
    a, b = random(rng, (1500, k), dtype), random(rng, (k, 1400), dtype)
    x, y, expected = galileo.asarray(a), galileo.asarray(b), a[::37].astype("c16") @ b[:, ::41]
    default, tf32, split = (
        relative_error(galileo.matmul(x, y, precision=precision)[::37, ::41], expected)
        for precision in ("default", "tf32", "split")
    )
    assert default < np.finfo(dtype).eps * np.sqrt(k) / 3
    assert split <= 2 * default
    if not HAS_TENSOR_CORES:
        assert tf32 == split == default
    elif k > 256:
        assert 1e-4 < tf32 < 4e-4
        assert split != default


@pytest.mark.parametrize("scale", [2.0**-100, 2.0**125])
def test_split_keeps_its_accuracy_across_its_range(rng, scale):
    a, b = (rng.uniform(1, 8, (2, 1024, 1024)) * [[[scale]], [[2.0**-20 / scale**0.5]]]).astype(
        "f4"
    )
    a[0, 0] = np.finfo("f4").max if scale > 1 else a[0, 0]
    got = galileo.matmul(galileo.asarray(a), galileo.asarray(b), precision="split")
    assert relative_error(got[::31], a[::31].astype("f8") @ b) < 1e-6


def test_a_deep_dot_product_does_not_stall():
    x = galileo.ones(2**25 + 64, dtype=galileo.float32)
    assert float(x @ x) == 2**25 + 64


@pytest.mark.parametrize(
    ("m", "n", "k"), [(1, 1, 3_000_000), (9, 9, 100_001), (1001, 999, 1003), (3000, 3000, 17)]
)
@pytest.mark.parametrize(
    ("dtype", "precision"),
    [*((t, "default") for t in ("int8", "float16", "float32", "float64")), ("float32", "split")],
)
def test_workspace_is_no_larger_than_the_padded_inputs(dtype, precision, m, n, k):
    taken = growth_of_memory(
        lambda a, b, c: galileo.matmul(a, b, out=c, precision=precision),
        *((shape, dtype) for shape in [(m, k), (k, n), (m, n)]),
    )
    padded = sum(-(-size // 128) * 128 if size > 9 else size for size in (m, n)) * (k + 127)
    assert taken <= padded * np.dtype(dtype).itemsize * (3 if precision == "split" else 1)


@pytest.mark.parametrize(
    ("left", "right", "axis"),
    [
        ((7,), (7,), -1),
        ((300, 70), (300, 70), -1),
        ((3000, 70), (3000, 70), 0),
        ((5, 1, 40), (6, 40), -1),
        ((4, 40, 3), (40, 1), -2),
        ((2,) * 16, (2,) * 16, 3),
        ((3, 0), (3, 0), -1),
    ],
)
@pytest.mark.parametrize("dtype", [np.int16, np.complex64])
def test_vecdot(rng, dtype, left, right, axis):
    a, b = small(rng, left, dtype), small(rng, right, dtype)
    expected = np.vecdot(a, b, axis=axis)
    assert_same(galileo.vecdot(galileo.asarray(a), galileo.asarray(b), axis=axis), expected)
    out = galileo.empty(expected.shape, dtype=galileo.complex128)
    galileo.linalg.vecdot(galileo.asarray(a), galileo.asarray(b), axis=axis, out=out)
    assert_same(out, expected.astype(np.complex128))


@pytest.mark.parametrize(
    ("left", "right", "axes"),
    [
        ((3, 4, 5), (4, 5, 6), 2),
        ((3, 4), (5,), 0),
        ((), (), 0),
        ((3, 4), (3, 4), 2),
        ((3, 4, 5), (4, 3, 2), ([1, 0], [0, 1])),
        ((20, 4, 30), (7, 30, 20), ([0, -1], [-1, 1])),
        ((3, 4), (5, 3), (0, 1)),
        ((3, 0), (0, 2), 1),
    ],
)
def test_tensordot(rng, left, right, axes):
    a, b = small(rng, left), small(rng, right)
    expected = np.tensordot(a, b, axes)
    assert_same(galileo.tensordot(galileo.asarray(a), galileo.asarray(b), axes=axes), expected)
    out, base, twin, whole = scattered(rng, np.full_like(expected, np.nan))
    galileo.linalg.tensordot(scattered(rng, a)[0], scattered(rng, b)[0], axes=axes, out=out)
    twin[...] = expected
    assert_same(base, whole)


@pytest.mark.parametrize("dtype", FLOATS)
def test_many_small_products_and_short_rows(rng, dtype):
    for shapes in [
        ((1001, 2), (2, 2)),
        ((3, 700, 3), (3, 3, 5)),
        ((35, 9, 9),) * 2,
        ((5, 17, 2, 16), (17, 16, 13)),
    ]:
        a, b = (whole_numbers(rng, shape, dtype) for shape in shapes)
        x, y = on_device(a, dtype), on_device(b, dtype)
        assert_holds(x @ y, a @ b)
        out = galileo.matmul(x, y, out=x @ y, alpha=2, beta=3, conjugate=(True, False))
        assert_holds(out, 2 * a.conj() @ b + 3 * a @ b)
        assert_holds(galileo.vecdot(x, x), np.vecdot(a, a))
