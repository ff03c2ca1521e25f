"""Times the shapes that programs really have, as plain calls beside PyTorch's or NumPy's."""

import dataclasses
import functools
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import galileo

from . import libraries
from .contender import Run
from .fft_classes import drawn_length, is_prime, is_smooth
from .inputs import Input, draw_pattern
from .libraries import Library
from .plain_calls import Comparison
from .throughput import CPU_REST_SECONDS, SHORT_REST_SECONDS, medians

SMOOTH, STRIDED, IMAGES = "FFT, smooth lengths", "FFT along a strided axis", "FFT of images"
FACTOR, DOUBLES, ROWS = "FFT with a large factor", "f64 matmul, small", "long and short rows"
FILTERS, COSINE = "short filters", "DCT and DST"
MATH, SHORT = "math functions", "short inner dimensions"
TARGETS = {SMOOTH: 1, STRIDED: 0.9, IMAGES: 1.05, FACTOR: 1.2, DOUBLES: 0.95, ROWS: 1, FILTERS: 3}
TARGETS |= {COSINE: 0.7, MATH: 2.5, SHORT: 1}
REAL_FFT = "Galileo's real FFT"


@dataclasses.dataclass(frozen=True)
class Case:
    group: str
    name: str
    # Takes the library and the inputs.
    function: Callable[..., Any]
    dtype: str
    shapes: tuple[tuple[int, ...], ...]


def _sides(shape: tuple[int, ...]) -> str:
    return " x ".join(f"{size:,}" for size in shape)


def _fft(group: str, op: str, shape: tuple[int, ...], *arguments: Any) -> Case:
    def transform(xp: Any, x: Any) -> Any:
        return getattr(xp.fft, op)(x, *arguments)

    dtype = "float32" if op.startswith("r") else "complex64"
    return Case(group, f"{op} of {_sides(shape)}", transform, dtype, (shape,))


def _product(group: str, dtype: str, a: tuple[int, ...], b: tuple[int, ...]) -> Case:
    return Case(group, f"{_sides(a)} @ {_sides(b)}", lambda xp, a, b: a @ b, dtype, (a, b))


def _of_source(group: str, source: str, dtype: str, *shapes: tuple[int, ...]) -> Case:
    function = eval(f"lambda xp, {', '.join('xy'[: len(shapes)])}: {source}")
    name = f"`{source.replace('xp.', '')}`, {_sides(shapes[0])} {dtype}"
    return Case(group, name, function, dtype, shapes)


def _filter(xp: Any, x: Any, taps: Any) -> Any:
    if xp is galileo:
        return galileo.fft.correlate(x, taps, "valid")
    function = xp.nn.functional.conv1d if x.ndim == 1 else xp.nn.functional.conv2d
    with xp.backends.cudnn.flags(enabled=True, allow_tf32=False):
        return function(x[None, None], taps[None, None])[0, 0]


def _gpu_cases(drawn: int, rng: np.random.Generator) -> Iterator[Case]:
    points = 2**25
    for n in sorted(
        [525, 1575, *(drawn_length(rng, 40, 9000, is_smooth) for _ in range(2 * drawn))]
    ):
        yield _fft(SMOOTH, "fft", (points // n, n))
    for n in [1000, *(drawn_length(rng, 100, 2000, is_smooth) for _ in range(drawn // 2))]:
        yield _fft(STRIDED, "fft", (n, points // n), None, 0)
    for op, image in itertools.product(["fft2", "rfft2"], [(1000, 1000), (480, 640), (224, 224)]):
        yield _fft(IMAGES, op, (points // math.prod(image), *image))
    yield _fft(IMAGES, "fftn", (180, 216, 180))
    factors = [drawn_length(rng, 17, 1000, is_prime) for _ in range(drawn // 2)]
    for n in [
        8685,
        *(p * drawn_length(rng, 8200 // p + 1, 9500 // p + 1, is_smooth) for p in factors),
    ]:
        yield _fft(FACTOR, "fft", (points // n, n))

    cubes = [
        (n, n, n) for n in (256, 512, 1024, 2048, *map(int, rng.integers(256, 2048, drawn // 2)))
    ]
    for m, k, n in [*cubes, (128, 768, 3072), (32, 4096, 4096)]:
        yield _product(DOUBLES, "float64", (m, k), (k, n))
    yield _product(DOUBLES, "float64", (4096, 64, 64), (4096, 64, 64))

    for source in ["xp.var(x, axis=1, correction=1)", "xp.argmax(x, axis=1)"]:
        yield _of_source(ROWS, source, "float32", (64, 2**20))
        yield _of_source(ROWS, source, "float32", (8192, 10_000))
    tall = (2**24, 3)
    for source in ["xp.sum(x, axis=0)", "xp.sum(x, axis=1)"]:
        yield _of_source(ROWS, source, "float32", tall)
    yield _of_source(ROWS, "x + y[0]", "float32", tall, (1, 3))
    yield _of_source(ROWS, "x * y[:, None]", "float32", tall, tall[:1])

    lines = [((points,), (taps,)) for taps in (31, *map(int, rng.integers(3, 128, 2)))]
    for signal, taps in [*lines, ((4000, 6000), (3, 3)), ((4000, 6000), (7, 7))]:
        name = f"{_sides(taps)} taps over {_sides(signal)}"
        yield Case(FILTERS, name, _filter, "float32", (signal, taps))


def _cpu_cases() -> Iterator[Case]:
    calls = [
        f"xp.{name}(x)"
        for name in ["exp", "log", "sin", "cos", "tan", "tanh", "atan", "log1p", "expm1", "sinh"]
    ]
    for dtype, source in itertools.product(["float32", "float64"], [*calls, "xp.pow(x, x)"]):
        yield _of_source(MATH, source, dtype, (2**22,))
    for width in (2, 3):
        tall = (2**20, width)
        for source in [
            "xp.repeat(x, 2, axis=0)",
            "xp.repeat(x, 2, axis=1)",
            "xp.tile(x, (1, 2))",
            "xp.take(x, xp.asarray([1, 0]), axis=1)",
            "x[xp.arange(len(x)) * 7919 & len(x) - 1]",
            "xp.ascontiguousarray(x.T)",
            "xp.ascontiguousarray(x.reshape(x.shape[::-1]).T)",
            "xp.vecdot(x, x)",
        ]:
            yield _of_source(SHORT, source, "float64", tall)
        yield _product(SHORT, "float64", tall, (width, width))
    yield _product(SHORT, "float64", (20_000, 9, 9), (20_000, 9, 9))


def _sample(library: Library, result: Any) -> Any:
    flat = result.reshape(-1)
    return library.download(flat[:: len(flat) // 10_007 + 1])


def _prepare(library: Library, function: Callable[..., Any], inputs: list[Input]) -> Run:
    with library.scope:
        arrays = [x.build(library.xp, library.upload) for x in inputs]
    return library.prepare(lambda xp: function(xp, *arrays), [])[0]


def _time(
    case: Case, among: dict[str, Library], rest: float, rng: np.random.Generator
) -> Comparison:
    """The reference is the peer's result in double precision."""
    print(case.name, file=sys.stderr, flush=True)
    domain = (0.1, 1.5) if case.group == MATH else (-2, 2)
    inputs = [Input(draw_pattern(rng, case.dtype, *domain), shape) for shape in case.shapes]
    exact = [Input(x.pattern.astype(np.result_type(x.pattern, "f8")), x.shape) for x in inputs]
    *_, peer = among.values()
    expected = _sample(peer, _prepare(peer, case.function, exact).call())
    runs = {name: _prepare(each, case.function, inputs) for name, each in among.items()}
    for name, run in runs.items():
        error = np.linalg.norm(_sample(among[name], run.call()) - expected)
        if not error <= 100 * np.finfo(case.dtype).eps * np.linalg.norm(expected):
            raise AssertionError(f"{name} is wrong on {case.name}")
    return Comparison(case.group, case.name, medians(runs, rest))


def _time_cosines(ours: Library, points: int, rng: np.random.Generator) -> Iterator[Comparison]:
    """Type 1 is timed on the length whose extension is that of the real FFT."""
    import scipy.fft

    lengths = [1024, *(drawn_length(rng, 32, 4096, is_smooth) for _ in range(2))]
    for n, kind in itertools.product(lengths, (1, 2, 3, 4)):
        name = "dst" if (n + kind) % 3 == 0 else "dct"
        length = n + (kind == 1) * (1 if name == "dct" else -1)
        x = Input(draw_pattern(rng, "float32", -2, 2), (points // n, length))
        transform = functools.partial(getattr(galileo.fft, name), type=kind)
        real = dataclasses.replace(x, shape=(points // n, n))
        runs = {
            "Galileo": _prepare(ours, lambda xp, x, transform=transform: transform(x), [x]),
            REAL_FFT: _prepare(ours, lambda xp, x: xp.fft.rfft(x), [real]),
        }
        expected = getattr(scipy.fft, name)(x.exact(slice(-1, None)), kind)
        error = np.linalg.norm(np.asarray(runs["Galileo"].call()[-1:]) - expected)
        if not error < 1e-5 * np.linalg.norm(expected):
            raise AssertionError(f"{name} of type {kind} is wrong on {length} points")
        yield Comparison(COSINE, f"{name} {kind} of {length}", medians(runs))


def measure(device: galileo.Device, drawn: int, rng: np.random.Generator) -> Iterator[Comparison]:
    is_gpu, ours = device.kind == "gpu", libraries.ours(device, "auto")
    among = {"Galileo": ours} | libraries.peers(is_gpu, "PyTorch")
    cases = _gpu_cases(drawn, rng) if is_gpu else _cpu_cases()
    for case in cases if len(among) > 1 else ():
        rest = 0 if is_gpu else CPU_REST_SECONDS if "@" in case.name else SHORT_REST_SECONDS
        yield _time(case, among, rest, rng)
    yield from _time_cosines(ours, 2**26 if is_gpu else 2**23, rng)
