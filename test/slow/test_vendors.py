"""Binaries for AMD's and Intel's GPUs, which no test can run, and Intel's driver for CPUs."""

import re
import sys
from pathlib import Path

import pytest

from support import COMMAND, ROOT, THROUGH_DRIVER, python_suites, run, run_python

COMPILER = ["cargo", "run", "--quiet", "--release", "--locked", "--package", "galileo-compiler"]
# `external/setup.sh intel` puts it there.
INTEL = {
    "OCL_ICD_VENDORS": f"{sys.prefix}/intel/etc/OpenCL/vendors/",
    "OCL_ICD_FILENAMES": None,
    "LD_LIBRARY_PATH": Path(sys.prefix) / "intel/lib",
    **THROUGH_DRIVER,
}
slow, whole = pytest.mark.slow, pytest.mark.whole


def private_bytes(binary):
    """The scratch memory of each kernel, which holds its spilled registers too."""
    notes = run("llvm-readelf-19", "--notes", binary).stdout
    if "amdhsa.kernels" in notes:
        found = re.findall(r"private_segment_fixed_size: +(\d+).*?\.symbol: +(\w+)", notes, re.S)
        return {name: int(size) for size, name in found}
    text = binary.read_bytes().decode("latin-1").partition("\nkernels:")[2].partition("\n...")[0]
    kernels = re.split(r"\n  - name: +", text.partition("\nkernels_misc_info")[0])[1:]
    sizes = r"type: +(?:scratch|global)\s+usage: +\w+\s+size: +(\d+)"
    found = {each.split()[0]: sum(map(int, re.findall(sizes, each))) for each in kernels}
    return {name: size for name, size in found.items() if not name.startswith("Intel_Symbol")}


@pytest.mark.parametrize(
    ("target", "kernels"),
    [
        pytest.param("gfx11-generic", "f32,i32,bf16,complex128", marks=slow),
        pytest.param("gfx90a", "matmul,reduce,f64", marks=slow),
        pytest.param("intel-acm-g10", "unary,reduce,matmul,fusion,sort,linalg,f32", marks=slow),
        *[
            pytest.param(target, None, marks=whole)
            for target in [
                "gfx90a",
                "gfx942",
                "gfx10-3-generic",
                "gfx11-generic",
                "gfx12-generic",
                "intel-acm-g10",
            ]
        ],
    ],
)
def test_no_kernel_uses_scratch_memory_or_spills(tmp_path, target, kernels):
    chosen = {"GALILEO_TARGETS": target, "GALILEO_KERNELS": kernels}
    summary = run(*COMPILER, "--", "--binaries", tmp_path, **chosen, timeout=3600).stdout
    sizes = {
        f"{binary.name} {kernel}": size
        for binary in (tmp_path / target).iterdir()
        for kernel, size in private_bytes(binary).items()
    }
    assert summary.startswith(f"{len(sizes)} kernels")
    assert {name: size for name, size in sizes.items() if size} == {}


@slow
@pytest.mark.parametrize(("target", "form"), [("gfx1100", "hsaco"), ("intel-tgllp", "zebin")])
def test_a_users_kernel_and_its_scratch_memory(tmp_path, target, form):
    (tmp_path / "k.cl").write_text(
        "kernel void k(global T *x) {\n"
        "    volatile T own[999]; own[(int)x[0]] = 1; *x = own[(int)x[1]];\n}"
    )
    command = [COMMAND, "compile", "k.cl", "--types=f32", "--target", target]
    run(*command, "--emit", form, cwd=tmp_path)
    assert private_bytes(tmp_path / f"k.{form}")["k"] >= 4 * 999
    run(*command, cwd=tmp_path)
    assert target in run(COMMAND, "inspect", tmp_path / "k.gmod").stdout


@slow
@pytest.mark.parametrize(
    ("target", "variable", "words"),
    [
        ("gfx1100", "GALILEO_ROCM_LIBS", "ROCm's device libraries"),
        ("intel-pvc", "GALILEO_OCLOC", "needs ocloc"),
        ("gfx77", "UNUSED", "no processor gfx77"),
        ("intel-none", "UNUSED", "not one of ocloc's devices"),
    ],
)
def test_a_missing_tool_or_device_is_named(target, variable, words):
    result = run(*COMPILER, GALILEO_TARGETS=target, check=False, **{variable: "/nowhere"})
    assert result.returncode == 1
    assert words in result.stderr


@slow
def test_a_code_object_is_offered_only_after_the_probe_is_right(layer_library, tmp_path):
    """The layer runs the probe's source in place of its code object, and refuses the others."""
    chosen = {"GALILEO_TARGETS": "gfx11-generic", "GALILEO_KERNELS": "copy,f32"}
    run("cargo", "build", "--locked", "--package", "galileo-capi", **chosen)
    source = run(*COMPILER, "--", "--source", "probe", **chosen).stdout
    (tmp_path / "right.cl").write_text(source)
    (tmp_path / "wrong.cl").write_text(source.replace("item + 7 * group", "item + group"))

    def offers(name, probe):
        code = """
            import sys
            context = galileo.Context()
            print("opened", file=sys.stderr, flush=True)
            assert galileo.ones(3, dtype="f4", device=context).tolist() == [1, 1, 1]
            assert context.program_stats().source > 0
        """
        result = run_python(
            code,
            GALILEO_LIBRARY=ROOT / "target/debug/libgalileo.so",
            GALILEO_NO_CACHE=1,
            GALILEO_DEVICE="gpu",
            OPENCL_LAYERS=layer_library("device.c"),
            LAYER_GPU=name,
            LAYER_VENDOR=0x1002,
            LAYER_PROBE=probe and tmp_path / probe,
        )
        return ["code object" in part for part in result.stderr.split("opened")]

    assert offers("gfx1101", "right.cl") == [True, True]
    assert offers("gfx1101", "wrong.cl") == offers("gfx1101", None) == [True, False]
    assert offers("gfx1030", "right.cl") == [False, False]


@pytest.mark.parametrize("style", ["cpu", "gpu"])
@pytest.mark.parametrize(
    "kernels", [pytest.param("f32", marks=slow), pytest.param("", marks=whole)]
)
def test_the_check_on_intels_cpu_driver(style, kernels):
    variables = {**INTEL, "GALILEO_KERNEL_STYLE": style, "timeout": 3600}
    report = run(COMMAND, "check", "--kernels", kernels, **variables).stdout
    assert re.search(rf"driver    Intel.*in use    {style}", report, re.S)


@pytest.mark.parametrize(
    "chosen", [pytest.param("complex128 and not 290", marks=slow), pytest.param("", marks=whole)]
)
def test_gpu_shaped_decompositions_on_intels_cpu_driver(chosen):
    tests = ["test/python/test_decompositions.py", "-k", chosen, "--numprocesses=2"]
    variables = {**INTEL, "GALILEO_KERNEL_STYLE": "gpu", "timeout": 3600}
    assert " passed" in run(sys.executable, "-m", "pytest", *tests, **variables).stdout


@python_suites("events host_memory modules queues")
def test_the_suites_on_intels_cpu_driver(suites):
    # PyOpenCL's own loader fails in clRetainContext there.
    tests = [*suites, "--numprocesses=2", "--ignore=test/python/test_interop.py"]
    assert " passed" in run(sys.executable, "-m", "pytest", *tests, **INTEL, timeout=3600).stdout
