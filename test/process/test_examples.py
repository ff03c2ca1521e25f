"""The examples, and the benchmark's harness, run as their users run them."""

import json
import re
import sys

import matplotlib.image
import numpy as np
import pytest
import scipy.fft
import soundfile

import galileo
from examples import monte_carlo, spectrogram
from examples.spectrogram import SAMPLE
from support import CHIRP, HAS_BINARIES, MODULES, PRECOMPILED, ROOT, compile_c, run


def demo(folder, *wav, **options):
    picture = folder / "out.png"
    return run(sys.executable, "examples/spectrogram.py", "--output", picture, *wav, **options)


def test_the_demo(tmp_path):
    printed = demo(tmp_path, **PRECOMPILED).stdout
    assert (" 0 kernels compiled" if HAS_BINARIES else " kernels compiled") in printed
    has_two_paths = galileo.context_of().backend == "native"
    assert printed.count("ms the first time") == 1 + has_two_paths
    assert float(re.search(r"error +(\S+)", printed)[1]) < 2e-3
    assert matplotlib.image.imread(tmp_path / "out.png").std() > 0.1


def test_the_demo_is_as_accurate_as_scipy_in_f32():
    """The largest error is one draw, from the quietest band, so this compares the typical one."""
    signal, rate = soundfile.read(SAMPLE, dtype="float32")
    inputs = signal, np.hanning(512).astype(np.float32), spectrogram.mel_filters(512, rate)
    frames = np.lib.stride_tricks.sliding_window_view(signal, 512)[::160] * inputs[1]
    theirs = np.log(np.maximum(np.abs(scipy.fft.rfft(frames)) @ inputs[2], spectrogram.FLOOR))
    ours = np.asarray(spectrogram.log_mel(*map(galileo.asarray, inputs), 160))
    exact = spectrogram.log_mel_reference(*inputs, 160)
    assert np.abs(ours - exact).mean() < 1.25 * np.abs(theirs - exact).mean()


@pytest.mark.parametrize(
    ("rate", "channels", "subtype"), [(44100, 2, "PCM_24"), (8000, 1, "ULAW"), (48000, 6, "FLOAT")]
)
def test_the_demo_on_other_kinds_of_wav(tmp_path, rate, channels, subtype):
    wav = tmp_path / "-my $take$ 'é'.wav"
    speech = np.concatenate([np.zeros(5000), soundfile.read(SAMPLE)[0]])
    soundfile.write(wav, np.tile(speech[:, None], channels), rate, subtype)
    assert f"at {rate} Hz" in demo(tmp_path, wav).stdout


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("not sound"), "cannot read"),
        (lambda path: soundfile.write(path, np.zeros(9), 16000), "9 samples"),
    ],
)
def test_the_demo_names_what_is_wrong_with_a_file(tmp_path, make, message):
    make(wav := tmp_path / "in.wav")
    result = demo(tmp_path, wav, check=False)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "out.png").exists()


def test_the_matched_filter(tmp_path):
    given = ["--delay", "777", "--shift", "400", "--output", tmp_path / "peak.png"]
    printed = run(sys.executable, "examples/matched_filter.py", *given, **PRECOMPILED).stdout
    assert printed.startswith("delay 777 samples, shift 400 Hz")
    assert matplotlib.image.imread(tmp_path / "peak.png").std() > 0.1


def test_the_monte_carlo_study_agrees_with_theory_and_with_numpy(tmp_path):
    def percentages(library):
        given = ["--library", library, "--paths=200000", "--output", tmp_path / "gains.png"]
        printed = run(sys.executable, "examples/monte_carlo.py", *given, **PRECOMPILED).stdout
        return [float(each) for each in re.findall(r"(-?\d+\.\d+)%", printed)]

    theirs, ours = percentages("numpy"), percentages("galileo")
    mean = np.dot(monte_carlo.SHARES, np.expm1(monte_carlo.DRIFTS))
    assert (len(ours), ours[0]) == (6, pytest.approx(100 * mean, abs=0.15))
    assert ours == pytest.approx(theirs, abs=0.6)
    assert matplotlib.image.imread(tmp_path / "gains.png").std() > 0.1


@pytest.mark.parametrize(("name", "bound"), [("phase_retrieval", 0.01), ("live_spectrogram", 2e-3)])
def test_the_loops(name, bound):
    printed = run(sys.executable, f"examples/{name}.py", **PRECOMPILED).stdout
    median, worst, error = re.search(r"takes (\d+).* most (\d+) us\n.* by (\S+)", printed).groups()
    assert int(median) <= int(worst)
    assert float(error) < bound


def test_the_c_example(tmp_path):
    assert run(compile_c("examples/quickstart.c", tmp_path / "a")).stdout == "7 16\n16 38.5\n"


def test_the_rust_example():
    assert run("cargo", "run", "--locked", "--example", "quickstart").stdout == CHIRP


def test_the_dask_cluster():
    label = galileo.Device().label
    printed = run(sys.executable, "examples/dask_cluster.py", label, label, timeout=300).stdout
    assert len(re.findall(f"{label} used up to [1-9]", printed)) == 2
    assert "the result is a galileo.Array (32,)" in printed


@pytest.mark.parametrize("choice", ["cpu", "gpu", "auto"])
def test_the_branching_kernel(choice):
    example = ["cargo", "run", "--locked", "--package", "galileo-example-branch", "--", choice]
    result = run(*example, check=False, **PRECOMPILED)
    if choice == "auto" or any(device.kind == choice for device in galileo.devices()):
        assert result.stdout.endswith("-> [4.0, 0.25, 6.25, 2.0, 3.0, 10.0]\n"), result.stderr
    else:
        assert (result.returncode, 'there is no device "gpu"' in result.stderr) == (1, True)


def test_the_iq_stream():
    printed = run(sys.executable, "examples/iq_stream.py", "--blocks=7", **PRECOMPILED).stdout
    assert printed.endswith("\n0 wrong peaks, 0 allocations once warm\n")


def test_mandelbrot(tmp_path):
    program = compile_c("examples/mandelbrot/main.c", tmp_path / "a", "-O3")
    printed = run(program, MODULES / "mandelbrot.gmod", tmp_path / "a.ppm", **PRECOMPILED).stdout
    assert re.findall(r"(\d+) pixels differ", printed) in (["0"], ["0", "0"])
    inside = matplotlib.image.imread(tmp_path / "a.ppm").sum(axis=-1) == 0
    assert inside.mean() * 3.375 * 2.25 == pytest.approx(1.5066, abs=0.02), "the set's area"


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{n}.md" for n in ("numerics", "sorting", "random", "linalg")),
        *(f"docs/{n}.md" for n in ("python", "elementwise", "fusion", "fft", "modules", "memory")),
    ],
)
def test_the_python_in_the_docs(page):
    assert re.search(
        r"\n[1-9]\d* passed", run(sys.executable, "-m", "doctest", "-v", ROOT / page).stdout
    )


@pytest.mark.slow
def test_the_benchmark_writes_its_table_record_and_chart(tmp_path):
    only = [
        "--device",
        "cpu",
        "--drawn",
        "1",
        "--only",
        "fft, real float32|latency|fusion|loops|by rows float32 sum",
    ]
    table = run(sys.executable, "-m", "benchmark", *only, "--output", tmp_path).stdout
    assert all(peer in table for peer in ("x scipy.fft", "x numexpr", "| NumPy |"))
    assert (" 0 kernels compiled" in table) == HAS_BINARIES
    assert json.loads((tmp_path / "cpu.json").read_text())["classes"][-1]["name"] == "fft, real"
    assert (tmp_path / "cpu.png").stat().st_size > 0
    saved = (tmp_path / "cpu.md").read_text()
    assert ("Target" in table, "Target" in saved, "x numexpr" in saved) == (True, False, True)
