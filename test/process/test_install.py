"""`make install`, used through pkg-config and CMake after the prefix has been moved."""

import re
import shlex
import shutil

import pytest

import galileo
from support import CHIRP, HAS_BINARIES, PRECOMPILED, ROOT, THROUGH_DRIVER, no_loader, run

EXAMPLE = ROOT / "examples/spectrogram.cpp"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    staging = tmp_path_factory.mktemp("staging")
    run("make", "install", f"DESTDIR={staging}", "PREFIX=/opt/galileo")
    return (staging / "opt/galileo").rename(staging / "moved")


def needs_the_library(program):
    return "libgalileo" in run("readelf", "-d", program).stdout


@pytest.mark.parametrize("package", ["galileo", "galileo-static"])
def test_pkg_config(prefix, tmp_path, package):
    query = ["pkg-config", "--cflags", "--libs", package]
    flags = run(*query, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").stdout
    run("c++", "-std=c++17", EXAMPLE, *shlex.split(flags), "-o", tmp_path / "a")
    assert run(tmp_path / "a", LD_LIBRARY_PATH=prefix / "lib").stdout == CHIRP
    assert needs_the_library(tmp_path / "a") == (package == "galileo")


@pytest.mark.parametrize("target", ["galileo", "static"])
def test_cmake(prefix, tmp_path, target):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user CXX)\nset(CMAKE_CXX_STANDARD 17)\n"
        "find_package(Galileo 0.1 REQUIRED)\n"
        f'add_executable(a "{EXAMPLE}")\ntarget_link_libraries(a Galileo::{target})\n'
    )
    run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    assert run(tmp_path / "a").stdout == CHIRP
    assert needs_the_library(tmp_path / "a") == (target == "galileo")

    # Without a loader it runs on the built-in CPU, or says what to install.
    if HAS_BINARIES:
        assert run(tmp_path / "a", GALILEO_DEVICE=None, **no_loader(tmp_path)).stdout == CHIRP
    result = run(tmp_path / "a", check=False, **THROUGH_DRIVER, **no_loader(tmp_path))
    assert (result.returncode, "ocl-icd-libopencl1" in result.stderr) == (1, True)


def test_the_manuals_pkg_config_commands_give_a_program_that_starts(tmp_path):
    run("make", "install", "PREFIX=~/.local", HOME=tmp_path)
    (commands,) = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/c.md").read_text())
    shutil.copy(ROOT / "examples/quickstart.c", tmp_path)
    run("sh", "-ec", commands, cwd=tmp_path, HOME=tmp_path)
    assert run(tmp_path / "quickstart", LD_LIBRARY_PATH=None).stdout == "7 16\n16 38.5\n"


def test_cmake_versions_and_ranges(prefix, tmp_path):
    this = galileo.__version__
    found = ["", "0.0.1", this, f"{this} EXACT", f"0...{this}", f"{this}...<99"]
    refused = ["99", "0.0.1 EXACT", f"0...<{this}", "0...0.0.9", "98...99"]
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(user NONE)"]
    for wanted in found + refused:
        lines += [f"find_package(Galileo {wanted} QUIET)", 'message("${Galileo_FOUND}")']
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    printed = run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path).stderr
    assert printed.split() == ["1"] * len(found) + ["0"] * len(refused)


def test_cmake_embeds_a_module(prefix, tmp_path):
    run("cmake", ROOT / "examples/vector_sum", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    printed = run(tmp_path / "vector_sum", **PRECOMPILED).stdout
    assert printed == "65536 sums, 0 wrong; the last is 98302.5\n"


def test_cmake_compiles_a_module_again_when_a_header_changes(prefix, tmp_path):
    (source := tmp_path / "my source/inc").mkdir(parents=True)
    (source / "name.h").write_text("#define NAME first")
    (source / "../k.cl").write_text("#include <name.h>\nkernel void NAME(global KIND *x) {}")
    (source / "../main.cpp").write_text(
        '#include "linked_module.h"\nint main() { return linked_module_size ? *linked_module : 0; }'
    )
    options = 'TARGETS none INCLUDE_DIRECTORIES inc DEFINES "KIND=unsigned short" OPTIMIZATION 0'
    (source / "../CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(user CXX)\nfind_package(Galileo REQUIRED)\n"
        f"add_executable(a main.cpp)\ngalileo_add_kernel(a k.cl {options} GROUPS 4x4)\n"
        f"galileo_add_kernel(a k.cl EMBED NAME linked {options})\n"
    )
    run("cmake", source.parent, f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    for name in ("first", "second"):
        (source / "name.h").write_text(f"#define NAME {name}")
        run("cmake", "--build", ".", cwd=tmp_path)
        shown = run(prefix / "bin/galileo", "inspect", tmp_path / "k.gmod").stdout
        assert re.search(f"-O0.*4x4x1.*kernel {name}.*ushort", shown, re.S)
    assert run(tmp_path / "a", check=False).returncode == ord("G")


def test_the_command(prefix):
    assert "(default)" in run(prefix / "bin/galileo", "devices").stdout


def test_another_libdir(tmp_path):
    run("make", "install", f"PREFIX={tmp_path}", "LIBDIR=lib/arch")
    query = ["pkg-config", "--variable=includedir", "galileo"]
    include = run(*query, PKG_CONFIG_PATH=tmp_path / "lib/arch/pkgconfig").stdout.strip()
    assert (tmp_path / include / "galileo.h").exists()
