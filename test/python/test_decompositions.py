"""Scaled residuals and loss of orthogonality, as LAPACK's own tests measure them."""

import os
from unittest import mock

import numpy as np
import pytest
import scipy.fft

import galileo
from galileo import linalg
from products import matmul_launches
from support import COMPLEXES, FLOATS, assert_close, assert_same, random, scattered

TYPES = pytest.mark.parametrize("dtype", FLOATS + COMPLEXES)
KINDS = ["random", "ill-conditioned", "deficient", "clustered", "graded", "huge", "tiny", "zero"]
# Around the edges of panels, of what one launch takes, and of blocks of reflections.
SIZES = [0, 1, 2, 3, 8, 9, 16, 17, 31, 32, 33, 34, 65, 66, 96, 97, 129, 131, 290]
SHAPES = [(n, n) for n in SIZES] + [
    (0, 3),
    (4, 0),
    (7, 3),
    (3, 7),
    (128, 32),
    (129, 9),
    (40, 150),
    (700, 70),
    (20, 300),
]


def adjoint(x):
    return x.mT.conj()


def exact(x):
    return np.asarray(x).astype(np.result_type(np.asarray(x), "f8"))


def made(rng, kind, shape, dtype, is_hermitian=False):
    (m, n), info = shape, np.finfo(dtype)
    k, grades = min(shape), lambda count: float(info.eps) ** np.linspace(0, 0.45, count)
    a = exact(random(rng, shape, dtype))
    values = {
        "ill-conditioned": grades(k) ** 2,
        "deficient": np.arange(k) % 3 == 0,
        "clustered": 1 + 4 * float(info.eps) * np.arange(k),
    }
    if kind in values:
        u, v = (np.linalg.qr(exact(random(rng, (side, k), dtype)))[0] for side in shape)
        a = u * values[kind] @ adjoint(u if is_hermitian else v)
    a = a + adjoint(a) if is_hermitian else a
    a = grades(m)[::-1, None] * a * grades(n)[::-1] if kind == "graded" else a
    scales = {"huge": float(info.max) ** 0.8, "tiny": float(info.tiny) ** 0.7, "zero": 0}
    return (a * scales.get(kind, 1)).astype(dtype)


def kinds_for(shape):
    return KINDS if max(shape) < 140 else KINDS[:3]


def size(x):
    return np.abs(x).sum(axis=-2).max(axis=-1, initial=0)


def assert_small(residual, scale, dtype, *context):
    bound = 30 * max(*residual.shape[-2:], 1) * np.finfo(dtype).eps * scale
    assert (size(residual) <= bound).all(), context


def assert_orthonormal(q, dtype, *context):
    lost = adjoint(q) @ q - np.eye(q.shape[-1])
    assert_small(lost, max(q.shape[-2], 1) / max(q.shape[-1], 1), dtype, *context)


def check_cholesky(a, x, kind=""):
    factor = exact(linalg.cholesky(x))
    assert_same(factor, np.tril(factor))
    assert_small(factor @ adjoint(factor) - a, size(a), a.dtype, kind)


def lu_residual(a, x):
    """It also checks that pivoting has bounded the lower factor."""
    factors, pivots = map(np.asarray, linalg.lu_factor(x))
    (m, n), swapped = a.shape, exact(a)
    for k, row in enumerate(pivots):
        swapped[[k, row]] = swapped[[row, k]]
    lower = np.tril(exact(factors), -1)[:, :m] + np.eye(m, min(m, n))
    assert np.abs(lower).max(initial=0) <= (1.415 if np.iscomplexobj(a) else 1)
    return lower @ np.triu(factors)[:n] - swapped


def check_lu(a, x, kind=""):
    assert_small(lu_residual(a, x), size(a), a.dtype, kind)


def check_solve(a, x, b, kind=""):
    solution = exact(linalg.solve(x, b))
    assert_small(a @ solution - b, size(a) * size(solution), a.dtype, kind)


def check_qr(a, x, kind=""):
    for mode in ("reduced", "complete"):
        q, r = map(exact, linalg.qr(x, mode=mode))
        assert q.shape[-1] == (a.shape[-2] if mode == "complete" else min(a.shape[-2:]))
        assert_same(r, np.triu(r))
        assert not np.linalg.diagonal(r).imag.any()
        assert_small(q @ r - a, size(a), a.dtype, kind)
        assert_orthonormal(q, a.dtype, kind)
    assert_same(exact(linalg.qr(x, mode="r")), r[..., : a.shape[-1], :])


def check_eigh(a, x, kind=""):
    values, vectors = map(exact, linalg.eigh(x))
    assert (np.diff(values) >= 0).all()
    assert_small(vectors * values[..., None, :] @ adjoint(vectors) - a, size(a), a.dtype, kind)
    assert_orthonormal(vectors, a.dtype, kind)
    assert_same(exact(linalg.eigvalsh(x)), values)


def check_svd(a, x, kind=""):
    k = min(a.shape[-2:])
    for is_full in (False, True)[: 1 + (a.shape[-1] != a.shape[-2])]:
        u, values, vh = map(exact, linalg.svd(x, full_matrices=is_full))
        assert (u.shape[-1], vh.shape[-2]) == (a.shape[-2:] if is_full else (k, k))
        assert (np.diff(values, append=0) <= 0).all()
        product = u[..., :k] * values[..., None, :] @ vh[..., :k, :]
        assert_small(product - a, size(a), a.dtype, kind)
        assert_orthonormal(u, a.dtype, kind)
        assert_orthonormal(adjoint(vh), a.dtype, kind)
    assert_same(exact(linalg.svdvals(x)), values)


@TYPES
@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("check", [check_lu, check_qr, check_svd])
def test_any_matrix(rng, check, shape, dtype):
    for kind in kinds_for(shape):
        a = made(rng, kind, shape, dtype)
        check(a, scattered(rng, a)[0], kind)


@TYPES
@pytest.mark.parametrize("n", SIZES)
def test_hermitian_matrices_from_one_triangle(rng, n, dtype):
    junk = np.triu(np.full((n, n), np.nan, dtype), 1)
    for kind in kinds_for((n, n)):
        a = made(rng, kind, (n, n), dtype, is_hermitian=True)
        check_eigh(a, galileo.asarray(a + junk), kind)
        if kind != "zero":
            least = np.linalg.eigvalsh(exact(a)).min(initial=0)
            a += (size(a) * n * np.finfo(dtype).eps * 4 - least) * np.eye(n)
            check_cholesky(a, galileo.asarray(a + junk), kind)
    a = made(rng, "clustered", (n, n), dtype, is_hermitian=True) + junk
    x, turned = galileo.asarray(a), galileo.asarray(adjoint(a))
    assert_close(linalg.cholesky(turned, upper=True), adjoint(np.asarray(linalg.cholesky(x))))
    assert_same(linalg.eigh(turned, "U")[1], np.asarray(linalg.eigh(x)[1]))


@TYPES
@pytest.mark.parametrize("n", SIZES)
def test_systems(rng, n, dtype):
    for kind in ["random", "ill-conditioned", "graded", "huge", "tiny"]:
        a = made(rng, kind, (n, n), dtype)
        for columns in (1, 33):
            check_solve(a, galileo.asarray(a), a @ random(rng, (n, columns), dtype), kind)
    a, b = made(rng, "clustered", (n, n), dtype), random(rng, (n, 70), dtype)
    assert_small(a @ exact(linalg.inv(a)) - np.eye(n), size(a) ** 2, dtype)
    for got, expected in zip(
        (linalg.det(a), *linalg.slogdet(a)),
        (np.linalg.det(exact(a)), *np.linalg.slogdet(exact(a))),
        strict=True,
    ):
        assert abs(exact(got) - expected) <= 30 * n * np.finfo(dtype).eps
    a += 2 * np.eye(n, dtype=dtype)
    for lower, unit in [(True, False), (False, False), (False, True)]:
        solution = exact(linalg.solve_triangular(a, b, lower=lower, unit_diagonal=unit))
        used = np.triu(a, 1) + np.eye(n) if unit else np.tril(a) if lower else np.triu(a)
        assert_small(used @ solution - b, size(used) * size(solution), dtype)


@TYPES
@pytest.mark.parametrize(
    "shape",
    [
        (300, 3, 3),
        (2, 150, 16, 16),
        (3, 20, 20),
        (2, 2, 40, 40),
        (9, 99, 99),
        (0, 5, 5),
        (0, 99, 99),
    ],
    ids=str,
)
def test_batches(rng, shape, dtype):
    a = random(rng, shape, dtype)
    x, definite = scattered(rng, a)[0], a @ adjoint(a) + np.eye(shape[-1], dtype=dtype)
    check_solve(a, x, random(rng, (*shape[:-1], 2), dtype))
    check_qr(a[..., 1:], x[..., 1:])
    check_svd(a, x)
    check_svd(a[..., 1:, :], x[..., 1:, :])
    check_eigh(definite, galileo.asarray(definite))
    check_cholesky(definite, galileo.asarray(definite))


@TYPES
@pytest.mark.parametrize("shape", [(8192, 1), (9001, 11), (70_000, 3)], ids=str)
def test_a_tall_matrix_in_slices(rng, shape, dtype):
    for kind in ["random", "deficient", "huge", "zero"]:
        a = made(rng, kind, shape, dtype)
        q, r = map(exact, linalg.qr(scattered(rng, a)[0]))
        assert_same(r, np.triu(r))
        assert_same(exact(linalg.qr(a, mode="r")), r)
        # The bound is that for the shorter side, as the longer one's would hide a wrong row.
        assert_small(np.linalg.qr(q @ r - a, mode="r"), size(r), dtype, kind)
        assert_small(adjoint(q) @ q - np.eye(shape[1]), 1, dtype, kind)
    u, values, vh = map(exact, linalg.svd(a.T + 1, full_matrices=False))
    assert_small(u * values @ vh - 1, shape[1], dtype)


@TYPES
def test_a_panel_with_more_rows_than_a_gpus_registers_hold(rng, dtype):
    """It has too many columns for QR to cut it into slices."""
    for kind in KINDS:
        a = made(rng, kind, (4500, 71), dtype)
        q, r = map(exact, linalg.qr(a))
        for residual in (lu_residual(a, a), q @ r - a):
            assert_small(np.linalg.qr(residual, mode="r"), size(r), dtype, kind)
        assert_small(adjoint(q) @ q - np.eye(71), 1, dtype, kind)


@pytest.mark.parametrize("dtype", ["f8", "c8"])
def test_a_matrix_that_is_reduced_in_panels(rng, dtype):
    """A GPU has panels only past 4096 rows. The matrix is built from its spectrum."""
    n = 4100 if galileo.Device().kind == "gpu" else 200
    values, turn = np.sort(rng.uniform(1, 2, n)), scipy.fft.dct if dtype == "f8" else scipy.fft.fft
    a = turn(adjoint(turn(np.diag(rng.permutation(values)), norm="ortho")), norm="ortho")
    for got in (linalg.eigvalsh(a.astype(dtype)), linalg.svdvals(a.astype(dtype))[::-1]):
        assert np.abs(exact(got) - values).max() < 30 * n**0.5 * np.finfo(dtype).eps


@TYPES
@pytest.mark.parametrize(("n", "columns"), [(1, 1), (3, 1), (7, 32), (16, 16), (31, 2), (32, 32)])
def test_many_small_systems(rng, n, columns, dtype):
    kinds = ["random", "ill-conditioned", "graded", "huge", "tiny"] * 7
    a = np.stack([made(rng, kind, (n, n), dtype) for kind in kinds])
    x, b = scattered(rng, a)[0], a @ random(rng, (n, columns), dtype)
    check_solve(a, x, b)
    inverse = exact(linalg.inv(x))
    assert_small(a @ inverse - np.eye(n), size(a) * size(inverse), dtype)
    # One vector serves the whole batch.
    assert_same(exact(linalg.solve(x, np.eye(n, dtype=dtype)[0])), inverse[..., 0])


@pytest.mark.parametrize("dtype", FLOATS)
def test_entries_near_the_ends_of_the_range(dtype):
    info = np.finfo(dtype)
    a = np.full((1000, 2), info.max / 300, dtype)
    assert np.abs(exact(linalg.qr(a).R[0]) / a[0]) == pytest.approx([1000**0.5] * 2, rel=1e-4)
    tiny = np.full(17, info.tiny / 16, dtype)
    assert_same(linalg.solve_triangular(np.diag(tiny), tiny), np.ones(17, dtype))


@pytest.mark.parametrize("count", [40, 5000])
def test_equal_rows_are_singular_in_any_batch(rng, count):
    a = random(rng, (count, 4, 4), "f8")
    a[-3, 3] = a[-3, 1]
    with pytest.raises(np.linalg.LinAlgError, match=rf"at index \({count - 3},\) is singular"):
        linalg.inv(a)


@pytest.mark.parametrize("dtype", FLOATS)
def test_a_large_matrix_of_equal_rows_is_singular(rng, dtype):
    a = np.tile(random(rng, (60, 1, 50), dtype), (1, 50, 1))
    assert not np.asarray(linalg.det(a)).any()
    assert not np.triu(linalg.lu_factor(a)[0])[:, 1:].any()


@pytest.mark.parametrize("dtype", FLOATS)
def test_spectra_that_deflate_or_crowd_the_poles(rng, dtype):
    n, eps = 210, float(np.finfo(dtype).eps)
    glue = np.where(np.arange(n - 1) % 21 == 20, eps**0.5, 1)
    for diagonal, beside in [
        (np.abs(np.arange(n) % 21 - 10), glue),
        (np.full(n, 2), np.full(n - 1, -1)),
        (np.ones(n), np.full(n - 1, 9 * eps)),
        (np.zeros(n), np.sqrt(np.arange(1, n) * np.arange(n - 1, 0, -1))),
        (eps ** np.linspace(0, 2, n), eps ** np.linspace(0, 2, n - 1)),
        (rng.standard_normal(n), eps ** rng.random(n - 1)),
    ]:
        a = (np.diag(diagonal) + np.diag(beside, 1)).astype(dtype)
        check_svd(a, a)
        check_eigh(a + np.tril(a.T, -1), a.T)


@pytest.mark.parametrize("n", [6, 40, 100])
def test_bidiagonal_matrices_with_zeros_and_wilkinsons_close_pairs(rng, n):
    for _ in range(20):
        a = np.diag(rng.integers(-1, 2, n)) + np.diag(rng.integers(-1, 2, n - 1), 1) + 0.0
        check_svd(a, a)
        check_eigh(a + a.T, a + a.T)
    close = np.diag(np.abs(np.arange(n) - n // 2)) + np.eye(n, k=1) + np.eye(n, k=-1)
    check_eigh(close, close)


@pytest.mark.parametrize(
    ("left", "right"),
    [((2, 1), (3, 5, 2)), ((), (2, 3, 5, 1)), ((2, 3), (5,)), ((1, 3), (2, 1, 5, 4))],
)
def test_the_batches_of_a_system_broadcast(rng, left, right):
    a, b = random(rng, (*left, 5, 5), "f8") + 5 * np.eye(5), random(rng, right, "c8")
    assert_close(linalg.solve(a, b), np.linalg.solve(a, b), slack=64)


def test_a_broadcast_matrix_is_factored_once(rng):
    with galileo.Context() as context:
        linalg.solve(
            galileo.asarray(random(rng, (200, 200), "f4")), galileo.ones((500, 200, 1), "f4")
        )
        assert context.memory_stats().peak_bytes < 500 * 200 * 200


@pytest.mark.parametrize("function", ["cholesky", "inv", "qr", "eigh", "svd"])
def test_a_batch_of_small_matrices_takes_one_launch_beside_its_copies(function):
    with mock.patch.dict(os.environ, GALILEO_LOG_LAUNCHES="1"), galileo.Context():
        x = galileo.ones((50, 32, 32), "f4") + galileo.eye(32, dtype="f4")
        with matmul_launches(r"((?:linalg|matmul)_\w+)") as launched:
            getattr(linalg, function)(x)
    assert len(launched) == 1


@pytest.mark.parametrize("n", [3, 50, 150])
def test_a_failure_names_its_matrix(n):
    a = np.tile(np.eye(n), (2, 3, 1, 1))
    a[1, 2, n - 1, n - 1] = 0
    for call, words in [
        (linalg.inv, f"is singular: its pivot {n - 1} "),
        (lambda a: linalg.solve(a, np.ones(n)), "is singular"),
        (lambda a: linalg.solve_triangular(a, np.ones(n)), "is singular"),
        (lambda a: linalg.matrix_power(a, -2), "is singular"),
        (linalg.cholesky, f"is not positive definite: its leading minor of order {n} "),
    ]:
        with pytest.raises(np.linalg.LinAlgError, match=rf"at index \(1, 2\) {words}"):
            call(a)
    assert [float(x[1, 2]) for x in (linalg.det(a), *linalg.slogdet(a))] == [0, 0, -np.inf]
    assert [float(linalg.cond(a, p)[1, 2]) for p in (1, 2, "nuc")] == [np.inf] * 3


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("n", [1, 5, 40, 100])
def test_no_iteration_hangs_on_what_is_not_finite(rng, n, bad):
    a = random(rng, (2, n, n), "f4")
    a[1, -1, 0] = bad
    for function in (linalg.eigh, linalg.eigvalsh, linalg.svd, linalg.svdvals, linalg.pinv):
        with pytest.raises(np.linalg.LinAlgError, match=r"\(1,\) has an entry that is not finite"):
            function(a)
    assert not np.isfinite(np.asarray(linalg.qr(a).R[1])).all()
    assert not np.isfinite(np.asarray(linalg.lu_factor(a)[0][1])).all()


@TYPES
@pytest.mark.parametrize("shape", [(9, 6), (6, 9), (80, 50)], ids=str)
def test_what_follows_from_the_svd(rng, shape, dtype):
    a, b = made(rng, "deficient", shape, dtype), random(rng, (shape[0], 2), dtype)
    rank = -(-min(shape) // 3)
    assert int(linalg.matrix_rank(a)) == int(linalg.lstsq(a, b)[2]) == rank
    inverse = np.linalg.pinv(exact(a), rtol=0.01)
    assert_small(exact(linalg.pinv(a)) - inverse, 1, dtype)
    assert_small(exact(linalg.lstsq(a, b)[0]) - inverse @ b, size(b), dtype)
    norms = [float(linalg.matrix_norm(a, ord=order)) for order in (2, -2, "nuc")]
    assert norms == pytest.approx([1, 0, rank], abs=1e-4)


def test_other_types_compute_as_floats():
    whole = np.array([[2, 1], [1, 1]])
    assert_close(linalg.matrix_power(whole, -2), np.array([[2.0, -3], [-3, 5]]))
    assert_close(linalg.inv(whole.astype("f2")), np.array([[1, -1], [-1, 2]], "f4"))
