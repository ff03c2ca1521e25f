"""Find the delay and the Doppler shift of a known code that is buried in noise, and plot the peak.

Each candidate shift gives one template. All are correlated with the recording in a single call.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import galileo

RATE = 1_023_000  # samples a second
CHIPS, SAMPLES = 10_230, 30_000
SHIFTS = np.arange(-2500, 2501, 50.0)  # Hz
SIGNAL_TO_NOISE = -20  # dB

Host = NDArray[Any]


def record(code: Host, delay: int, shift: float, rng: np.random.Generator) -> Host:
    """What a receiver would hear: noise of power 1, and a faint, late, shifted copy of the code."""
    noise = rng.standard_normal((SAMPLES, 2)) @ [1, 1j] / math.sqrt(2)
    carrier = np.exp(2j * np.pi * shift / RATE * np.arange(CHIPS))
    noise[delay : delay + CHIPS] += 10 ** (SIGNAL_TO_NOISE / 20) * code * carrier
    return np.asarray(noise, np.complex64)


def search(recording: galileo.Array, code: galileo.Array) -> galileo.Array:
    """The power at each shift and delay, as a multiple of the noise's."""
    times = galileo.arange(CHIPS, dtype=galileo.float32) / RATE
    shifts = galileo.asarray(SHIFTS, dtype=galileo.float32)
    templates = code * galileo.exp(2j * math.pi * shifts[:, None] * times)
    matches = galileo.fft.correlate(recording[None], templates, "valid", axes=1)
    return galileo.square(galileo.abs(matches)) / CHIPS


def save_picture(power: Host, delays: range, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    figure.colorbar(axes.pcolormesh(delays, SHIFTS, power), label="power / noise")
    axes.set(xlabel="delay (samples)", ylabel="Doppler shift (Hz)")
    figure.savefig(path, format="png", dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=int, default=12_345, help="in samples")
    parser.add_argument("--shift", type=float, default=-1150, help="in Hz")
    parser.add_argument(
        "--output", type=Path, default=Path("matched_filter.png"), help="a PNG file"
    )
    arguments = parser.parse_args()
    if not (0 <= arguments.delay <= SAMPLES - CHIPS and abs(arguments.shift) <= SHIFTS[-1]):
        parser.error(f"delays are 0 to {SAMPLES - CHIPS}, and shifts within {SHIFTS[-1]:.0f} Hz")

    rng = np.random.default_rng(1)
    code = rng.choice([-1, 1], CHIPS).astype(np.float32)
    recording = record(code, arguments.delay, arguments.shift, rng)
    power = search(galileo.asarray(recording), galileo.asarray(code))
    row, delay = divmod(int(galileo.argmax(power)), power.shape[1])
    height = 10 * math.log10(float(power[row, delay]))
    print(f"delay {delay} samples, shift {SHIFTS[row]:.0f} Hz, {height:.1f} dB above the noise")

    near = range(max(delay - 40, 0), min(delay + 41, power.shape[1]))
    save_picture(np.asarray(power[:, near.start : near.stop]), near, arguments.output)


if __name__ == "__main__":
    main()
