"""Times solvers and decompositions, as plain calls beside PyTorch's or NumPy's."""

import itertools
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

import galileo

from . import libraries
from .inputs import Host
from .plain_calls import Comparison
from .throughput import CPU_REST_SECONDS, medians

LARGE, QR, MANY, SPECTRA = "cholesky and solve", "QR", "many small matrices", "eigh and svd"
# cuSOLVER's batched eigh refuses more than about 2^15 matrices, so PyTorch gets them in parts.
PYTORCH_EIGH_BATCH = 25_000
# On a CPU, and on a GPU.
TARGETS = {LARGE: (0.8, 0.6), QR: (0.8, 0.6), MANY: (3, 1.5), SPECTRA: (0.4, 0.4)}


def _cases(is_gpu: bool) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    side, tall = (4096, (100_000, 64)) if is_gpu else (2048, (50_000, 32))
    yield from ((LARGE, op, (side, side)) for op in ("cholesky", "solve"))
    yield from ((QR, "qr", shape) for shape in [(side, side), tall])
    for op, n in itertools.product(["solve", "inv", "eigh"], [3, 8, 16]):
        yield MANY, op, (100_000, n, n)
    yield from ((SPECTRA, op, (1024, 1024)) for op in ("eigh", "svd"))
    yield SPECTRA, "svd", (100_000, 64)


def _matrices(op: str, shape: tuple[int, ...], dtype: str, rng: np.random.Generator) -> Host:
    a = rng.standard_normal(shape, np.float32).astype(dtype)
    a = a + a.mT if op in ("cholesky", "eigh") else a
    if op in ("cholesky", "solve", "inv"):
        np.einsum("...ii->...i", a)[...] += 8 + 4 * shape[-1] ** 0.5
    return np.asarray(a)


def _factors(result: Any, library: libraries.Library) -> list[Host]:
    """A list of results, for parts of a batch, is joined."""
    if isinstance(result, list):
        parts = [_factors(part, library) for part in result]
        return [np.concatenate(each) for each in zip(*parts, strict=True)]
    return [library.download(part) for part in (result if isinstance(result, tuple) else [result])]


def _error(op: str, a: Host, result: list[Host]) -> float:
    """That of the matrix that the factors multiply to, as it acts on one vector."""
    x = np.cos(np.arange(a.shape[-1]))[:, None]
    first, *rest = result
    if op == "solve":
        return float(np.abs(a @ first - a[..., :1]).max() / np.abs(a).max())
    if op == "inv":
        return float(np.abs(a @ (first @ x) - x).max())
    if op == "eigh":
        got = rest[0] @ (first[..., None] * (rest[0].mT @ x))
    elif op == "svd":
        got = first @ (rest[0][:, None] * (rest[1] @ x))
    else:
        got = first @ ((first.mT if op == "cholesky" else rest[0]) @ x)
    return float(np.linalg.norm(got - a @ x) / np.linalg.norm(a @ x))


def measure(device: galileo.Device, rng: np.random.Generator) -> Iterator[Comparison]:
    is_gpu = device.kind == "gpu"
    among = {"Galileo": libraries.ours(device, "auto")} | libraries.peers(is_gpu, "PyTorch")
    for (group, op, shape), dtype in itertools.product(_cases(is_gpu), ["float32", "float64"]):
        name = f"{op} of {' x '.join(f'{size:,}' for size in shape)} {dtype}"
        print(name, file=sys.stderr, flush=True)
        a = _matrices(op, shape, dtype, rng)
        inputs = [a, a[..., :1].copy()] if op == "solve" else [a]

        def call(xp: Any, *arrays: Any, op: str = op) -> Any:
            options = {"full_matrices": False} if op == "svd" else {}
            if op == "eigh" and xp.__name__ == "torch" and arrays[0].ndim > 2:
                return [xp.linalg.eigh(part) for part in arrays[0].split(PYTORCH_EIGH_BATCH)]
            return getattr(xp.linalg, op)(*arrays, **options)

        runs = {label: each.prepare(call, inputs)[0] for label, each in among.items()}
        for label, run in runs.items():
            error = _error(op, a, _factors(run.call(), among[label]))
            if not error < 30 * shape[-1] * np.finfo(dtype).eps:
                raise AssertionError(f"{label} is off by {error:.1e} on {name}")
        if len(runs) > 1:
            yield Comparison(group, name, medians(runs, 0 if is_gpu else CPU_REST_SECONDS))
