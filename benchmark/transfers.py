"""Transfers between the host and a GPU, from pinned and from pageable memory, beside PyTorch's."""

import dataclasses
import itertools
from collections.abc import Iterator

import numpy as np

import galileo
from galileo._native import check, lib

from .contender import Run
from .throughput import medians

NAMED_BYTES = 256 << 20
# The drawn sizes lie between these powers of two.
DRAWN_EXPONENTS = 20, 28
TARGETS = {"pinned": 0.9, "pageable": 1.0}


@dataclasses.dataclass
class Transfers:
    """One kind of memory in one direction. The first of each list is for the named size."""

    name: str
    target: float
    sizes: list[int]
    rates: list[float]
    ratios: list[float]


def _time(memory: str, is_upload: bool, sizes: list[int], rng: np.random.Generator) -> Transfers:
    import torch

    is_pinned, values = memory == "pinned", rng.integers(256, size=max(sizes), dtype=np.uint8)
    ours = (galileo.pinned_empty if is_pinned else np.empty)(values.shape, dtype=np.uint8)
    theirs = torch.empty(values.shape, dtype=torch.uint8, pin_memory=is_pinned)
    function = lib.galileo_tensor_write if is_upload else lib.galileo_tensor_read
    way = "to the device" if is_upload else "to the host"
    result = Transfers(f"{memory}, {way}", TARGETS[memory], sizes, [], [])

    def pair(size: int) -> dict[str, float]:
        on_host, on_device = values[:size] * is_upload, values[:size] * (not is_upload)
        ours[:size] = theirs.numpy()[:size] = on_host
        x, y = galileo.asarray(on_device), torch.from_numpy(on_device).cuda()
        to, source = (y, theirs[:size]) if is_upload else (theirs[:size], y)
        arguments = None, x._handle, ours.ctypes.data, size
        seconds = medians(
            {
                "Galileo": Run(lambda: check(function(*arguments)), galileo.synchronize),
                "PyTorch": Run(lambda: to.copy_(source), torch.cuda.synchronize),
            }
        )
        for arrived in (np.asarray(x), ours[:size], to.cpu().numpy()):
            if not np.array_equal(arrived, values[:size]):
                raise AssertionError(f"a transfer of {size} bytes is wrong: {result.name}")
        return seconds

    for size in sizes:
        seconds = pair(size)
        result.rates.append(size / seconds["Galileo"])
        result.ratios.append(seconds["PyTorch"] / seconds["Galileo"])
    return result


def measure(drawn: int, rng: np.random.Generator) -> Iterator[Transfers]:
    sizes = [NAMED_BYTES, *map(int, 2 ** rng.uniform(*DRAWN_EXPONENTS, drawn))]
    for memory, is_upload in itertools.product(TARGETS, (True, False)):
        yield _time(memory, is_upload, sizes, rng)
