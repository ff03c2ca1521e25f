"""Each way to get Galileo, tried outside the checkout."""

import os
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from support import CHIRP, ROOT, no_loader, run

pytestmark = pytest.mark.slow

OUTSIDE = {"PYTHONPATH": None, "GALILEO_LIBRARY": None, "GALILEO_NO_JIT": 1}
SHARED = {
    # Cargo then builds the dependencies once for all of these.
    "CARGO_TARGET_DIR": ROOT / "target/packages",
    # The libOpenCL.so there fails any link that would need OpenCL's development package.
    "LIBRARY_PATH": ROOT / "test/slow/no_development_package/lib",
}
WITHOUT_AVX2 = ["qemu-x86_64", "-cpu", "Nehalem"]
CORE = """
import galileo as xp
assert "site-packages" in xp.__file__
seconds = xp.arange(16000, dtype=xp.float32) / 16000
window = 0.5 - 0.5 * xp.cos(xp.arange(512, dtype=xp.float32) * (2 * xp.pi / 512))
frames = xp.sliding_window(xp.sin(4000 * xp.pi * seconds**2), 512, step=4000) * window
bins = xp.argmax(abs(xp.fft.rfft(frames)), axis=1).tolist()
print(*bins, "with", frames.device.program_stats().kernels_compiled, "kernels compiled")
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it is now, as a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard").stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "--message=All"]):
        run("git", *step, cwd=folder)
    return folder


@pytest.fixture
def compiles_no_kernel():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "galileo/build"
    cache = Path(os.environ.get("GALILEO_BUILD_CACHE", cache))
    before = {(entry, entry.stat().st_mtime) for entry in cache.iterdir()}
    yield
    assert {(entry, entry.stat().st_mtime) for entry in cache.iterdir()} == before


def installed(folder, requirement, **variables):
    run(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", requirement, cwd=folder, **OUTSIDE, **variables)
    return python


@pytest.mark.usefixtures("compiles_no_kernel")
def test_pip_from_git(repository, tmp_path):
    python = installed(tmp_path, f"git+file://{repository}", **SHARED)
    assert run(python, "-c", CORE, cwd=tmp_path, **OUTSIDE).stdout == CHIRP


@pytest.mark.usefixtures("compiles_no_kernel")
def test_cargo_from_git(repository, unusable_driver, tmp_path):
    """Beside a GPU whose driver fails only when it is asked to compile."""
    (tmp_path / "src/bin").mkdir(parents=True)
    shutil.copy(ROOT / "test/slow/dependent.rs", tmp_path / "src/bin")
    shutil.copy(ROOT / "examples/quickstart.rs", tmp_path / "src/main.rs")
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "user"\nversion = "1.0.0"\nedition = "2021"\n'
        '[dependencies]\nndarray = "0.17"\nolder = { package = "ndarray", version = "0.16" }\n'
        f'galileo = {{ git = "file://{repository}", features = ["ndarray", "ndarray-0-16"] }}\n'
    )
    options = {"cwd": tmp_path, **OUTSIDE, **SHARED, **unusable_driver("hidden")}
    assert run("cargo", "run", "--bin", "user", **options).stdout == CHIRP
    printed = run("cargo", "run", "--bin", "dependent", **options).stdout
    assert re.fullmatch("Mock GPU: its driver could not compile .*'mock.bc'\n", printed)


def test_make_dist(repository, tmp_path):
    """With the demo's types on each level. test_builds.py has the other targets."""
    chosen = {
        "GALILEO_TARGETS": "x86-64-v2,x86-64-v3,x86-64-v4",
        "GALILEO_KERNELS": "f32,complex64",
    }
    said = run("make", "dist", cwd=repository, timeout=2400, VENV=sys.prefix, **chosen, **SHARED)
    archive, wheel = sorted((repository / "dist").iterdir())
    assert archive.name.endswith("-glibc2.28.tar.xz")
    assert wheel.name.endswith("-py3-none-manylinux_2_28_x86_64.whl")
    audited = re.search(r'platform tag: "manylinux_2_(\d+)', " ".join(said.stdout.split()))
    assert int(audited[1]) <= 28

    python, bare = installed(tmp_path, wheel), {**OUTSIDE, **no_loader(tmp_path)}
    run(python, "-m", "pip", "install", "-r", ROOT / "external/requirements-demo.txt", **OUTSIDE)
    printed = run(python, ROOT / "examples/spectrogram.py", cwd=tmp_path, **bare).stdout
    assert "OpenCL    not run" in printed
    assert " 0 kernels compiled" in printed
    # Importing NumPy calls its OpenBLAS, which the environment may have set to a newer processor.
    older = {**bare, "OPENBLAS_CORETYPE": None}
    assert run(*WITHOUT_AVX2, python, "-c", CORE, cwd=tmp_path, **older).stdout == CHIRP

    # The driver compiles what the library was built without.
    once = {**OUTSIDE, "GALILEO_NO_JIT": None, "GALILEO_CACHE_DIR": tmp_path / "cache"}
    code = "from galileo import *; "
    code += "print(exp(zeros(1)).tolist(), context_of().program_stats().source)"
    first, second = (run(python, "-c", code, cwd=tmp_path, **once).stdout for _ in range(2))
    assert (first, second) == ("[1.0] 1\n", "[1.0] 0\n")
    said = run(python, "-c", code, check=False, cwd=tmp_path, **bare).stderr
    assert re.search("built without the program unary_f64.*install", said)

    with tarfile.open(archive) as files:
        files.extractall(tmp_path, filter="data")
    (prefix,) = tmp_path.glob("galileo-*")
    notices = (prefix / "THIRD-PARTY-NOTICES.txt").read_text()
    assert all(f"\n{name}" in notices for name in ("zstd-sys ", "encoding_rs ", "libclc, "))
    (in_wheel,) = tmp_path.glob("venv/**/galileo_compute-*/licenses/THIRD-PARTY-NOTICES.txt")
    assert in_wheel.read_text() == notices
    link = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lgalileo"]
    run("cc", "test/c/families.c", *link, "-lm", "-o", tmp_path / "families")
    for processor, level in [(WITHOUT_AVX2, "v2"), (["qemu-x86_64", "-cpu", "Haswell"], "v3")]:
        listed = run(*processor, prefix / "bin/galileo", "devices", **bare).stdout
        assert re.findall(r"(\S+): matches", listed) == [f"x86-64-{level}"]
        run(*processor, tmp_path / "families", **bare)
    run("c++", "-std=c++17", "examples/spectrogram.cpp", *link, "-o", tmp_path / "a")
    assert run(tmp_path / "a", **bare).stdout == CHIRP


def test_dlpack_with_pytorch():
    code = """
import torch, galileo
x, t = galileo.zeros((2, 3), device="cpu"), torch.zeros(4, 2, dtype=torch.bfloat16)
torch.from_dlpack(x.T)[0] = 1
galileo.from_dlpack(t.T, device="cpu")[1] += 2
print(x.tolist(), t[0].tolist())
"""
    python = Path(sys.prefix) / "torch/bin/python"
    assert run(python, "-c", code).stdout == f"{[[1.0, 0.0, 0.0]] * 2} [0.0, 2.0]\n"
