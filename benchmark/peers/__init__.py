"""The libraries that Galileo is timed against. None is a dependency of it."""

from collections.abc import Callable

import galileo

from ..contender import Contender
from . import cpu, cuda, opencl


def available(device: galileo.Device) -> tuple[list[Contender], list[str]]:
    """The peers that are installed, those that targets refer to first, and why others are not."""
    makers: list[Callable[[], Contender]] = [cpu.NumPy, cpu.SciPy, cpu.NumExpr]
    if device.kind == "gpu":
        makers = [cuda.PyTorch, cuda.CuPy, lambda: opencl.CLBlast(device)]
        makers.append(lambda: opencl.VkFFT(device))
    peers, missing = [], []
    for make in makers:
        try:
            peers.append(make())
        except (ImportError, OSError) as error:
            missing.append(str(error))
    return peers, missing
