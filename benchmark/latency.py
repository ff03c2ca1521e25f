"""First-call and enqueue times from C, each in a new process with empty caches."""

import json
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import galileo

from . import calls

ROOT = Path(__file__).parents[1]
OPS = ["add", "exp", "fft", "matmul", "module", *(f"fft {n}" for n in (6006, 65521, 65536))]
# A command runs this often, unless that takes longer than this, as opening a GPU does.
PROCESSES, ENOUGH_SECONDS = 3, 1.5


def build_program(folder: Path, source: str, *flags: str) -> Path:
    """Compiles one of the benchmark's C or C++ files into `folder`."""
    program, lib = folder / Path(source).stem, ROOT / "build/lib"
    compiler = ["c++", "-std=c++17"] if source.endswith(".cpp") else ["cc"]
    # A CUDA toolkit has the OpenCL headers where the system has none.
    includes = [f"-I{ROOT / 'include'}", "-idirafter", "/usr/local/cuda/include"]
    link = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lgalileo"]
    paths = [str(ROOT / "benchmark" / source), "-o", str(program)]
    subprocess.run([*compiler, *includes, *paths, *link, *flags], check=True)
    return program


def run_cold(
    command: Sequence[str | Path], device: galileo.Device, **variables: str
) -> dict[str, float]:
    """The medians of the figures that `command` prints as JSON."""
    runs: list[dict[str, float]] = []
    end = time.perf_counter() + ENOUGH_SECONDS
    while len(runs) < PROCESSES and time.perf_counter() < end:
        with tempfile.TemporaryDirectory() as empty:
            cold = {"GALILEO_CACHE_DIR": empty, "POCL_CACHE_DIR": empty, "CUDA_CACHE_DISABLE": "1"}
            environment = {**os.environ, **cold, "GALILEO_DEVICE": device.label, **variables}
            runs.append(json.loads(subprocess.check_output(command, env=environment, cwd=ROOT)))
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def measure(device: galileo.Device, has_two_paths: bool) -> dict[str, dict[str, float]]:
    """Median seconds and counts: an entry for each op's first call, "enqueue" and "python". The
    built-in CPU has "native" and "opencl" in place of "enqueue", where it has a driver. A CPU also
    has those of `calls.measure`. A module needs a driver."""
    uses_driver = galileo.context_of(device).backend == "opencl"
    with tempfile.TemporaryDirectory() as folder:
        program = build_program(Path(folder), "latency.c", "-O2", "-l:libOpenCL.so.1")
        ops = [name for name in OPS if name != "module" or uses_driver or has_two_paths]
        results = {name: run_cold([program, "first", *name.split()], device) for name in ops}
        for backend in ("native", "opencl") if has_two_paths else ():
            results[backend] = run_cold([program, "small"], device, GALILEO_BACKEND=backend)
        if uses_driver:
            results["enqueue"] = run_cold([program, "enqueue"], device)
    with galileo.Context(device):
        results |= calls.measure() if device.kind == "cpu" else {}
        return {**results, "python": python_seconds()}


def python_seconds() -> dict[str, float]:
    """Whole calls on empty arrays, which launch nothing: Python's share, and C's checks too."""
    x = galileo.ones(0, dtype=galileo.float32)
    timed = ["x + x", "x * 2.0", "galileo.exp(x)", "galileo.add(x, x, out=x)", "np.exp(x)"]
    names = {"x": x, "galileo": galileo, "np": np}
    rounds = {call: timeit.repeat(call, number=1000, repeat=21, globals=names) for call in timed}
    return {call: statistics.median(times) / 1000 for call, times in rounds.items()}
