"""Solvers and decompositions. test_decompositions.py has singular matrices and the accuracy."""

import numpy as np
from numpy import linalg

import galileo

from . import case


def matrices(call):
    """Well conditioned, and positive definite if they are square."""
    shape = call.pick([(3, 3), (3, 3), (2, 3, 3), (1, 1), (4, 3), (2, 3), (0, 0), (3,), (0, 3, 3)])
    values = call.values(shape, call.pick("fdFD"))
    if len(shape) > 1:
        values = values + np.eye(*shape[-2:], dtype=values.dtype) * np.arange(20, 60, 10)[
            : shape[-1]
        ].astype("f")
    return call.operand(values.real.astype("i2") if call.rng.random() < 0.2 else values)


def sides(call):
    return call.operand(call.values(call.pick([(3,), (3, 2), (4,), (2, 3, 1)]), call.pick("fdD")))


def sizes(call, got, expected):
    """Vectors have any phase, and those that complete a basis are any."""
    if not isinstance(expected, tuple):
        return abs(got), abs(expected)
    return tuple(map(abs, got)), tuple(map(abs, expected))


def as_array(call, got, expected):
    return got, np.asarray(expected) if isinstance(got, galileo.Array) else expected


NAMES = "cholesky cond det eigh eigvalsh inv lstsq matrix_rank pinv qr slogdet solve svd svdvals"
ALL = [getattr(linalg, name) for name in f"{NAMES} tensorinv tensorsolve".split()]
FLAGS = dict.fromkeys(["upper", "full_matrices", "compute_uv", "hermitian"], (True, False))
TOLERANCES = dict.fromkeys(["tol", "rtol", "rcond"], (None, 1e-5, 0.01))
case(*ALL, pools=dict.fromkeys("aAx", matrices) | {"b": sides} | FLAGS | TOLERANCES, roundings=64)
case(linalg.eigh, linalg.eigvalsh, pools={"UPLO": ["L", "U", "u", "other"]})
case(linalg.qr, pools={"mode": ["reduced", "complete", "r", "other"]})
case(linalg.eigh, linalg.qr, linalg.svd, comparable=sizes, roundings=256)
case(linalg.cond, pools={"p": [None, 1, -1, 2, -2, np.inf, "fro", "other"]})
case(linalg.pinv, accepted_too=("can't be both set",))
# NumPy leaves empty integers as they are.
case(linalg.pinv, is_deliberate=lambda call, expected: not np.size(call.theirs[0][0]))
case(linalg.matrix_rank, comparable=as_array)
case(linalg.tensorinv, pools={"ind": [1, 1, 2, 0]})
case(linalg.tensorsolve, pools={"axes": [None, (0,), (1,)]})
