"""Streams blocks of I/Q samples through an FFT and a peak search, on two queues.

Each of two buffers has its own queue, so one block is copied while the other is computed.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import galileo

POINTS = 4096
ROUNDS = 5


def tone(frequency_bin: int) -> NDArray[np.int16]:
    """One frame of interleaved 16-bit I and Q."""
    wave = 3000 * np.exp(2j * np.pi * frequency_bin * np.arange(POINTS) / POINTS)
    return wave.view(np.float64).astype(np.int16)


class Buffer:
    """One block's memory on the host and the device, and the queue that works on it."""

    def __init__(self, frames: int, rng: np.random.Generator) -> None:
        self.queue = galileo.Queue()
        self.samples = galileo.pinned_empty((frames, 2 * POINTS), dtype=np.int16)
        self.peaks = galileo.pinned_empty(frames, dtype=np.int64)
        self.expected = rng.integers(POINTS, size=frames)
        for frame, frequency_bin in zip(self.samples, self.expected, strict=True):
            frame[:] = tone(frequency_bin) + rng.integers(-9000, 9000, 2 * POINTS, np.int16)
        self._samples, self._peaks = galileo.from_host(self.samples), galileo.from_host(self.peaks)
        self._spectra = galileo.empty((frames, POINTS), dtype=galileo.complex64)
        self._heights = galileo.empty((frames, POINTS), dtype=galileo.float32)
        self.done: galileo.Event | None = None

    def copy(self) -> None:
        with self.queue:
            galileo.copy_to_device(self._samples)

    def compute(self) -> None:
        with self.queue:
            galileo.iq_to_complex(self._samples, scale=2**-15, out=self._spectra)
            galileo.fft.fft(self._spectra, out=self._spectra)
            galileo.abs(self._spectra, out=self._heights)
            galileo.argmax(self._heights, axis=1, out=self._peaks)
            self.done = galileo.copy_to_host(self._peaks)

    def collect(self) -> int:
        """Wait for the block that is under way, and count the peaks that are in the wrong bin."""
        done, self.done = self.done, None
        if done is None:
            return 0
        done.wait()
        return int(np.count_nonzero(self.peaks != self.expected))


def stream(buffers: list[Buffer], news: list[tuple[int, Any]]) -> int:
    """A receiver would fill each block anew. Here its first frame becomes one of `news`."""
    wrong = 0
    for number, (frequency_bin, frame) in enumerate(news):
        buffer = buffers[number % 2]
        wrong += buffer.collect()
        buffer.expected[0], buffer.samples[0] = frequency_bin, frame
        buffer.copy()
        buffer.compute()
    return wrong + sum(buffer.collect() for buffer in buffers)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(frames: int, blocks: int) -> int:
    rng = np.random.default_rng(1)
    buffers = [Buffer(frames, rng), Buffer(frames, rng)]
    news = [(int(n), tone(n)) for n in rng.integers(POINTS, size=blocks)]
    mistakes = [stream(buffers, news[:2] * 2)]
    allocations = galileo.context_of().memory_stats().driver_allocations

    def alone(stage: Callable[[], None]) -> None:
        for _ in range(blocks):
            stage()
        buffers[0].queue.synchronize()

    works: list[Callable[[], object]] = [
        lambda: alone(buffers[0].copy),
        lambda: alone(buffers[0].compute),
        lambda: mistakes.append(stream(buffers, news)),
    ]
    rounds = [[seconds_of(work) / blocks for work in works] for _ in range(ROUNDS)]
    copy, compute, both = map(statistics.median, zip(*rounds, strict=True))
    allocations = galileo.context_of().memory_stats().driver_allocations - allocations
    print(f"{blocks} blocks of {frames} x {POINTS} samples on {galileo.context_of().device.name}")
    print(f"a block: copy {copy * 1e3:.3f} ms, compute {compute * 1e3:.3f} ms")
    print(f"streamed: {both * 1e3:.3f} ms, {both / max(copy, compute):.2f} x the longer")
    print(f"{sum(mistakes)} wrong peaks, {allocations} allocations once warm")
    return sum(mistakes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="cpu, gpu or gpu:N (default: Galileo's choice)")
    parser.add_argument("--frames", type=int, help="in a block (default: 4096 on a GPU, else 128)")
    parser.add_argument("--blocks", type=int, default=50)
    given = parser.parse_args()
    if given.blocks < 2 or (given.frames is not None and given.frames < 1):
        parser.error("it needs at least 2 blocks of at least 1 frame")
    try:
        with galileo.Context(given.device) as context:
            frames = given.frames or (4096 if context.device.kind == "gpu" else 128)
            sys.exit(run(frames, given.blocks) != 0)
    except (ValueError, RuntimeError, MemoryError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
