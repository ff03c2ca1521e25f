"""Times each matmul kernel beside the planner's choice, to check the planner's model.

    python -m benchmark.tune_matmul float16:1024,1024,1024 split:4096,512,4096:nt ...

A problem is a type or a precision of f32, then M, N and K, then which inputs are transposed.
"""

import argparse
import os
from unittest import mock

import numpy as np

import galileo

from . import peers, throughput
from .contender import Contender, Galileo
from .matmul_classes import Product, product
from .problems import Problem


class Forced(Galileo):
    def __init__(self, kernel: str) -> None:
        with mock.patch.dict(os.environ, GALILEO_MATMUL_KERNEL=kernel):
            super().__init__(galileo.Context())
        self._kernel = kernel

    def name(self, problem: Problem) -> str:
        return self._kernel


def problem_of(text: str) -> Product:
    kind, sizes, *turned = text.split(":")
    m, n, k = map(int, sizes.split(","))
    return product(kind, m, n, k, turned=tuple(letter == "t" for letter in "".join(turned) or "nn"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", type=problem_of)
    parser.add_argument("--kernel", action="append", default=[], help="one to force; repeatable")
    arguments = parser.parse_args()
    context, rng = galileo.Context(), np.random.default_rng(1)
    contenders: list[Contender] = [Galileo(context), *map(Forced, arguments.kernel)]
    contenders += peers.available(context.device)[0][:1]
    for problem in arguments.problems:
        inputs = problem.inputs(rng)
        timing = throughput.measure(problem, inputs, contenders, context.device.kind == "gpu")
        times = ", ".join(f"{name} {time * 1e6:.0f}" for name, time in timing.seconds.items())
        print(f"{problem.dtype} {problem.precision} {problem.size}: {times} µs", flush=True)


if __name__ == "__main__":
    main()
