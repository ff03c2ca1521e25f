"""The interface through which Galileo and each peer are timed, and Galileo's side of it."""

import dataclasses
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

import galileo

from .inputs import Host, Input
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


class Galileo:
    def __init__(self, context: galileo.Context) -> None:
        self._context = context
        device = context.device
        self.description = f"Galileo {galileo.__version__}, {device.compute_units} compute units"

    def name(self, problem: Problem) -> str:
        return "Galileo"

    def prepare(self, problem: Problem, inputs: list[Input]) -> Run:
        with self._context:
            arrays = [x.build(galileo, galileo.asarray) for x in inputs]
        function = getattr(galileo.fft if problem.family == "fft" else galileo, problem.op)
        options = problem.options
        if problem.has_out:
            options["out"] = function(*arrays, **options)
            options["out"][...] = False
        return Run(lambda: function(*arrays, **options), self._context.queue.synchronize)
