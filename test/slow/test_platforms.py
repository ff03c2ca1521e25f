"""The built-in CPU on other systems and levels: AArch64 under qemu, and Windows under Wine."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support import C_TESTS, ROOT, run

# `external/setup.sh cross` puts it there.
TOOLCHAIN = Path(sys.prefix) / "cross/bin"
BUILDS = ROOT / "target/cross"
# The types of a sample, and the C tests that need no others. The whole has all that need no driver.
SCOPES = [
    pytest.param(
        "f32,complex64", ["families", "fft", "fusion"], marks=pytest.mark.slow, id="sample"
    ),
    pytest.param(
        None,
        sorted({*C_TESTS} - {"interop", "modules", "fuzz"}),
        marks=pytest.mark.whole,
        id="whole",
    ),
]


def cargo(command, triple, kernels, *options, **variables):
    """Gives the folder of what it has built."""
    arguments = [command, "--locked", "--package=galileo-capi", f"--target={triple}", *options]
    variables |= {"GALILEO_TARGETS": "native", "GALILEO_KERNELS": kernels}
    variables |= {"RUSTC": TOOLCHAIN / "rustc", "CARGO_TARGET_DIR": BUILDS}
    run(TOOLCHAIN / "cargo", *arguments, timeout=2400, CARGO_PROFILE_DEV_DEBUG="false", **variables)
    return BUILDS / triple / "debug"


@pytest.mark.parametrize(("kernels", "tests"), SCOPES)
def test_aarch64_under_qemu(tmp_path, kernels, tests):
    linker = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": "aarch64-linux-gnu-gcc"}
    built = cargo("build", "aarch64-unknown-linux-gnu", kernels, **linker)
    library = shutil.copy(built / "libgalileo.so", tmp_path / "libgalileo.so.1")
    for name in tests:
        link = [library, f"-Wl,-rpath,{tmp_path}", "-lm", "-pthread", "-o", tmp_path / name]
        run("aarch64-linux-gnu-gcc", "-Iinclude", f"test/c/{name}.c", *link)
        run("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", tmp_path / name, GALILEO_DEVICE=None)


@pytest.mark.parametrize(("kernels", "tests"), SCOPES)
def test_windows_under_wine(tmp_path, kernels, tests):
    built = cargo("build", "x86_64-pc-windows-gnu", kernels, "-Zbuild-std", RUSTC_BOOTSTRAP=1)
    library, cc = shutil.copy(built / "galileo.dll", tmp_path), "x86_64-w64-mingw32-gcc"
    run(cc, "-shared", "test/slow/process_prng.c", "-o", tmp_path / "bcryptprimitives.dll")
    # Wine's own OpenCL.dll would bring in this machine's drivers.
    wine = {"WINEPREFIX": BUILDS / "wine", "WINEDLLOVERRIDES": "opencl,mscoree,mshtml="}
    for name in tests:
        program = tmp_path / f"{name}.exe"
        run(cc, "-Iinclude", f"test/c/{name}.c", library, "-static", "-pthread", "-o", program)
        # Wine's server outlives the program, and must not hold the pipes open.
        logged = 'wine "$0" >log 2>&1 || { cat log; exit 1; }'
        run("sh", "-c", logged, program, cwd=tmp_path, GALILEO_DEVICE=None, **wine)


@pytest.mark.slow
def test_the_code_for_macos_compiles():
    """There is no SDK here, so the C in two dependencies is not compiled."""
    tools = {"CC_aarch64_apple_darwin": ROOT / "test/slow/empty_compiler.sh", "SDKROOT": "/"}
    cargo("check", "aarch64-apple-darwin", "copy,f32", **tools)


@pytest.mark.whole
@pytest.mark.parametrize("level", ["x86-64-v2", "x86-64-v3"])
def test_the_python_suite_on_a_lower_level(level):
    folder = {"CARGO_TARGET_DIR": ROOT / "target/packages"}
    chosen = {"GALILEO_TARGETS": f"host,{level}", "GALILEO_KERNELS": None, **folder}
    run("cargo", "build", "--locked", "--release", "--package=galileo-capi", timeout=2400, **chosen)
    library = {"GALILEO_LIBRARY": folder["CARGO_TARGET_DIR"] / "release/libgalileo.so"}
    python = [sys.executable, "-m", "pytest", "test/python", f"--numprocesses={os.cpu_count()}"]
    assert " passed" in run(*python, timeout=2400, GALILEO_DEVICE="cpu", **library).stdout
