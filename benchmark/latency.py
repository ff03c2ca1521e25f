"""First-call and enqueue times from C, each in a new process with empty caches."""

import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import galileo

ROOT = Path(__file__).parents[1]
OPS = ["add", "exp", "fft", "matmul", "module", *(f"fft {n}" for n in (6006, 65521, 65536))]
PROCESSES = 3


def _build(folder: Path) -> Path:
    program, lib = folder / "latency", ROOT / "build/lib"
    # A CUDA toolkit has the OpenCL headers where the system has none.
    includes = [f"-I{ROOT / 'include'}", "-idirafter", "/usr/local/cuda/include"]
    link = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lgalileo", "-l:libOpenCL.so.1"]
    source = str(ROOT / "benchmark/latency.c")
    subprocess.run(["cc", "-O2", *includes, source, "-o", str(program), *link], check=True)
    return program


def _run_cold(program: Path, device: galileo.Device, *arguments: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as empty:
        cold = {"GALILEO_CACHE_DIR": empty, "POCL_CACHE_DIR": empty, "CUDA_CACHE_DISABLE": "1"}
        environment = {**os.environ, **cold, "GALILEO_DEVICE": device.label}
        return dict(
            json.loads(subprocess.check_output([program, *arguments], env=environment, cwd=ROOT))
        )


def measure(device: galileo.Device) -> dict[str, dict[str, float]]:
    """Median seconds and counts: one entry for each op's first call, and one for "enqueue"."""
    with tempfile.TemporaryDirectory() as folder:
        program, results = _build(Path(folder)), {}
        for name in [*OPS, "enqueue"]:
            arguments = ["first", *name.split()] if name in OPS else [name]
            runs = [_run_cold(program, device, *arguments) for _ in range(PROCESSES)]
            results[name] = {key: statistics.median(run[key] for run in runs) for key in runs[0]}
        return results
