"""Times programs of ordinary calls: with the queue's fusion, without it, and on a peer."""

import contextlib
import dataclasses
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import galileo

from .contender import Run
from .latency import ROOT, build_program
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


@dataclasses.dataclass
class _Library:
    xp: Any
    upload: Callable[[Any], Any]
    download: Callable[[Any], Any]
    wait: Callable[[], object]
    # Is entered for each call, and sends its work off while the result is still held.
    scope: Any = dataclasses.field(default_factory=contextlib.nullcontext)
    flush: Callable[[], object] = lambda: None


def _ours(device: galileo.Device, fusion: Any) -> _Library:
    queue = galileo.Context(device, fusion=fusion).queue
    return _Library(galileo, galileo.asarray, np.asarray, queue.synchronize, queue, queue.flush)


def _peer(group: str, is_gpu: bool) -> dict[str, _Library]:
    if not is_gpu:
        return {"NumPy": _Library(np, np.copy, np.asarray, lambda: None)}
    with contextlib.suppress(ImportError):
        if group == WHOLE:
            import cupy

            wait = cupy.cuda.Device().synchronize
            return {"CuPy": _Library(cupy, cupy.asarray, cupy.asnumpy, wait)}
        import torch

        moves = (lambda x: torch.from_numpy(x).cuda()), (lambda x: x.cpu().numpy())
        return {"PyTorch": _Library(torch, *moves, torch.cuda.synchronize)}
    return {}


def _first(returned: Any, arrays: list[Any]) -> Any:
    if isinstance(returned, tuple | list):
        return returned[0]
    return arrays[0] if returned is None else returned


def _prepare(program: Program, library: _Library, inputs: list[Any], expected: Any) -> Run:
    with library.scope:
        arrays = [library.upload(x) for x in inputs]

    def call() -> Any:
        with library.scope:
            result = program.function(library.xp, *arrays)
        library.flush()
        return result

    got = library.download(_first(call(), arrays))
    error = np.linalg.norm(got - expected) / np.linalg.norm(expected)
    if not error <= TOLERANCE:
        raise AssertionError(f"{library.xp.__name__} is off by {error:.1e} on {program.name}")
    return Run(call, library.wait)


def _time(program: Program, device: galileo.Device, rng: np.random.Generator) -> Comparison:
    print(program.name, file=sys.stderr, flush=True)
    is_gpu, inputs = device.kind == "gpu", program.inputs(rng)
    exact = [x.astype(np.promote_types(x.dtype, np.float64)) for x in inputs]
    expected = _first(program.function(np, *exact), exact)
    libraries = {"Galileo": _ours(device, "auto"), UNFUSED: _ours(device, "off")}
    libraries |= _peer(program.group, is_gpu)
    runs = {name: _prepare(program, each, inputs, expected) for name, each in libraries.items()}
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
