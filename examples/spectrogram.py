"""Turn a speech recording into a log-mel spectrogram on a GPU or the CPU, and save its picture."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from matplotlib.figure import Figure
from numpy.typing import NDArray

import galileo

# From Debian's pocketsphinx-testdata: a LibriVox volunteer reads Austen's Sense and Sensibility.
SAMPLE = Path(
    "/usr/share/pocketsphinx/test/data/librivox/sense_and_sensibility_01_austen_64kb-0870.wav"
)
FRAME_SECONDS, HOP_SECONDS = 0.032, 0.010
LONGEST_FRAME = 4096
BANDS = 64
FLOOR = 1e-4
# How far the result may be from NumPy's in f64, in units of the natural logarithm.
TOLERANCE = 0.05

Host = NDArray[Any]


@galileo.fuse
def compress(bands: galileo.Array) -> galileo.Array:
    return galileo.log(galileo.maximum(bands, FLOOR))


def log_mel(
    signal: galileo.Array, window: galileo.Array, mel: galileo.Array, hop: int
) -> galileo.Array:
    """The whole pipeline, on the device. Framing is a view, so it copies nothing."""
    frames = galileo.sliding_window(signal, len(window), step=hop)
    magnitudes = galileo.abs(galileo.fft.rfft(frames * window))
    return compress(magnitudes @ mel)


def log_mel_reference(signal: Host, window: Host, mel: Host, hop: int) -> Host:
    frames = np.lib.stride_tricks.sliding_window_view(signal.astype(float), len(window))[::hop]
    return np.asarray(np.log(np.maximum(np.abs(np.fft.rfft(frames * window)) @ mel, FLOOR)))


def mel_filters(frame: int, rate: int) -> Host:
    """A (bins, bands) matrix of triangles, evenly spaced on the mel scale."""
    edges = 700 * np.expm1(np.linspace(0, np.log1p(rate / 2 / 700), BANDS + 2))
    frequencies = np.fft.rfftfreq(frame, 1 / rate)
    triangles = [np.interp(frequencies, edges[i : i + 3], [0, 1, 0]) for i in range(BANDS)]
    return np.stack(triangles, axis=1).astype(np.float32)


def save_picture(spectrogram: Host, seconds: float, title: str, path: Path) -> None:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    axes = figure.subplots()
    extent = (0, seconds, 0, BANDS)
    image = axes.imshow(spectrogram.T, origin="lower", aspect="auto", extent=extent, cmap="magma")
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="seconds", ylabel="mel band")
    figure.colorbar(image, label="log magnitude")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, format="png", dpi=100)


def timed(context: "galileo.Context", inputs: tuple[Host, ...], hop: int) -> tuple[Host, str]:
    """The spectrogram, and how long it took."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        on_device = [galileo.asarray(x, device=context) for x in inputs]
        result = np.asarray(log_mel(on_device[0], on_device[1], on_device[2], hop))
        times.append((time.perf_counter() - start) * 1e3)
        del on_device
    return result, f"{times[0]:.1f} ms the first time, then {times[1]:.1f} ms, with transfers"


def run(wav: Path, output: Path) -> None:
    with wav.open("rb") as file:
        channels, rate = soundfile.read(file, dtype="float32", always_2d=True)
    signal, seconds = channels.mean(axis=1), len(channels) / rate
    frame = min(2 ** round(np.log2(max(rate * FRAME_SECONDS, 2))), LONGEST_FRAME)
    hop = max(round(rate * HOP_SECONDS), 1)
    if len(signal) < frame:
        raise ValueError(f"{wav} has {len(signal)} samples, and one frame needs {frame}")
    if not np.isfinite(signal).all():
        raise ValueError(f"{wav} has samples that are not finite")
    inputs = signal, np.hanning(frame + 1)[:-1].astype(np.float32), mel_filters(frame, rate)

    context = galileo.context_of()
    result, times = timed(context, inputs, hop)
    results, other_times = [result], None
    if context.backend == "native":
        try:
            through_driver = galileo.Context(context.device, backend="opencl", jit=False)
            other, other_times = timed(through_driver, inputs, hop)
            results.append(other)
        except RuntimeError:
            other_times = "not run: there is no CPU driver, or the library has no binaries for it"
    error = np.abs(np.stack(results) - log_mel_reference(*inputs, hop)).max()
    save_picture(result, seconds, wav.name, output)

    stats = context.program_stats()
    print(f"device    {context.device.name} ({context.device.platform})")
    print(f"input     {wav.name}: {seconds:.1f} s at {rate} Hz")
    print(f"output    {result.shape[0]} frames x {BANDS} mel bands, saved as {output}")
    print(f"error     {error:.1e} at most, against NumPy in f64")
    print(f"time      {times}")
    if other_times:
        print(f"OpenCL    {other_times}")
    print(f"programs  {stats.embedded} embedded, {stats.kernels_compiled} kernels compiled")
    if not error < TOLERANCE:
        raise RuntimeError(f"the error is over {TOLERANCE}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wav", nargs="?", type=Path, default=SAMPLE, help="a sound file")
    parser.add_argument("--output", type=Path, default=Path("spectrogram.png"), help="a PNG file")
    arguments = parser.parse_args()
    try:
        run(arguments.wav, arguments.output)
    except soundfile.LibsndfileError as error:
        sys.exit(f"error: cannot read {arguments.wav} as sound: {error.error_string}")
    except (OSError, ValueError, RuntimeError, MemoryError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
