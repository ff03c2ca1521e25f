"""Times scans, sorts, masks, histograms and random numbers, each beside the fastest peer."""

import dataclasses
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import galileo

from . import libraries
from .inputs import Host
from .plain_calls import Comparison
from .throughput import SHORT_REST_SECONDS, medians

SCAN, SORT, ARGSORT = "cumulative sum", "sort", "argsort"
ROWS, MASKS, BINS, RANDOM = "sort of rows", "masks", "histograms", "random numbers"
# On a CPU, and on a GPU.
TARGETS = {
    SCAN: (1.5, 0.6),
    SORT: (0.8, 0.7),
    ARGSORT: (2, 0.7),
    ROWS: (1, 0.9),
    MASKS: (2, 0.8),
    BINS: (3, 0.9),
    RANDOM: (5, 0.9),
}
Check = Callable[[Host], Any]


@dataclasses.dataclass(frozen=True)
class Call:
    group: str
    name: str
    function: Callable[..., Any]
    inputs: list[Host]
    # Takes the inputs, and gives the check of a result. By default that must equal NumPy's.
    checker: Callable[..., Check] | None = None


def _is_torch(xp: Any) -> bool:
    return bool(xp.__name__ == "torch")


def _sort(xp: Any, x: Any) -> Any:
    return xp.sort(x).values if _is_torch(xp) else xp.sort(x)


def _nonzero(xp: Any, mask: Any) -> Any:
    return xp.nonzero(mask)[:, 0] if _is_torch(xp) else xp.nonzero(mask)[0]


def _histogram(xp: Any, x: Any) -> Any:
    return xp.histc(x, 256, -4, 4) if _is_torch(xp) else xp.histogram(x, 256, (-4, 4))[0]


@functools.cache
def _generator(xp: Any) -> Any:
    return xp.random.default_rng(1)


def _normal(count: int, xp: Any) -> Any:
    if _is_torch(xp):
        return xp.randn(count, device="cuda")
    return _generator(xp).standard_normal(count, dtype=xp.float32)


def _running_sums(x: Host) -> Check:
    """NumPy adds one by one in f32, which leaves an error far above that of one rounding."""
    exact = np.cumsum(x, dtype=np.float64)
    return lambda got: np.abs(got - exact).max() < 1e-3 * np.abs(exact).max()


def _orders(x: Host) -> Check:
    ordered = np.sort(x)
    return lambda got: np.array_equal(x[got], ordered)


def _histograms(x: Host) -> Check:
    """PyTorch may put an element that is within a rounding of an edge on its other side."""
    counts = _histogram(np, x)
    return lambda got: np.abs(got - counts).sum() < 1e-4 * x.size


def _is_normal(got: Host) -> Any:
    moments = [np.mean(got**k, dtype=np.float64) for k in (1, 2, 4)]
    return np.allclose(moments, [0, 1, 3], rtol=0, atol=0.03)


def _calls(is_gpu: bool, rng: np.random.Generator) -> Iterator[Call]:
    x = rng.standard_normal(2**26, np.float32)
    yield Call(SCAN, "cumsum of 2^26 f32", lambda xp, x: xp.cumsum(x, 0), [x], _running_sums)
    count = x.size if is_gpu else 2**24
    x = x[:count]
    keys: dict[str, Host] = {"f32": x, "i64": rng.integers(-(2**63), 2**63, count)}
    lengths = [count, int(rng.integers(count // 64, count // 2))]
    long_rows = [(f"{n:,} {name}", [each[:n]]) for name, each in keys.items() for n in lengths]
    for name, inputs in long_rows:
        yield Call(SORT, f"sort of {name}", _sort, inputs)
    for name, inputs in long_rows:
        yield Call(ARGSORT, f"argsort of {name}", lambda xp, x: xp.argsort(x), inputs, _orders)
    for length in sorted([32, 256, 4096, *(2 ** rng.uniform(5, 12, 3)).astype(int)]):
        rows = x[: count // length * length].reshape(-1, length)
        yield Call(ROWS, f"sort of f32 rows of {length}", _sort, [rows])
    for share in (0.02, 0.5, 0.9):
        mask = rng.random(count) < share
        yield Call(MASKS, f"nonzero, {share:.0%} true", _nonzero, [mask])
        yield Call(MASKS, f"`x[mask]`, {share:.0%} true", lambda xp, x, m: x[m], [x, mask])
    yield Call(BINS, "histogram of f32, 256 bins", _histogram, [x], _histograms)
    for bins in (256, 100_000):
        numbers = [rng.integers(0, bins, count)]
        yield Call(BINS, f"bincount of i64, {bins:,} bins", lambda xp, x: xp.bincount(x), numbers)
    yield Call(RANDOM, "normal f32", functools.partial(_normal, count), [], lambda: _is_normal)


def measure(device: galileo.Device, rng: np.random.Generator) -> Iterator[Comparison]:
    is_gpu = device.kind == "gpu"
    among = {"Galileo": libraries.ours(device, "auto")} | libraries.peers(is_gpu, "PyTorch", "CuPy")
    if len(among) == 1:
        return
    for call in _calls(is_gpu, rng):
        print(call.name, file=sys.stderr, flush=True)
        runs = {name: each.prepare(call.function, call.inputs)[0] for name, each in among.items()}
        if call.checker:
            is_right = call.checker(*call.inputs)
        else:
            is_right = functools.partial(np.array_equal, call.function(np, *call.inputs))
        for name, run in runs.items():
            if not is_right(among[name].download(run.call())):
                raise AssertionError(f"{name} is wrong on {call.name}")
        ours, *others = medians(runs, 0 if is_gpu else SHORT_REST_SECONDS).items()
        fastest = min(others, key=lambda each: each[1])
        yield Comparison(call.group, call.name, dict([ours, fastest]))
