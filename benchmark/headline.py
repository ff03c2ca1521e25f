"""Draws the README's chart and prints its table, from the JSON of whole runs.

python -m benchmark.headline gpu.json cpu.json headline.png
"""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from .report import draw_bars

_Record = dict[str, Any]

# Each row joins the named and the drawn sizes of some classes, or some groups of plain calls.
_ROWS = {
    "elementwise ops": ["every op"],
    "expressions as plain calls": ["expressions"],
    "whole programs": ["whole programs"],
    "softmax and layer norm": ["softmax and layer norm"],
    "FFT, powers of two": ["fft, powers of two"],
    "FFT, smooth lengths": ["fft, smooth", "FFT, smooth lengths"],
    "FFT, primes": ["fft, primes"],
    "FFT, 2-D and 3-D": ["fft, 2-D and 3-D", "FFT of images"],
    "matmul f32": ["matmul float32"],
    "matmul f64": ["matmul float64", "f64 matmul, small"],
    "long sorts": ["sort", "argsort"],
    "cholesky, solve and QR": ["cholesky and solve", "QR"],
    "eigh and svd": ["eigh and svd"],
    "many small matrices": ["many small matrices"],
}


def _ratios(record: _Record, names: list[str]) -> list[float]:
    """Galileo's speeds, as multiples of those of the peers that the targets refer to."""
    classes = [each for each in record["classes"] if each["name"] in names]
    timed = [list(t["seconds"].values()) for each in classes for t in each["named"] + each["drawn"]]
    plain = [
        list(each["seconds"].values()) for each in record["programs"] if each["group"] in names
    ]
    return [times[1] / times[0] for times in timed] + [times[-1] / times[0] for times in plain]


def main(*paths: str) -> None:
    *files, picture = paths
    figure = Figure(figsize=(10, 4), layout="constrained")
    cells: dict[str, list[str]] = {row: [] for row in _ROWS}
    for path, axes in zip(files, figure.subplots(1, len(files)), strict=True):
        record = json.loads(Path(path).read_text())
        ratios = {row: _ratios(record, names) for row, names in _ROWS.items()}
        means = {row: statistics.geometric_mean(each) for row, each in ratios.items() if each}
        draw_bars(axes, means, record["device"].partition(",")[0])
        for row, each in ratios.items():
            cells[row].append(f"{means[row]:.2f} ({min(each):.2f})" if each else "")
    figure.savefig(picture, dpi=100)
    for row, each_machine in cells.items():
        print("|", " | ".join([row, *each_machine]), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
