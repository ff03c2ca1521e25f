"""Fused expressions beside eager libraries and those that compile, and their first calls."""

import contextlib
import dataclasses
import functools
import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import galileo

from .contender import Run
from .expressions import EXPRESSIONS, Expression
from .inputs import PERIOD, Input, draw_pattern
from .latency import run_cold
from .throughput import medians

TOLERANCE = 1e-5
# A peer that is only inexact, as cupy.fuse is in a long sum, is still timed. The table tells of it.
PEER_TOLERANCE = 1e-3
_Form = Callable[[Expression], Callable[..., Any]]


@dataclasses.dataclass
class Fusion:
    """One expression. Seconds are by contender, with Galileo first."""

    name: str
    count: int
    bytes: int
    launches: int
    seconds: dict[str, float]
    first_call: dict[str, float]
    # The errors of the peers that miss TOLERANCE.
    inexact: dict[str, float]


@dataclasses.dataclass
class _Library:
    xp: Any
    upload: Callable[[Any], Any]
    download: Callable[[Any], Any]
    wait: Callable[[], object]
    # By contender, what it makes of an expression.
    forms: dict[str, _Form]


def _eager(xp: Any) -> _Form:
    return lambda expression: functools.partial(expression.function, xp)


def _fused(expression: Expression) -> galileo.Fused[Any]:
    return galileo.fuse(_eager(galileo)(expression))


def _numexpr(expression: Expression) -> Callable[..., Any]:
    """A number in a formula would make numexpr compute in f64, so each becomes an f32 variable."""
    import numexpr

    numbers: dict[str, np.float32] = {}

    def named(match: re.Match[str]) -> str:
        numbers[name := "n" + re.sub(r"\W", "_", match[0])] = np.float32(match[0])
        return name

    pattern = r"\b\d+(\.\d+|e-\d+)"
    statements = [(to, re.sub(pattern, named, text)) for to, text in expression.statements]

    def function(*arrays: Any) -> Any:
        names: dict[str, Any] = {**numbers, **dict(zip("abcd", arrays, strict=False))}
        names |= {"re": arrays[0].real, "im": arrays[0].imag} if np.iscomplexobj(arrays[0]) else {}
        for to, text in statements:
            names[to] = numexpr.evaluate(text, names, out=names.get(to))
        results = [names[to] for to in "yz" if to in names]
        # numexpr's own sum runs on one thread, and is too inexact in f32.
        return np.sum(results[0]) if expression.name.startswith("sum") else results

    return function


def _cupy_fused(expression: Expression) -> Callable[..., Any]:
    import cupy

    def function(*arrays: Any) -> Any:
        return expression.function(cupy, *arrays)

    fused: Callable[..., Any] = cupy.fuse(function)
    return fused


def _libraries(is_gpu: bool) -> Iterator[_Library]:
    forms: dict[str, _Form] = {"Galileo": _fused, "unfused": _eager(galileo)}
    yield _Library(galileo, galileo.asarray, np.asarray, galileo.synchronize, forms)
    if not is_gpu:
        forms = {"NumPy": _eager(np), "numexpr": _numexpr}
        yield _Library(np, np.asarray, np.asarray, lambda: None, forms)
        return
    with contextlib.suppress(ImportError):
        import torch

        def compiled(expression: Expression) -> Any:
            whole = torch.compile(expression.function, dynamic=False, fullgraph=True)
            return functools.partial(whole, torch)

        forms = {"PyTorch": _eager(torch), "torch.compile": compiled}
        moves = (lambda x: torch.from_numpy(x).cuda()), (lambda x: x.cpu().numpy())
        yield _Library(torch, *moves, torch.cuda.synchronize, forms)
    with contextlib.suppress(ImportError):
        import cupy

        wait = cupy.cuda.Device().synchronize
        yield _Library(cupy, cupy.asarray, cupy.asnumpy, wait, {"cupy.fuse": _cupy_fused})


def _inputs(expression: Expression, count: int, rng: np.random.Generator) -> list[Input]:
    patterns = [draw_pattern(rng, expression.dtype, *domain) for domain in expression.domains]
    return [Input(pattern, (count,)) for pattern in patterns]


def _outputs(returned: Any, arrays: list[Any]) -> list[Any]:
    """What it returned, or else the arguments, which it has updated."""
    return list(returned or arrays) if isinstance(returned, tuple | list | None) else [returned]


def _expected(expression: Expression, inputs: list[Input], rows: slice) -> list[Any]:
    exact = [x.exact(rows) for x in inputs]
    outputs = _outputs(expression.function(np, *exact), exact)
    if np.ndim(outputs[0]):
        return outputs
    periods, rest = divmod(inputs[0].shape[0], PERIOD)
    whole, part = (
        expression.function(np, *[x.exact(slice(count)) for x in inputs])
        for count in (PERIOD, rest)
    )
    return [periods * whole + part]


def _time(expression: Expression, is_gpu: bool, rng: np.random.Generator) -> Fusion:
    count = 2**30 // np.dtype(expression.dtype).itemsize if is_gpu else 2**24
    inputs, rows, runs = _inputs(expression, count, rng), slice(4098, None, 4099 * 8), {}
    expected, inexact = _expected(expression, inputs, rows), {}
    for library in _libraries(is_gpu):
        for name, form in library.forms.items():
            print(f"{expression.name}: {name}", file=sys.stderr, flush=True)
            function, arrays = (
                form(expression),
                [x.build(library.xp, library.upload) for x in inputs],
            )
            if isinstance(function, galileo.Fused):
                launches, moved = function.launches(*arrays), expression.traffic * arrays[0].nbytes
            for got, wanted in zip(_outputs(function(*arrays), arrays), expected, strict=True):
                sample = library.download(got[rows] if got.ndim else got)
                error = np.linalg.norm(sample - wanted) / np.linalg.norm(wanted)
                bound = TOLERANCE if library.xp is galileo else PEER_TOLERANCE
                if error > TOLERANCE:
                    inexact[name] = float(error)
                if sample.dtype != np.float32 or not error <= bound:
                    raise AssertionError(f"{name} is off by {error:.1e} in {sample.dtype}")
            runs[name] = Run(functools.partial(function, *arrays), library.wait)
    seconds = medians(runs)
    command = sys.executable, "-m", __name__, expression.name
    first_call = run_cold(command, galileo.context_of().device)
    return Fusion(expression.name, count, int(moved), launches, seconds, first_call, inexact)


def measure(is_gpu: bool, rng: np.random.Generator) -> Iterator[Fusion]:
    for expression in EXPRESSIONS:
        yield _time(expression, is_gpu, rng)
        galileo.context_of().trim()


def _first_call(name: str) -> dict[str, float]:
    """From the decorator to the finished result, on small arrays."""
    expression = next(each for each in EXPRESSIONS if each.name == name)
    arrays = [galileo.asarray(np.ones(4096, expression.dtype)) for _ in expression.domains]
    start = time.perf_counter()
    _fused(expression)(*arrays)
    galileo.synchronize()
    seconds = time.perf_counter() - start
    return {"call": seconds, "compiled": galileo.context_of().program_stats().kernels_compiled}


if __name__ == "__main__":
    print(json.dumps(_first_call(sys.argv[1])))
