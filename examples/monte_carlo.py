"""Simulate a year of a portfolio many times, and plot the distribution of what it gains or loses.

The program is plain CuPy or NumPy, apart from its import: `--library numpy` runs it there.
"""

import argparse
import importlib
import time
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

# For each of three assets: its share, its yearly drift and its volatility.
SHARES, DRIFTS, VOLATILITIES = [0.5, 0.3, 0.2], [0.07, 0.03, 0.10], [0.18, 0.06, 0.35]
# The Cholesky factor of the correlations between their returns.
MIXING = [[1.0, 0.0, 0.0], [-0.28, 0.96, 0.0], [0.6, 0.0, 0.8]]
MONTHS, LEVELS = 12, [0.01, 0.05, 0.5, 0.95]


def simulate(xp: Any, paths: int, seed: int) -> Any:
    """The portfolio's value in each month of each path. It starts at 1."""
    shares, drifts, volatilities, mixing = (
        xp.array(each, xp.float32) for each in (SHARES, DRIFTS, VOLATILITIES, MIXING)
    )
    shocks = xp.random.default_rng(seed).standard_normal((3, MONTHS * paths), xp.float32)
    steps = ((volatilities / MONTHS**0.5)[:, None] * mixing) @ shocks
    steps += ((drifts - volatilities**2 / 2) / MONTHS)[:, None]
    prices = xp.exp(xp.cumsum(steps.reshape(3, MONTHS, paths), axis=1))
    return xp.einsum("a,amp->mp", shares, prices)


def study(xp: Any, paths: int, seed: int) -> dict[str, Any]:
    """The results, as Python's numbers and lists."""
    values = simulate(xp, paths, seed)
    gains = values[-1] - 1
    quantiles = xp.quantile(gains, LEVELS)
    counts, edges = xp.histogram(gains, 100, (-0.5, 1.0))
    results = {
        "mean": gains.mean(),
        "quantiles": quantiles,
        "shortfall": gains[gains <= quantiles[1]].mean(),
        "lowest month": xp.bincount(xp.argmin(values, axis=0), minlength=MONTHS).argmax() + 1,
        "counts": counts,
        "edges": edges,
    }
    return {name: result.tolist() for name, result in results.items()}


def save_picture(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.stairs(results["counts"], results["edges"], fill=True)
    for level, gain in zip(LEVELS, results["quantiles"], strict=True):
        axes.axvline(gain, color="black", linewidth=0.8)
        axes.annotate(f" {level:.0%}", (gain, 0.95), xycoords=("data", "axes fraction"))
    axes.set(xlabel="gain after a year", ylabel="paths")
    figure.savefig(path, format="png", dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", choices=["galileo", "cupy", "numpy"], default="galileo")
    parser.add_argument("--paths", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("monte_carlo.png"), help="a PNG file")
    arguments = parser.parse_args()
    if arguments.paths < 1 or arguments.seed < 0:
        parser.error("there must be at least one path, and the seed cannot be negative")

    xp = importlib.import_module(arguments.library)
    start = time.perf_counter()
    results = study(xp, arguments.paths, arguments.seed)
    print(f"{arguments.paths:,} paths in {(time.perf_counter() - start) * 1e3:.0f} ms")
    print(f"mean gain {results['mean']:.2%}")
    for level, gain in zip(LEVELS, results["quantiles"], strict=True):
        print(f"{level:.0%} of the paths gain less than {gain:.2%}")
    print(f"the worst 5% gain {results['shortfall']:.2%} on average")
    print(f"the value is most often lowest in month {results['lowest month']}")
    save_picture(results, arguments.output)


if __name__ == "__main__":
    main()
