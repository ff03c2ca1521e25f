"""`make install`, used through pkg-config and CMake after the prefix has been moved."""

import shlex

import pytest

from support import ROOT, run

EXAMPLE, PRINTED = ROOT / "examples/quickstart.c", "7 16\n16 38.5\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    staging = tmp_path_factory.mktemp("staging")
    run("make", "install", f"DESTDIR={staging}", "PREFIX=/opt/galileo")
    return (staging / "opt/galileo").rename(staging / "moved")


def test_pkg_config(prefix, tmp_path):
    query = ["pkg-config", "--cflags", "--libs", "galileo"]
    flags = run(*query, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").stdout
    run("cc", EXAMPLE, *shlex.split(flags), "-o", tmp_path / "a")
    assert run(tmp_path / "a", LD_LIBRARY_PATH=prefix / "lib").stdout == PRINTED


def test_cmake(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\n"
        "find_package(Galileo 0.1 REQUIRED)\n"
        f'add_executable(a "{EXAMPLE}")\ntarget_link_libraries(a Galileo::galileo)\n'
    )
    run("cmake", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    assert run(tmp_path / "a").stdout == PRINTED


def test_the_command(prefix):
    assert "(default)" in run(prefix / "bin/galileo", "devices").stdout


def test_another_libdir(tmp_path):
    run("make", "install", f"PREFIX={tmp_path}", "LIBDIR=lib/arch")
    query = ["pkg-config", "--variable=includedir", "galileo"]
    include = run(*query, PKG_CONFIG_PATH=tmp_path / "lib/arch/pkgconfig").stdout.strip()
    assert (tmp_path / include / "galileo.h").exists()
