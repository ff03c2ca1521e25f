"""Array libraries that run one source: Galileo, NumPy, CuPy and PyTorch."""

import contextlib
import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import galileo

from .contender import Run
from .inputs import Host


@dataclasses.dataclass
class Library:
    xp: Any
    upload: Callable[[Any], Any]
    download: Callable[[Any], Any]
    wait: Callable[[], object]
    # Is entered for each call, and sends its work off while the result is still held.
    scope: Any = dataclasses.field(default_factory=contextlib.nullcontext)
    flush: Callable[[], object] = lambda: None

    def prepare(self, function: Callable[..., Any], inputs: list[Host]) -> tuple[Run, list[Any]]:
        """Sets up `function(xp, *inputs)`. The list has this library's copies of the inputs."""
        with self.scope:
            arrays = [self.upload(x) for x in inputs]

        def call() -> Any:
            with self.scope:
                result = function(self.xp, *arrays)
            self.flush()
            return result

        return Run(call, self.wait), arrays


def ours(device: galileo.Device, fusion: Any) -> Library:
    queue = galileo.Context(device, fusion=fusion).queue
    return Library(galileo, galileo.asarray, np.asarray, queue.synchronize, queue, queue.flush)


def _cupy() -> Library:
    import cupy

    return Library(cupy, cupy.asarray, cupy.asnumpy, cupy.cuda.Device().synchronize)


def _pytorch() -> Library:
    import torch

    moves = (lambda x: torch.from_numpy(x).cuda()), (lambda x: x.cpu().numpy())
    return Library(torch, *moves, torch.cuda.synchronize)


def peers(is_gpu: bool, *on_gpu: str) -> dict[str, Library]:
    """NumPy for a CPU, and for a GPU those of `on_gpu` that are installed."""
    if not is_gpu:
        return {"NumPy": Library(np, np.copy, np.asarray, lambda: None)}
    found = {}
    for name in on_gpu:
        with contextlib.suppress(ImportError):
            found[name] = {"CuPy": _cupy, "PyTorch": _pytorch}[name]()
    return found
