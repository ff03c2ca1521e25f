"""Peers on the CPU, each with all the cores that it can use."""

import os

import numpy as np

from ..contender import Run
from ..inputs import Input
from ..problems import FORMULAS, SCIPY_OPS, Problem

CORES = len(os.sched_getaffinity(0))


class NumPy:
    def __init__(self) -> None:
        import threadpoolctl

        # SciPy's wheel brings a second copy.
        loaded = [p for p in threadpoolctl.threadpool_info() if p["user_api"] == "blas"]
        blas = min(loaded, key=lambda each: "numpy" not in each["filepath"])
        self.description = (
            f"NumPy {np.__version__}, 1 thread; {blas['internal_api']} {blas['version']} "
            f"({blas.get('architecture')} kernels), {blas['num_threads']} threads"
        )

    def name(self, problem: Problem) -> str | None:
        if problem.op in FORMULAS:
            return None
        return {"elementwise": "NumPy", "reduce": "NumPy", "matmul": "OpenBLAS"}.get(problem.family)

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        function = SCIPY_OPS.get(problem.op) or getattr(np, problem.op)
        arrays, options = [x.on_host() for x in inputs], problem.options
        if problem.has_out and problem.family == "elementwise":
            dtype = function(*(x.flat[:1] for x in arrays)).dtype
            options["out"] = np.zeros(arrays[0].shape, dtype)
        elif problem.has_out:
            options["out"] = np.zeros_like(function(*arrays, **options), order="C")
        return Run(lambda: function(*arrays, **options))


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
        return "numexpr" if problem.op in ("add", "exp") else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        formula = "a + b" if problem.op == "add" else f"{problem.op}(a)"
        names = {name: x.on_host() for name, x in zip("ab", inputs, strict=False)}
        out = np.zeros_like(names["a"])
        return Run(lambda: self._evaluate(formula, names, out=out))
