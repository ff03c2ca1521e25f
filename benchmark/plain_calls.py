"""Times programs of ordinary calls: with the queue's fusion, without it, and on a peer."""

import dataclasses
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import galileo

from . import libraries
from .contender import Run
from .latency import ROOT, build_program
from .libraries import Library
from .programs import WHOLE, Program, programs
from .throughput import CPU_REST_SECONDS, medians

TOLERANCE = 1e-4
UNFUSED, SPECTRUM = "unfused", "spectrum analyser in C++"


@dataclasses.dataclass
class Comparison:
    """Seconds are by contender: Galileo first, and the peer that a target refers to last."""

    group: str
    name: str
    seconds: dict[str, float]


def _first(returned: Any, arrays: list[Any]) -> Any:
    if isinstance(returned, tuple | list):
        return returned[0]
    return arrays[0] if returned is None else returned


def _prepare(program: Program, library: Library, inputs: list[Any], expected: Any) -> Run:
    run, arrays = library.prepare(program.function, inputs)
    got = library.download(_first(run.call(), arrays))
    error = np.linalg.norm(got - expected) / np.linalg.norm(expected)
    if not error <= TOLERANCE:
        raise AssertionError(f"{library.xp.__name__} is off by {error:.1e} on {program.name}")
    return run


def _time(program: Program, device: galileo.Device, rng: np.random.Generator) -> Comparison:
    print(program.name, file=sys.stderr, flush=True)
    is_gpu, inputs = device.kind == "gpu", program.inputs(rng)
    exact = [x.astype(np.promote_types(x.dtype, np.float64)) for x in inputs]
    expected = _first(program.function(np, *exact), exact)
    among = {"Galileo": libraries.ours(device, "auto"), UNFUSED: libraries.ours(device, "off")}
    among |= libraries.peers(is_gpu, "CuPy" if program.group == WHOLE else "PyTorch")
    runs = {name: _prepare(program, each, inputs, expected) for name, each in among.items()}
    return Comparison(program.group, program.name, medians(runs, 0 if is_gpu else CPU_REST_SECONDS))


def _spectrum(device: galileo.Device) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        program = build_program(Path(folder), "spectrum.cpp", "-O3", "-march=native", "-lfftw3f")
        for length in (256, 1024, 4096, 16384, 65536):
            printed = subprocess.check_output([program, device.label, str(length)], cwd=ROOT)
            yield Comparison(SPECTRUM, f"64 frames of {length}", json.loads(printed))


def measure(device: galileo.Device, rng: np.random.Generator) -> Iterator[Comparison]:
    for program in programs(device.kind == "gpu"):
        yield _time(program, device, rng)
    yield from _spectrum(device) if device.kind == "cpu" else ()
