"""Peers on the CPU, each with all the cores that it can use."""

import os

import numpy as np

from ..contender import Run
from ..inputs import Input
from ..problems import Problem

CORES = len(os.sched_getaffinity(0))


class NumPy:
    def __init__(self) -> None:
        import threadpoolctl

        blas = next(p for p in threadpoolctl.threadpool_info() if p["user_api"] == "blas")
        self.description = (
            f"NumPy {np.__version__}, 1 thread; {blas['internal_api']} {blas['version']} "
            f"({blas.get('architecture')} kernels), {blas['num_threads']} threads"
        )

    def name(self, problem: Problem) -> str | None:
        return {"elementwise": "NumPy", "matmul": "OpenBLAS"}.get(problem.family)

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        function, arrays = getattr(np, problem.op), [x.on_host() for x in inputs]
        out = np.full_like(function(*arrays), np.nan)
        return Run(lambda: function(*arrays, out=out))


class SciPy:
    def __init__(self) -> None:
        import scipy.fft

        self._fft = scipy.fft
        self.description = f"scipy.fft {scipy.__version__}, {CORES} threads"

    def name(self, problem: Problem) -> str | None:
        return "scipy.fft" if problem.family == "fft" else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        x = inputs[0].on_host()
        return Run(lambda: getattr(self._fft, problem.op)(x, workers=CORES))


class NumExpr:
    def __init__(self) -> None:
        import numexpr

        self._evaluate = numexpr.evaluate
        numexpr.set_num_threads(CORES)
        self.description = f"numexpr {numexpr.__version__}, {CORES} threads"

    def name(self, problem: Problem) -> str | None:
        return "numexpr" if problem.family == "elementwise" else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        formula = "a + b" if problem.op == "add" else f"{problem.op}(a)"
        names = {name: x.on_host() for name, x in zip("ab", inputs, strict=False)}
        out = np.full_like(names["a"], np.nan)
        return Run(lambda: self._evaluate(formula, names, out=out))
