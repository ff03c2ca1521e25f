"""The host's environment is as it was after any call, so its children see the same devices."""

import os

import pytest

from support import COMMAND, run, run_python

# `os.environ` is a copy from the start of the process, so this reads the C library's own.
CHECK = """
    import ctypes, itertools, subprocess, sys

    def environment():
        entries = ctypes.POINTER(ctypes.c_char_p).in_dll(ctypes.CDLL(None), "environ")
        return set(itertools.takewhile(bool, entries)), open("/proc/self/environ", "rb").read()

    before = environment()
    def check(step):
        now = environment()
        assert now == before, (step, now[0] ^ before[0])

    listed = galileo.devices()
    check("listing")
    for device in galileo.__array_namespace_info__().devices():
        with galileo.Context(device):
            check(f"opening {device}")
            assert galileo.ones(2, dtype="i4").tolist() == [1, 1]
            check(f"running on {device}")
        with galileo.Context(device, embedded="none", disk_cache=False, jit=True):
            assert galileo.ones(2, dtype="i4").tolist() == [1, 1]
            check(f"compiling for {device}")
    child = [sys.executable, "-c", "import galileo; print(galileo.devices())"]
    assert subprocess.check_output(child, text=True) == f"{listed}\\n"
    print(listed)
"""


@pytest.fixture
def splitting_loader(layer_library):
    drivers = os.environ.get("OCL_ICD_FILENAMES", "libabsent.so")
    return {
        "LD_PRELOAD": layer_library("splitting_loader.c"),
        "OCL_ICD_FILENAMES": f"{drivers}:libmissing.so",
        "LOADER_SPLITS": ":a::b:",
        "LOADER_REPLACES": "old",
        "LOADER_REMOVES": "",
    }


def test_with_this_machines_loader_and_drivers():
    assert "<Device" in run_python(CHECK).stdout


def test_with_a_loader_that_edits_the_environment(splitting_loader):
    assert run_python(CHECK, **splitting_loader).stderr.count("loader read") == 2


def test_the_compilers_workers_get_the_whole_list(splitting_loader, tmp_path):
    (source := tmp_path / "k.cl").write_text("kernel void k(global int *x) { *x = }")
    compile_it = [COMMAND, "compile", source, "-o", tmp_path / "k.gmod", "--target", "none"]
    # A worker's own output is shown only when it fails.
    printed = run(*compile_it, check=False, **splitting_loader).stderr
    assert printed.count("loader read") == 2
    assert printed.count(f"loader read {splitting_loader['OCL_ICD_FILENAMES']}\n") == 2
