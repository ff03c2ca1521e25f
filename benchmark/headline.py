"""Draws the README's chart from the JSON of two whole runs.

python -m benchmark.headline gpu.json cpu.json headline.png
"""

import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from .report import draw_bars

_Record = dict[str, Any]


def _speed(timings: list[dict[str, float]], peer: str | None = None) -> tuple[str, float]:
    """The peer, by default the one that the target refers to, and the mean ratio to it."""
    peer = peer or list(timings[0])[1]
    return peer, statistics.geometric_mean(each[peer] / each["Galileo"] for each in timings)


def _bars(record: _Record) -> Iterator[tuple[str, tuple[str, float]]]:
    classes = {each["name"]: each["named"] for each in record["classes"]}

    def of(name: str, dtype: str = "", length: int = 0) -> tuple[str, float]:
        return _speed(
            [
                timing["seconds"]
                for timing in classes[name]
                if dtype in ("", timing["problem"]["dtype"])
                and length in (0, timing["problem"]["shapes"][0][-1])
            ]
        )

    yield "elementwise ops", of("every op")
    eager = "PyTorch" if record["is_gpu"] else "NumPy"
    yield "fused expressions", _speed([each["seconds"] for each in record["fusions"]], eager)
    yield "FFT, powers of two", of("fft, powers of two", "complex64")
    yield "FFT, 1000 points", of("fft, smooth", "complex64", 1000)
    yield "FFT, 1009 points", of("fft, primes", "complex64", 1009)
    for dtype in ("float16", "float32", "float64"):
        yield f"matmul {dtype}", of(f"matmul {dtype}")


def main(*paths: str) -> None:
    *records, picture = paths
    figure = Figure(figsize=(10, 2.8), layout="constrained")
    for path, axes in zip(records, figure.subplots(1, 2), strict=True):
        record = json.loads(Path(path).read_text())
        bars = {f"{name} ({peer})": ratio for name, (peer, ratio) in _bars(record)}
        draw_bars(axes, bars, record["device"].partition(",")[0])
        print(*(f"{ratio:.2f} {label}" for label, ratio in bars.items()), sep="\n")
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
