"""Each matrix kernel that the device has, forced in turn, on every type that it takes."""

import itertools

import numpy as np
import pytest

import galileo
from products import (
    SUMS,
    assert_holds,
    forcing,
    framed,
    matmul_launches,
    on_device,
    on_host,
    poison,
    whole_numbers,
)
from support import random

TYPES = ["int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
TYPES += ["complex32", "complex64", "complex128"]
SMALL_NUMBERS = ["int8", "float16", "bfloat16"]
DOUBLES = ["float64", "complex128"]

# The rows and columns that a task of each kernel covers, or for the CPU a register tile.
TILES = {
    "direct": (1, 1),
    "packed": (6, 16),
    "dots": (8, 64),
    "sweeps": (8, 16),
    "vector": (1, 128),
    "skinny": (8, 128),
    "tiled_small": (32, 32),
    "tiled_medium": (64, 64),
    "tiled_large": (128, 128),
    "mma_tiny": (32, 64),
    "mma_small": (64, 64),
    "mma_large": (128, 128),
    "wgmma_small": (64, 64),
    "wgmma_medium": (128, 128),
    "wgmma_large": (128, 256),
}


def runs(kernel):
    """Whether the planner can use `kernel` here, for float16."""
    with forcing(kernel), matmul_launches() as launched:
        one = galileo.ones((1, 1), dtype=galileo.float16)
        galileo.matmul(one, one)
    assert launched, "a product launches some kernel"
    return kernel in launched


def multiply(kernel, precision, *operands, **options):
    """`galileo.matmul`, which must run on `kernel` in `precision`."""
    with matmul_launches() as launched:
        result = galileo.matmul(*operands, precision=precision, **options)
    expected = kernel if precision == "default" else f"{kernel}_{precision}"
    assert [name for name in launched if name not in ("split_tf32", "combine")] == [expected]
    return result


def kernels():
    """The kernel, type and precision of each program that this device multiplies with.

    One kernel stands for each feature, and all the others that need that feature must then run.
    """
    is_cpu, has_mma, has_wgmma = map(runs, ["packed", "mma_small", "wgmma_small"])
    for kernel, dtype in itertools.product(TILES, TYPES):
        family, on_tensor_cores = kernel.partition("_")[0], dtype in SMALL_NUMBERS + DOUBLES
        modes = ["tf32", "split"] if dtype in ("float32", "complex64") else []
        if (kernel == "mma_large" and dtype in DOUBLES) or (
            kernel == "mma_tiny" and dtype != "float64"
        ):
            precisions = []
        elif family == "mma":
            precisions = (["default"] if on_tensor_cores else modes) * has_mma
        elif family == "wgmma":
            modes = modes[: 1 if kernel == "wgmma_large" else 2] * (dtype == "float32")
            precisions = (["default"] if dtype in SMALL_NUMBERS else modes) * has_wgmma
        elif kernel == "tiled_large" and has_mma and on_tensor_cores:
            precisions = []
        else:
            is_for_cpu = kernel in ("packed", "dots", "sweeps")
            precisions = ["default"] * (kernel == "direct" or is_for_cpu == is_cpu)
        yield from ((kernel, dtype, precision) for precision in precisions)


KERNELS = list(kernels())
each_kernel = pytest.mark.parametrize(
    ("kernel", "dtype", "precision"), KERNELS, indirect=["kernel"]
)


@pytest.fixture(scope="module")
def contexts():
    return {}


@pytest.fixture
def kernel(request, contexts):
    if request.param not in contexts:
        contexts.clear()
        contexts[request.param] = forcing(request.param)
    with contexts[request.param]:
        yield request.param


@each_kernel
def test_below_at_and_above_its_tile_in_every_transpose(rng, kernel, dtype, precision):
    rows, columns = TILES[kernel]
    sizes = [(max(rows - 1, 1), max(columns - 1, 1), 127), (rows, columns, 256), (3, 5, 1)]
    sizes += [(rows + 1, columns + 1, 257), (2 * rows + 9, 2 * columns + 16, 7)]
    forms = itertools.product([False, True], [False, True], [16, 3])
    for case, ((m, n, k), (a_turned, b_turned, margin)) in enumerate(
        itertools.product(sizes, forms)
    ):
        a, b = whole_numbers(rng, (m, k), dtype), whole_numbers(rng, (k, n), dtype)
        x, y = framed(a, dtype, a_turned, margin)[0], framed(b, dtype, b_turned, margin)[0]
        written, form = SUMS.get(dtype, dtype) if case % 3 else dtype, (case % 5 == 4, margin)
        out, frame = framed(np.full((m, n), poison(dtype), a.dtype), written, *form)
        multiply(kernel, precision, x, y, out=out)
        np.testing.assert_array_equal(
            on_host(frame),
            on_host(framed(a @ b, written, *form)[1]),
            f"{m} x {n} x {k}, case {case}",
        )


@each_kernel
@pytest.mark.parametrize("k", [40, 5003], ids=["shallow", "sliced"])
def test_factors_conjugates_and_broadcast_batches(rng, kernel, dtype, precision, k):
    m, n = (min(side + 3, 67) if k > 40 else side + 3 for side in TILES[kernel])
    alpha, beta = (2 - 1j, 3j) if "complex" in dtype else (2, -3)
    shapes = [(2, 1, m, k), (3, k, n), (2, 3, m, n)]
    for case, conjugate in enumerate(itertools.product([False, True], repeat=2)):
        a, b, c = (whole_numbers(rng, shape, dtype) for shape in shapes)
        x, y = framed(a, dtype, case == 1)[0], framed(b[::-1], dtype, case > 1)[0][::-1]
        out, _ = framed(
            c, SUMS.get(dtype, dtype) if case % 2 else dtype, margin=3 if case == 3 else 16
        )
        multiply(kernel, precision, x, y, out=out, alpha=alpha, beta=beta, conjugate=conjugate)
        left, right = (np.conj(z) if does else z for z, does in zip((a, b), conjugate, strict=True))
        assert_holds(out, alpha * (left @ right) + beta * c)


@each_kernel
def test_many_tasks_with_rounding_or_wrapping(rng, kernel, dtype, precision):
    """More tiles than a GPU runs at once, and more than one block of the CPU's."""
    is_large = "mma" in kernel or kernel == "packed"
    m, n, k = (1600, 3100, 300) if is_large else (9 * TILES[kernel][0] + 1, 2100, 300)
    shapes = [(m, k), (k, n)]
    if "int" in dtype:
        limits = np.iinfo(dtype)
        a, b = (rng.integers(limits.min, limits.max, shape, dtype, True) for shape in shapes)
        got = multiply(kernel, precision, galileo.asarray(a), galileo.asarray(b))
        return np.testing.assert_array_equal(np.asarray(got)[::37], a[::37] @ b, strict=True)
    drawn = np.complex128 if "complex" in dtype else np.float64
    x, y = (on_device(random(rng, shape, drawn), dtype) for shape in shapes)
    sums = SUMS.get(dtype, dtype)
    got = multiply(kernel, precision, x, y, dtype=getattr(galileo, sums))
    expected = on_host(x) @ on_host(y)
    error = np.linalg.norm(on_host(got) - expected) / np.linalg.norm(expected)
    assert error < (4e-4 if precision == "tf32" else 8 * np.finfo(sums).eps)


@each_kernel
def test_the_edge_cases_of_blas(kernel, dtype, precision):
    def product(a, b, c, **options):
        a, b, out = (on_device(np.asarray(z, float), dtype) for z in (a, b, c))
        if a.size == 0:  # No kernel is forced on a product with nothing to add up.
            return galileo.matmul(a, b, out=out, precision=precision, **options)
        return multiply(kernel, precision, a, b, out=out, **options)

    assert_holds(product([[1]], [[1]], [[poison(dtype)]]), [[1]])
    nothing = np.ones((2, 0)), np.ones((0, 3)), np.full((2, 3), 7)
    assert_holds(product(*nothing), np.zeros((2, 3)))
    assert_holds(product(*nothing, beta=2), np.full((2, 3), 14))

    values = np.arange(144.0 * 144).reshape(144, 144) % 7 - 3
    x = on_device(values, dtype)
    multiply(kernel, precision, x.T, x, out=x, beta=1)
    assert_holds(x, values.T @ values + values)


@pytest.mark.parametrize(
    ("kernel", "dtype", "precision"), [k for k in KERNELS if "float" in k[1]], indirect=["kernel"]
)
def test_an_infinity_reaches_only_its_own_row_and_column(kernel, dtype, precision):
    a, b = np.ones((131, 41)), np.ones((41, 133))
    a[-1, -1] = b[-1, -1] = np.inf
    got = on_host(multiply(kernel, precision, on_device(a, dtype), on_device(b, dtype)))
    assert (got[:-1, :-1] == 41).all()
    edge = np.concatenate([got[-1], got[:, -1]])
    np.testing.assert_array_equal(edge, np.nan if precision == "split" else np.inf)


def test_a_kernel_that_the_device_lacks_gives_way_to_another():
    assert runs("packed") != runs("vector")


def test_a_deep_product_is_added_up_in_a_second_launch():
    thin = "dots" if runs("dots") else "vector"
    with forcing(thin), matmul_launches() as launched:
        x = galileo.ones(1 << 18, dtype=galileo.float32)
        assert float(x @ x) == 1 << 18
    assert launched == [thin, "combine"]


def test_launches_are_logged_only_on_request(monkeypatch):
    monkeypatch.delenv("GALILEO_LOG_LAUNCHES", raising=False)
    with galileo.Context(), matmul_launches() as launched:
        assert float(galileo.ones(3) @ galileo.ones(3)) == 3
    assert launched == []


def test_an_unknown_kernel_is_refused(monkeypatch):
    monkeypatch.setenv("GALILEO_MATMUL_KERNEL", "fastest")
    with pytest.raises(ValueError, match=r"GALILEO_MATMUL_KERNEL.*fastest.*wgmma_large"):
        galileo.Context()
