"""Solvers and decompositions, with NumPy's names for their arguments and the standard's results."""

from __future__ import annotations

import math
from typing import Any, Literal, NamedTuple

from numpy.linalg import LinAlgError

from .._core.array import Array
from .._core.calls import run, run_for_several
from .._core.operands import Operand, as_array, as_arrays
from .._native import lib
from .creation import asarray
from .manipulation import moveaxis
from .reductions import count_nonzero
from .views import reshape

# In the order of the GALILEO_MATRIX_NORM constants.
_MATRIX_NORMS = ("fro", 1, -1, math.inf, -math.inf, 2, -2, "nuc")


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def norm_constant(order: object) -> int:
    if order not in _MATRIX_NORMS:
        raise ValueError(f"ord is {order!r}, which is no matrix norm")
    return 1 + _MATRIX_NORMS.index(order)


def _matrices(a: Operand, is_square: bool = False) -> Array:
    """NumPy raises its own error for a wrong shape."""
    a = as_array(a)
    if a.ndim < 2 or (is_square and a.shape[-1] != a.shape[-2]):
        raise LinAlgError(f"it takes {'square ' * is_square}matrices, not the shape {a.shape}")
    return a


def _one(function: Any, a: Array, *arguments: object) -> Array:
    return run(function, None, a, None, a._handle, *arguments, None)


def _several(function: Any, count: int, a: Array, *arguments: object) -> tuple[Array, ...]:
    return run_for_several(function, count, a, a._handle, *arguments, None)


def _is_upper(triangle: str) -> bool:
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"UPLO is {triangle!r}, not 'L' or 'U'")
    return triangle in "Uu"


def _tolerance(a: Array, given: Operand | None) -> Array | None:
    return None if given is None else asarray(given, device=a.device)


def _hermitian(a: Array) -> Array:
    """The Hermitian matrices that have the lower triangles of `a`."""
    a = _matrices(a, True)
    below = _one(lib.galileo_tril, a, -1)
    below += below.mT.conj()
    below._view(lib.galileo_tensor_diagonal, 0)[...] = a._view(lib.galileo_tensor_diagonal, 0).real
    return below


def cholesky(a: Operand, /, *, upper: bool = False) -> Array:
    """The lower triangular L for which each matrix is `L @ L^H`, from its lower triangle."""
    return _one(lib.galileo_cholesky, _matrices(a, True), bool(upper))


def lu_factor(a: Operand) -> tuple[Array, Array]:
    """U with L below it, and the row that each step has swapped in, as in `scipy.linalg`."""
    factors, pivots, _ = _several(lib.galileo_lu, 3, _matrices(a))
    return factors, pivots


def solve(a: Operand, b: Operand) -> Array:
    """The x for which `a @ x` is `b`. Only a `b` of one dimension counts as a vector."""
    a, b = as_arrays(a, b)
    return _one(lib.galileo_solve, _matrices(a, True), b._handle)


def solve_triangular(
    a: Operand, b: Operand, *, lower: bool = False, unit_diagonal: bool = False
) -> Array:
    """`solve` for a triangular `a`, whose other triangle is ignored."""
    a, b = as_arrays(a, b)
    arguments = b._handle, bool(lower), bool(unit_diagonal)
    return _one(lib.galileo_solve_triangular, _matrices(a, True), *arguments)


def inv(a: Operand) -> Array:
    """The inverse of each matrix."""
    return _one(lib.galileo_inv, _matrices(a, True))


def det(a: Operand) -> Array:
    """The determinant of each matrix."""
    return _one(lib.galileo_det, _matrices(a, True))


def slogdet(a: Operand) -> SlogdetResult:
    """The sign of each determinant, and the logarithm of its size."""
    return SlogdetResult(*_several(lib.galileo_slogdet, 2, _matrices(a, True)))


def qr(a: Operand, mode: Literal["reduced", "complete", "r"] = "reduced") -> Any:
    """Q with orthonormal columns, and the upper triangular R. The mode "r" gives R alone."""
    if mode not in ("reduced", "complete", "r"):
        raise ValueError(f"mode is {mode!r}, not 'reduced', 'complete' or 'r'")
    if mode == "r":
        return _one(lib.galileo_qr_r, _matrices(a))
    return QRResult(*_several(lib.galileo_qr, 2, _matrices(a), mode == "complete"))


def eigh(a: Operand, UPLO: str = "L") -> EighResult:
    """The ascending eigenvalues of each Hermitian matrix, and their vectors as columns."""
    return EighResult(*_several(lib.galileo_eigh, 2, _matrices(a, True), _is_upper(UPLO)))


def eigvalsh(a: Operand, UPLO: str = "L") -> Array:
    """The eigenvalues of `eigh` alone."""
    return _one(lib.galileo_eigvalsh, _matrices(a, True), _is_upper(UPLO))


def svd(
    a: Operand, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """U, the descending singular values and Vh. Without `compute_uv`, the values alone."""
    a = _hermitian(as_array(a)) if hermitian else _matrices(a)
    if not compute_uv:
        return svdvals(a)
    return SVDResult(*_several(lib.galileo_svd, 3, a, bool(full_matrices)))


def svdvals(x: Operand, /) -> Array:
    """The descending singular values of each matrix."""
    return _one(lib.galileo_svdvals, _matrices(x))


def matrix_rank(
    A: Operand, tol: Operand | None = None, hermitian: bool = False, *, rtol: Operand | None = None
) -> Array:
    """How many singular values exceed `tol`, or `rtol` times the greatest.

    By default `rtol` is the longer side times the type's epsilon.
    """
    if tol is not None and rtol is not None:
        raise ValueError("give tol or rtol, not both")
    if (a := as_array(A)).ndim < 2:
        return count_nonzero(count_nonzero(a))
    a = _hermitian(a) if hermitian else a
    if tol is not None:
        return count_nonzero(svdvals(a) > asarray(tol, device=a.device)[..., None], axis=-1)
    relative = _tolerance(a, rtol)
    return _one(lib.galileo_matrix_rank, a, None if relative is None else relative._handle)


def pinv(
    a: Operand,
    rcond: Operand | None = None,
    hermitian: bool = False,
    *,
    rtol: Operand | None = None,
) -> Array:
    """The pseudo-inverse, from the singular values that `matrix_rank` counts for that `rtol`."""
    if rcond is not None and rtol is not None:
        raise ValueError("give rcond or rtol, not both")
    a = _hermitian(as_array(a)) if hermitian else _matrices(a)
    relative = _tolerance(a, rtol if rcond is None else rcond)
    return _one(lib.galileo_pinv, a, None if relative is None else relative._handle)


def lstsq(a: Operand, b: Operand, rcond: float | None = None) -> tuple[Array, ...]:
    """The least-squares solution of least norm, its squared errors, and the rank and the singular
    values of `a`. As in NumPy, there are errors only if `a` is tall and of full rank."""
    a, b = as_arrays(a, b)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError(f"lstsq cannot match the shapes {a.shape} and {b.shape}")
    relative = _tolerance(a, None if rcond is None or rcond < 0 else rcond)
    handles = b._handle, None if relative is None else relative._handle
    x, errors, rank, values = _several(lib.galileo_lstsq, 4, a, *handles)
    has_errors = len(a) > a.shape[1] == int(rank)
    return x, errors if has_errors else errors[:0], rank.astype("i4"), values


def cond(x: Operand, p: float | Literal["fro", "nuc"] | None = None) -> Array:
    """The condition number of each matrix in the norm of order `p`, by default 2."""
    x = _matrices(x, p not in (None, 2, -2))
    return _one(lib.galileo_cond, x, norm_constant(2 if p is None else p))


def tensorinv(a: Operand, ind: int = 2) -> Array:
    """The inverse of `a` as a matrix whose rows are its first `ind` dimensions."""
    a = as_array(a)
    if ind <= 0:
        raise ValueError(f"ind is {ind}, which is not positive")
    first, rest = a.shape[:ind], a.shape[ind:]
    return reshape(inv(reshape(a, (math.prod(first), math.prod(rest)))), rest + first)


def tensorsolve(a: Operand, b: Operand, axes: tuple[int, ...] | None = None) -> Array:
    """The x for which `tensordot(a, x, x.ndim)` is `b`, once `axes` of `a` are moved last."""
    a, b = as_arrays(a, b)
    a = a if axes is None else moveaxis(a, axes, tuple(range(-len(axes), 0)))
    shape = a.shape[b.ndim :]
    if a.size != math.prod(shape) ** 2:
        raise LinAlgError(f"the shapes {a.shape} and {b.shape} are no square system")
    return reshape(solve(reshape(a, (math.prod(shape),) * 2), reshape(b, -1)), shape)
