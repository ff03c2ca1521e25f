"""Two examples' whole loops, and on a GPU the same source with CuPy in Galileo's place."""

import contextlib
import dataclasses
import runpy
import sys
import time
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import galileo

from .latency import ROOT

ROUNDS, ITERATIONS = 10, 200
_Step = Callable[[], Any]


@dataclasses.dataclass
class Loop:
    """Seconds for one iteration, until its result is ready, by contender with Galileo first."""

    name: str
    median: dict[str, float]
    percentile_99: dict[str, float]


def _libraries(is_gpu: bool) -> Iterator[tuple[str, Any, Callable[[Any], Any]]]:
    """Each with what copies its arrays to the host."""
    yield "Galileo", galileo, np.asarray
    with contextlib.suppress(ImportError):
        xp: Any = __import__("cupy") if is_gpu else np

        def sliding_window(x: Any, size: int, step: int) -> Any:
            shape, strides = ((len(x) - size) // step + 1, size), (step * x.itemsize, x.itemsize)
            return xp.lib.stride_tricks.as_strided(x, shape, strides)

        names = {name: getattr(xp, name) for name in ("abs", "asarray", "log", "maximum", "where")}
        names |= {"Array": xp.ndarray, "fft": xp.fft, "sliding_window": sliding_window}
        names["synchronize"] = xp.cuda.Device().synchronize if is_gpu else lambda: None
        plain = types.SimpleNamespace(**names, fuse=lambda function: function)
        if is_gpu:
            yield "CuPy", plain, xp.asnumpy
            yield "cupy.fuse", types.SimpleNamespace(**names, fuse=xp.fuse), xp.asnumpy
        else:
            yield "NumPy", plain, np.asarray


def _example(name: str, library: Any) -> dict[str, Any]:
    # What the patch would forget at its end must have been imported before it.
    runpy.run_path(path := str(ROOT / f"examples/{name}.py"))
    with mock.patch.dict(sys.modules, galileo=library):
        return runpy.run_path(path)


def _phase_retrieval(xp: Any, download: Any, speech: Path | None) -> _Step:
    example = _example("phase_retrieval", xp)
    guess, magnitudes, support, _ = map(xp.asarray, example["make_problem"]())

    def step() -> Any:
        nonlocal guess
        guess = example["iterate"](guess, magnitudes, support)
        xp.synchronize()
        return guess

    return step


def _spectrogram(xp: Any, download: Any, speech: Path | None) -> _Step:
    example = _example("spectrogram", xp)
    signal, rate = example["soundfile"].read(speech or example["SAMPLE"], dtype="float32")
    second, log_mel = signal[rate : 2 * rate], example["log_mel"]
    window = xp.asarray(np.hanning(513)[:-1].astype(np.float32))
    mel = xp.asarray(example["mel_filters"](512, rate))
    return lambda: download(log_mel(xp.asarray(second), window, mel, 160))


def measure(is_gpu: bool, speech: Path | None) -> Iterator[Loop]:
    for title, make in [
        ("phase retrieval, 512 x 512", _phase_retrieval),
        ("spectrogram of 1 s, host to host", _spectrogram),
    ]:
        steps, results = {}, []
        for name, xp, download in _libraries(is_gpu):
            steps[name] = make(xp, download, speech)
            results.append(download(steps[name]()))
            # A pixel near 0 may fall on either side of it.
            if np.isclose(results[-1], results[0], rtol=1e-3, atol=1e-3).mean() < 0.999:
                raise AssertionError(f"{name} and Galileo differ on {title}")
        times: dict[str, list[float]] = {name: [] for name in steps}
        for name, step in list(steps.items()) * ROUNDS:
            step()
            for _ in range(ITERATIONS if is_gpu else ITERATIONS // 10):
                start = time.perf_counter()
                step()
                times[name].append(time.perf_counter() - start)
        yield Loop(
            title,
            *(
                {name: float(np.percentile(all, q)) for name, all in times.items()}
                for q in (50, 99)
            ),
        )
