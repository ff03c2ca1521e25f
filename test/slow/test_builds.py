"""The build-time compiler's targets and cache, and the Python package."""

import re
import sys

import pytest

from support import LIB, ROOT, no_driver, run

pytestmark = pytest.mark.slow

PRECOMPILE = ["cargo", "run", "--quiet", "--release", "--locked", "--package", "galileo-compiler"]


def precompile(targets, kernels=None, **options):
    return run(*PRECOMPILE, GALILEO_TARGETS=targets, GALILEO_KERNELS=kernels, **options)


def test_a_second_build_compiles_only_what_is_new(tmp_path):
    def compiled(kernels):
        summary = precompile("host", kernels, GALILEO_BUILD_CACHE=tmp_path).stdout
        return int(re.search(r"(\d+) programs compiled", summary)[1])

    assert compiled("copy,f32") > 0
    assert compiled("copy,f32") == 0
    assert 0 < compiled("copy,f32,f64") == len(list(tmp_path.iterdir())) / 2


@pytest.mark.parametrize("target", ["sm_75", "sm_80", "sm_120", "ptx"])
def test_other_nvidia_targets(target):
    summary = precompile(target, "fft,matmul,f32").stdout
    assert int(re.search(r"in (\d+) programs", summary)[1]) > 50


def test_the_library_with_host_and_hopper_binaries_is_under_30_mb():
    def pack_size(targets):
        return float(re.search(r"([\d.]+) MB", precompile(targets, timeout=1500).stdout)[1]) * 1e6

    code = (LIB / "libgalileo.so.1").stat().st_size - pack_size(None)
    assert code + pack_size("host,sm_90a") < 30e6


@pytest.mark.parametrize(
    ("variable", "tool"),
    [("GALILEO_CLANG", "clang 19"), ("GALILEO_LIBCLC", "libclc"), ("GALILEO_PTXAS", "ptxas")],
)
def test_a_missing_tool_fails_the_build_by_name(variable, tool):
    result = precompile("sm_90a", check=False, **{variable: "/nowhere"})
    assert result.returncode == 1
    assert tool in result.stderr


def test_unknown_entries_fail_the_build_by_name():
    assert '"sm90"' in precompile("host,sm90", check=False).stderr
    assert '"float"' in precompile("host", "float", check=False).stderr


def test_without_clang_the_default_warns_and_native_fails():
    result = precompile(None, "copy,f32", GALILEO_CLANG="/nowhere")
    assert "warning: the CPU will need an OpenCL driver" in result.stderr
    assert result.stdout.split(";")[0] == precompile("host", "copy,f32").stdout.split(";")[0]
    assert "clang 19" in precompile("native", check=False, GALILEO_CLANG="/nowhere").stderr


def test_the_default_targets_of_make_dist():
    recipe = run("make", "-n", "dist", "MAKE=:").stdout
    (targets,) = re.findall(r"GALILEO_TARGETS:-([\w,-]+)", recipe)
    assert targets.split(",") == [
        *("x86-64-v2", "x86-64-v3", "x86-64-v4"),
        *("sm_75", "sm_80", "sm_90a", "sm_100", "sm_120", "ptx"),
        *("gfx90a", "gfx942", "gfx10-3-generic", "gfx11-generic", "gfx12-generic", "intel-acm-g10"),
    ]
    # Each GPU has the probe too.
    assert f"in {15 + 12} programs" in precompile(targets, "copy,f32").stdout


def test_without_a_device_the_default_is_native_and_host_fails(tmp_path):
    alone = precompile(None, **no_driver(tmp_path))
    assert (alone.stderr, alone.stdout) == ("", precompile("native").stdout)
    bare = {"GALILEO_CLANG": "/nowhere", **no_driver(tmp_path)}
    assert "warning: no OpenCL device" in precompile(None, **bare).stderr
    assert precompile("host", check=False, **no_driver(tmp_path)).returncode == 1


@pytest.mark.parametrize("targets", [None, "host"])
@pytest.mark.parametrize(("flaw", "words"), [("version", "OpenCL 1.1"), ("hidden", "'mock.bc'")])
def test_the_build_goes_on_without_an_unusable_device(unusable_driver, targets, flaw, words):
    result = precompile(targets, "copy,f32", **unusable_driver(flaw))
    assert re.search(f"warning: Mock GPU is unusable: .*{words}", result.stderr)
    assert result.stdout.split(";")[0] == precompile(targets, "copy,f32").stdout.split(";")[0]


def test_with_only_an_old_device_the_default_warns_and_host_fails(unusable_driver):
    variables = unusable_driver("version", alone=True)
    assert "Mock GPU is unusable" in precompile(None, **variables).stderr
    assert precompile("host", check=False, **variables).returncode == 1


def test_kernels_that_build_on_no_device_fail_the_build(unusable_driver):
    result = precompile(None, "copy,f32", check=False, **unusable_driver("hidden", alone=True))
    assert (result.returncode, "'mock.bc'" in result.stderr) == (1, True)


def test_pip_install_with_no_binaries_at_all(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    outside = {"cwd": tmp_path, "PYTHONPATH": None, "GALILEO_LIBRARY": None}
    run(python, "-m", "pip", "install", ROOT, GALILEO_TARGETS="none", **outside)
    code = (
        "import galileo; x = galileo.asarray([3.0]); assert 'site-packages' in galileo.__file__\n"
        "print(float(x * x), x.device.device.native_programs, x.device.program_stats().source)"
    )
    assert run(python, "-c", code, GALILEO_NO_CACHE=1, **outside).stdout == "9.0 0 1\n"


def test_every_other_program_builds_without_fp64():
    test = ["--locked", "--package", "galileo-compiler", "--test", "without_fp64"]
    assert "1 passed" in run("cargo", "test", *test, "--", "--ignored").stdout
