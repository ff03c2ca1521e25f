"""The interface through which Galileo and each peer are timed, and Galileo's side of it."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

import galileo

from .inputs import Host, Input
from .matmul_classes import Product
from .problems import Problem


@dataclasses.dataclass
class Run:
    """One contender, set up for one problem."""

    # Starts the work, and gives its result.
    call: Callable[[], Any]
    # Waits for all that was started.
    wait: Callable[[], object] = lambda: None
    # Copies some rows of a result to the host.
    fetch: Callable[[Any, slice], Host] = lambda result, rows: np.asarray(result[rows])


class Contender(Protocol):
    """Constructing one raises ImportError or OSError if its library is not installed."""

    # Its version, and how many threads it uses.
    description: str

    def name(self, problem: Problem) -> str | None:
        """The library that does the work, or None if it does not take this problem."""

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run: ...


# Galileo through the CPU's OpenCL driver, as a peer of the built-in CPU.
DRIVER_PATH = "the driver's path"


class Galileo:
    def __init__(self, context: galileo.Context, name: str = "Galileo") -> None:
        self._context, self._name = context, name
        device = context.device
        self.description = f"Galileo {galileo.__version__}, {device.compute_units} compute units"
        if name == DRIVER_PATH:
            self.description = f"{name}: the same kernels through the CPU's OpenCL driver"

    def name(self, problem: Problem) -> str:
        return self._name

    @functools.cached_property
    def _portable_context(self) -> galileo.Context:
        return galileo.Context(self._context.device, style="gpu", jit=True, fusion="off")

    def _prepare_product(self, problem: Product, inputs: list[Input]) -> Run:
        context = self._portable_context if problem.is_portable else self._context
        dtype = getattr(galileo, problem.dtype)
        with context:
            a, b = (
                x.build(galileo, lambda host: galileo.astype(galileo.asarray(host), dtype))
                for x in inputs
            )
        out = galileo.matmul(a, b, dtype=galileo.int32 if problem.dtype == "int8" else None)
        out[...] = False
        options: dict[str, Any] = {"out": out, "precision": problem.precision}
        return Run(
            lambda: galileo.matmul(a, b, **options),
            context.queue.synchronize,
            lambda y, rows: np.asarray(galileo.astype(y[rows], galileo.complex128)),
        )

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        if isinstance(problem, Product):
            return self._prepare_product(problem, inputs)
        with self._context:
            arrays = [x.build(galileo, galileo.asarray) for x in inputs]
        function = getattr(galileo.fft if problem.family == "fft" else galileo, problem.op)
        options = problem.options
        if problem.has_out:
            options["out"] = function(*arrays, **options)
            options["out"][...] = False
        return Run(lambda: function(*arrays, **options), self._context.queue.synchronize)
