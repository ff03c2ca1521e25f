"""Compares tile sizes for the NVIDIA matmul kernel; `GpuTile::of` holds the winners.

    python -m benchmark.tune_matmul build FOLDER    where clang, libclc and ptxas are
    python -m benchmark.tune_matmul time FOLDER     where the GPU and CuPy are

Times leave out packing: both inputs are already rows along K.
"""

import argparse
import os
import re
import subprocess
from pathlib import Path

import numpy as np

from .contender import Run
from .throughput import medians

PARAMETERS = ["TILE_M", "TILE_N", "TILE_K", "ITEM_M", "ITEM_N", "STAGES"]
CANDIDATES = [
    (128, 256, 8, 8, 16, 4),
    (128, 256, 8, 8, 16, 3),
    (128, 256, 16, 8, 16, 2),
    (256, 128, 8, 16, 8, 4),
    (128, 128, 8, 8, 16, 4),
    (128, 128, 8, 16, 8, 4),
    (128, 128, 16, 8, 16, 3),
    (128, 128, 16, 16, 8, 3),
    (128, 128, 8, 8, 8, 4),
    (128, 128, 16, 8, 8, 3),
    (64, 128, 16, 8, 8, 3),
]
SIDE = 4096


def build(folder: Path) -> None:
    printer = [
        "cargo",
        "run",
        "--release",
        "-qp",
        "galileo-compiler",
        "--",
        "--source",
        "matmul_f32",
    ]
    source = subprocess.check_output(
        printer, env={**os.environ, "GALILEO_TARGETS": "sm_90a"}, text=True
    )
    folder.mkdir(parents=True, exist_ok=True)
    for tile in CANDIDATES:
        for name, value in zip(PARAMETERS, tile, strict=True):
            source = re.sub(rf"#define {name} \d+", f"#define {name} {value}", source)
        clang = "clang-19 -x cl -cl-std=CL1.2 --target=nvptx64-nvidia-nvcl -march=sm_90a -O3 -S -w"
        libclc = "-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc"
        stem = folder / "_".join(map(str, tile))
        ptx, cubin = stem.with_suffix(".ptx"), stem.with_suffix(".cubin")
        subprocess.run(
            [*clang.split(), *libclc.split(), "-", "-o", ptx], input=source, text=True, check=True
        )
        subprocess.run(["ptxas", "-arch=sm_90a", ptx, "-o", cubin], check=True)
        ptx.unlink()


def time(folder: Path) -> None:
    import cupy

    a, b = (cupy.random.standard_normal((SIDE, SIDE), dtype="f4") for _ in range(2))
    expected, wait = a.T @ b, cupy.cuda.Device().synchronize
    # The struct `product` of matmul/common.cl.
    inputs, output, one = [0, 0, 1, SIDE], [0, 0, SIDE, 1], int(np.float32(1).view("u4"))
    fields = np.array([SIDE, SIDE, SIDE, *inputs, *inputs, *output, one, 0, 0, 0, 0, 0, 0], "i8")
    product = fields.view([("fields", "i8", fields.size)])

    def run_of(cubin: Path) -> Run:
        m, n, _, item_m, item_n, *_ = map(int, cubin.stem.split("_"))
        kernel = cupy.RawModule(path=str(cubin)).get_function("matmul_packed")
        c = cupy.full_like(expected, np.nan)
        launch = (SIDE // m * (SIDE // n),), (m // item_m * (n // item_n),), (c, a, b, product)
        kernel(*launch)
        if not cupy.linalg.norm(c - expected) < 1e-5 * cupy.linalg.norm(expected):
            raise AssertionError(f"{cubin.stem} is wrong")
        return Run(lambda: kernel(*launch), wait)

    runs = {cubin.stem: run_of(cubin) for cubin in sorted(folder.glob("*.cubin"))}
    runs["cuBLAS"] = Run(lambda: cupy.matmul(a, b, out=expected), wait)
    for name, seconds in sorted(medians(runs).items(), key=lambda entry: entry[1]):
        print(f"{name:32} {2 * SIDE**3 / seconds / 1e12:5.1f} TFLOP/s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "time"])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    {"build": build, "time": time}[arguments.step](arguments.folder)
