"""Times contenders in turn on the same inputs, and checks each result."""

import dataclasses
import math
import statistics
import time

import numpy as np

import galileo

from .contender import Contender, Run
from .inputs import Host, Input
from .problems import Problem

ROUNDS = 5
ROUND_SECONDS = 0.02
# Slow calls vary little. A contender takes no more rounds once its samples add up to this.
ENOUGH_SECONDS = 0.25
# OpenBLAS's threads spin for a while after a call, which would slow whoever comes next.
CPU_REST_SECONDS = 0.12
# Galileo's do too, for much less time.
SHORT_REST_SECONDS = 0.001


@dataclasses.dataclass
class Timing:
    """Median seconds for each call, by contender, with Galileo first."""

    problem: Problem
    seconds: dict[str, float]
    # The least that must pass through memory.
    bytes: int

    def ratios(self) -> dict[str, float]:
        """Galileo's speed as a multiple of each peer's."""
        ours, *_ = self.seconds.values()
        return {name: theirs / ours for name, theirs in list(self.seconds.items())[1:]}


def _seconds_per_call(run: Run, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        run.call()
    run.wait()
    return (time.perf_counter() - start) / calls


def medians(runs: dict[str, Run], rest: float = 0.0) -> dict[str, float]:
    """Rounds alternate between the runs, so that a drifting clock treats all alike.

    Each run must have been called before. The first is Galileo's, and `rest` follows the others.
    """
    rests = dict.fromkeys(runs, rest) | {next(iter(runs)): min(rest, SHORT_REST_SECONDS)}

    def timed(name: str, calls: int) -> float:
        seconds = _seconds_per_call(runs[name], calls)
        time.sleep(rests[name])
        return seconds

    time.sleep(rest)
    once = {name: timed(name, 1) for name in runs}
    samples = {name: [seconds] * (seconds > ENOUGH_SECONDS) for name, seconds in once.items()}
    for name in list(runs) * ROUNDS:
        if sum(samples[name]) < ENOUGH_SECONDS:
            if once[name] < ROUND_SECONDS:
                _seconds_per_call(runs[name], 1)
            samples[name].append(timed(name, math.ceil(ROUND_SECONDS / once[name])))
    return {name: statistics.median(times) for name, times in samples.items()}


def measure(
    problem: Problem, inputs: list[Input], contenders: list[Contender], is_gpu: bool
) -> Timing:
    runs = {name: c.prepare(problem, inputs) for c in contenders if (name := c.name(problem))}
    rows = problem.rows
    expected = problem.reference(inputs, rows)
    for name, run in runs.items():
        result = run.call()
        sample = run.fetch(result, rows)
        if name == "Galileo":
            written = result.size * result.dtype.itemsize
        distance = np.linalg.norm(sample.astype(np.complex128) - expected)
        error = distance / max(float(np.linalg.norm(expected.astype(np.complex128))), 1.0)
        if not error <= problem.tolerance:
            raise AssertionError(f"{name} is wrong on {problem}: relative error {error:.1e}")
    rest = 0.0 if is_gpu else CPU_REST_SECONDS if problem.family == "matmul" else SHORT_REST_SECONDS
    read = sum(math.prod(x.shape) * x.pattern.itemsize for x in inputs)
    return Timing(problem, medians(runs, rest), read + written)


def bandwidths(context: galileo.Context, source: Input) -> dict[str, float]:
    """Bytes a second of a copy on the device (read plus written) and of each transfer."""
    host = source.on_host()
    x = galileo.asarray(host, device=context)
    y, back, wait = galileo.astype(x, x.dtype), np.ones_like(host), context.queue.synchronize
    native = galileo._native

    def transfer(function: object, array: Host) -> Run:
        assert callable(function)
        arguments = None, x._handle, array.ctypes.data, array.nbytes
        return Run(lambda: native.check(function(*arguments)), wait)

    y[...] = x
    seconds = medians(
        {
            "copy": Run(lambda: y.__setitem__(..., x), wait),
            "write": transfer(native.lib.galileo_tensor_write, host),
            "read": transfer(native.lib.galileo_tensor_read, back),
        }
    )
    return {name: host.nbytes * (1 + (name == "copy")) / time for name, time in seconds.items()}
