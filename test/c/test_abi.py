"""The C ABI from outside: the programs in this folder, the header, and the library's symbols."""

import ctypes
import re

import pytest

from galileo._ffi import abi
from support import C_TESTS, LIB, ROOT, compile_c, run

HEADER = ROOT / "include/galileo.h"


@pytest.mark.parametrize("name", [*C_TESTS, pytest.param("soak", marks=pytest.mark.slow)])
def test_program(tmp_path, name):
    result = run(compile_c(f"test/c/{name}.c", tmp_path / name))
    assert (result.stdout, result.stderr) == ("", "")


def test_unloading_and_exiting_with_live_handles(tmp_path):
    program = tmp_path / "reload"
    run("cc", f"-I{HEADER.parent}", "test/c/reload.c", "-o", program, "-ldl")
    for _ in range(3):
        assert run(program, LIB / "libgalileo.so.1", check=False).returncode == 0


def test_the_library_exports_the_headers_functions_and_nothing_else():
    declared = set(re.findall(r"^\w[\w ]+ \*?(galileo_\w+)\(", HEADER.read_text(), re.MULTILINE))
    exported = run("nm", "-D", "--defined-only", "-j", LIB / "libgalileo.so.1").stdout.split()
    assert set(exported) == declared
    assert "soname: [libgalileo.so.1]" in run("readelf", "-d", LIB / "libgalileo.so.1").stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]])
def test_the_header_is_clean_and_has_no_implicit_padding(compiler, language):
    warnings = ["-Wall", "-Wextra", "-pedantic", "-Wpadded"]
    assert run(compiler, *language, *warnings, "-fsyntax-only", HEADER).stderr == ""


@pytest.mark.parametrize("compiler", [["g++", "-std=c++17"], ["clang++-19", "-std=c++20"]])
def test_the_cpp_header(tmp_path, compiler):
    warnings = ["-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Wshadow", "-Werror"]
    link = [f"-I{HEADER.parent}", f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lgalileo"]
    run(*compiler, *warnings, "test/c/cpp.cpp", *link, "-o", tmp_path / "a")
    # It precompiles, which needs a disk cache.
    cache = {"GALILEO_NO_CACHE": None, "GALILEO_CACHE_DIR": tmp_path / "cache"}
    assert run(tmp_path / "a", **cache).stderr == ""


def test_the_cpp_forms_of_the_numerical_routines(tmp_path):
    link = [f"-I{HEADER.parent}", f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lgalileo"]
    run("g++", "-std=c++17", "test/c/numerics.cpp", *link, "-o", tmp_path / "a")
    assert run(tmp_path / "a").stderr == ""


def test_pythons_structs_mirror_the_headers(tmp_path):
    lines = ["#include <galileo.h>"]
    for name, struct in vars(abi).items():
        if isinstance(struct, type) and ctypes.Structure in struct.__bases__:
            c_name = "galileo" + re.sub("([A-Z])", r"_\1", name).lower()
            facts = [f"sizeof({c_name}) == {ctypes.sizeof(struct)}"]
            for field, _ in struct._fields_:
                facts.append(f"offsetof({c_name}, {field}) == {getattr(struct, field).offset}")
            lines += [f'_Static_assert({fact}, "{fact}");' for fact in facts]
    assert len(lines) > 30
    (source := tmp_path / "mirror.c").write_text("\n".join(lines))
    run("cc", f"-I{HEADER.parent}", "-fsyntax-only", source)


def test_pythons_signatures_have_the_headers_parameter_counts():
    declared = dict(re.findall(r"^\w[\w ]+ \*?(galileo_\w+)\(([^)]*)\)", HEADER.read_text(), re.M))
    counts = {name: 0 if text == "void" else text.count(",") + 1 for name, text in declared.items()}
    assert counts == {name: len(types) - 1 for name, types in abi.SIGNATURES.items()}
