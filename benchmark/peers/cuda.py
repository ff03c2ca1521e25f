"""Peers that run on CUDA."""

from ..contender import Run
from ..inputs import Input
from ..matmul_classes import Product
from ..problems import Problem

TORCH_NAMES = {
    "bitwise_invert": "bitwise_not",
    "conj": "conj_physical",
    "equal": "eq",
    "max": "amax",
    "sign": "sgn",
}


class PyTorch:
    def __init__(self) -> None:
        import torch

        if not torch.cuda.is_available():
            raise OSError("PyTorch finds no CUDA device")
        self._torch = torch
        self.description = (
            f"PyTorch {torch.__version__} with its cuBLAS (TF32 only in tf32) and cuFFT"
        )

    def name(self, problem: Problem) -> str | None:
        torch = self._torch
        if isinstance(problem, Product):
            return None if problem.is_portable else "cuBLAS"
        if problem.family == "elementwise":
            x = torch.ones(1, dtype=getattr(torch, problem.dtype), device="cuda")
            try:
                function = getattr(torch, TORCH_NAMES.get(problem.op, problem.op))
                result = function(*[x] * len(problem.shapes))
            except (AttributeError, RuntimeError):
                return None
            # Its reciprocal of integers is another op than NumPy's.
            if "int" in problem.dtype and result.is_floating_point():
                return None
        return "cuFFT" if problem.family == "fft" else "PyTorch"

    def _prepare_product(self, problem: Product, inputs: list[Input]) -> Run:
        torch, dtype = self._torch, getattr(self._torch, problem.dtype)
        torch.backends.cuda.matmul.allow_tf32 = problem.precision == "tf32"
        a, b = (
            x.build(torch, lambda host: torch.from_numpy(host).cuda().to(dtype)) for x in inputs
        )
        function = torch._int_mm if problem.dtype == "int8" else torch.matmul
        out = torch.zeros_like(function(a, b))
        return Run(
            lambda: function(a, b, out=out),
            torch.cuda.synchronize,
            lambda y, rows: y[rows].to(torch.cdouble).cpu().numpy(),
        )

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        if isinstance(problem, Product):
            return self._prepare_product(problem, inputs)
        torch, options = self._torch, problem.options
        arrays = [x.build(torch, lambda host: torch.from_numpy(host).cuda()) for x in inputs]
        module = torch.fft if problem.family == "fft" else torch
        function = getattr(module, TORCH_NAMES.get(problem.op, problem.op))
        if problem.has_out:
            like = function(*arrays, **options)
            options["out"] = torch.zeros(like.shape, dtype=like.dtype, device=like.device)
        return Run(
            (lambda: options["out"].copy_(arrays[0]))
            if problem.op == "positive"
            else (lambda: function(*arrays, **options)),
            torch.cuda.synchronize,
            lambda y, rows: (
                y[rows].to(torch.cfloat if y.dtype == torch.chalf else y.dtype).cpu().numpy()
            ),
        )


class CuPy:
    def __init__(self) -> None:
        import cupy

        self._cupy = cupy
        self.description = f"CuPy {cupy.__version__}"

    def name(self, problem: Problem) -> str | None:
        return "CuPy" if problem.op in ("add", "exp") else None

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        cupy = self._cupy
        arrays = [x.build(cupy, cupy.asarray) for x in inputs]
        function = getattr(cupy, problem.op)
        out = cupy.zeros_like(function(*arrays))
        return Run(
            lambda: function(*arrays, out=out),
            cupy.cuda.Device().synchronize,
            lambda y, rows: y[rows].get(),
        )
