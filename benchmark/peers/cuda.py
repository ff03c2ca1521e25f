"""Peers that run on CUDA."""

from ..contender import Run
from ..inputs import Input
from ..problems import Problem


class PyTorch:
    def __init__(self) -> None:
        import torch

        if not torch.cuda.is_available():
            raise OSError("PyTorch finds no CUDA device")
        torch.backends.cuda.matmul.allow_tf32 = False
        self._torch = torch
        self.description = f"PyTorch {torch.__version__} with its cuBLAS (no TF32) and cuFFT"

    def name(self, problem: Problem) -> str:
        return {"matmul": "cuBLAS", "fft": "cuFFT"}.get(problem.family, "PyTorch")

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        torch = self._torch
        arrays = [x.build(torch, lambda host: torch.from_numpy(host).cuda()) for x in inputs]
        function = getattr(torch.fft if problem.family == "fft" else torch, problem.op)
        out = None if problem.family == "fft" else function(*arrays).fill_(torch.nan)
        return Run(
            lambda: function(*arrays, out=out),
            torch.cuda.synchronize,
            lambda y, rows: y[rows].cpu().numpy(),
        )


class CuPy:
    def __init__(self) -> None:
        import cupy

        self._cupy = cupy
        self.description = f"CuPy {cupy.__version__}"

    def name(self, problem: Problem) -> str | None:
        return "CuPy" if problem.family == "elementwise" else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        cupy = self._cupy
        arrays = [x.build(cupy, cupy.asarray) for x in inputs]
        function = getattr(cupy, problem.op)
        out = cupy.full_like(function(*arrays), cupy.nan)
        return Run(
            lambda: function(*arrays, out=out),
            cupy.cuda.Device().synchronize,
            lambda y, rows: y[rows].get(),
        )
