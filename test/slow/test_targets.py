"""Modules for the targets that need clang, and SPIR-V on a driver that takes it."""

import re
import sys
from pathlib import Path

import pytest

from support import COMMAND, ROOT, run, run_python

pytestmark = pytest.mark.slow

KERNELS = ROOT / "test/kernels"
# `external/setup.sh pocl7` puts it there.
POCL7 = {"OCL_ICD_VENDORS": Path(sys.prefix) / "pocl7/etc/OpenCL/vendors", "GALILEO_DEVICE": "cpu"}


def compile_for(target, name, output):
    options = (KERNELS / f"{name}.cl").read_text().partition("\n")[0].split()[3:]
    run(COMMAND, "compile", KERNELS / f"{name}.cl", *options, "--target", target, "-o", output)


@pytest.mark.parametrize(
    ("form", "target", "mark"),
    [
        ("ptx", None, b".entry add"),
        ("cubin", "sm_90a", b"\x7fELF"),
        ("spirv", None, b"\x03\x02\x23\x07"),
        ("llvm-bc", "sm_80", b"BC\xc0\xde"),
        ("llvm-ir", None, b"define "),
        ("asm", "host", b"add:"),
        ("asm", "gfx90a", b".amdhsa_kernel add"),
        ("asm", "spirv", b"OpEntryPoint Kernel"),
    ],
)
def test_plain_forms(tmp_path, form, target, mark):
    chosen = ["--emit", form, "--types", "f32,i32", *(["--target", target] if target else [])]
    run(COMMAND, "compile", "examples/vector_sum/sum.cl", *chosen, "-o", tmp_path / "sum.out")
    files = sorted(tmp_path.iterdir())
    assert [file.name for file in files] == ["sum.f32.out", "sum.i32.out"]
    assert all(mark in file.read_bytes() for file in files)
    assert files[0].read_bytes() != files[1].read_bytes()
    if form == "spirv":
        run("spirv-val", "--target-env", "opencl2.1", files[0])


def test_ptx_is_old_enough_for_driver_535():
    """That driver takes versions up to 8.2."""
    ptx = run(COMMAND, "compile", KERNELS / "ranges.cl", "--emit=ptx", "--target=ptx", "-o-").stdout
    assert ".version 7.8" in ptx


def test_a_form_needs_a_target_that_has_it():
    said = run(
        COMMAND, "compile", KERNELS / "ranges.cl", "--emit=cubin", "--target=ptx", check=False
    )
    assert "has no form cubin; that needs one such as sm_90a" in said.stderr


def test_the_prelude_compiles_for_every_type_and_target(tmp_path):
    types = "bool,i8,i16,i32,i64,u8,u16,u32,u64,f16,bf16,f32,f64,complex32,complex64,complex128"
    (source := tmp_path / "k.cl").write_text(
        "kernel void k(global T *x) {\n"
        "    *x = galileo_narrow(galileo_number(galileo_abs(galileo_widen(*x))));\n}"
    )
    run(COMMAND, "compile", source, "--types", types, "--target=host,ptx,spirv", cwd=tmp_path)
    assert run(COMMAND, "inspect", tmp_path / "k.gmod").stdout.count("kernel k, T = ") == 16


@pytest.mark.parametrize("target", ["sm_90a", "spirv"])
def test_names_warnings_and_complex_functions_with_clang(tmp_path, target):
    (tmp_path / "k.cl").write_text(
        "kernel void normalize(global galileo_complex64 *a, global galileo_complex128 *b) {\n"
        "    int z[2]; z[3] = 1;\n    *a = galileo_exp(*a), *b = galileo_exp(*b);\n}"
    )
    said = run(COMMAND, "compile", "k.cl", "--target", f"host,{target}", cwd=tmp_path).stderr
    assert re.fullmatch(r"k\.cl:2:15: warning: array index 3 .*\n", said)
    assert "kernel normalize\n" in run(COMMAND, "inspect", tmp_path / "k.gmod").stdout


@pytest.mark.parametrize("name", ["arguments", "template"])
@pytest.mark.parametrize("target", ["sm_90a", "spirv"])
def test_clang_and_the_driver_agree_on_signatures(tmp_path, name, target):
    def kernels(target):
        compile_for(target, name, tmp_path / "k.gmod")
        return run(COMMAND, "inspect", tmp_path / "k.gmod").stdout.partition("\n\n")[2]

    assert kernels(target) == kernels("none") != ""


@pytest.mark.parametrize("parameter", ["image3d_t", "sampler_t"])
def test_clang_refuses_images_and_samplers_too(tmp_path, parameter):
    (source := tmp_path / "k.cl").write_text(f"kernel void k({parameter} given) {{}}")
    said = run(COMMAND, "compile", source, "--target=sm_90a", check=False, cwd=tmp_path).stderr
    assert f"({parameter}), which modules do not take" in said


def test_spirv_modules_on_pocl_7(tmp_path):
    for source in KERNELS.glob("*.cl"):
        compile_for("spirv", source.stem, tmp_path / f"{source.stem}.gmod")
    code = f"""
        import sys, pathlib, pytest
        sys.path.append("test")
        import support
        support.MODULES = pathlib.Path({str(tmp_path)!r})
        chosen = "not checked and not threads and not chosen_group"
        assert pytest.main(["-q", "test/python/test_modules.py", "-k", chosen]) == 0
        context = galileo.Context(disk_cache=False)
        for path in support.MODULES.glob("*.gmod"):
            module = galileo.Module(path, device=context)
            [module.kernel(*each) for each in module.kernels]
        import pyopencl, galileo.interop
        (device,) = pyopencl.Context.from_int_ptr(galileo.interop.handle(context)).devices
        print(device.driver_version, context.program_stats())
    """
    printed = run_python(code, **POCL7, GALILEO_CACHE_DIR=tmp_path / "cache").stdout
    assert re.search(r"^7\..*embedded=0, disk_cache=0, intermediate=10, source=0", printed, re.M)


def test_every_built_in_program_is_valid_spirv():
    compiler = ["cargo", "run", "--quiet", "--release", "--locked", "--package", "galileo-compiler"]
    summary = run(*compiler, GALILEO_TARGETS="spirv", GALILEO_KERNELS=None, timeout=1500).stdout
    assert int(re.search(r"in (\d+) programs", summary)[1]) > 600


def test_built_in_spirv_on_pocl_7():
    chosen = {"GALILEO_TARGETS": "spirv", "GALILEO_KERNELS": "f32,complex64"}
    run("cargo", "build", "--locked", "--package", "galileo-capi", **chosen)
    code = """
        a = np.random.default_rng(1).standard_normal((96, 96), "f4")
        x = galileo.asarray(a)
        for got, expected in [
            (galileo.exp(x) + x.T, np.exp(a) + a.T),
            (galileo.sum(x, axis=0), a.sum(axis=0)),
            (galileo.fft.rfft(x), np.fft.rfft(a)),
            (x @ x, a @ a),
            (galileo.fuse(lambda p: galileo.tanh(p) * 2 - p)(x), np.tanh(a) * 2 - a),
        ]:
            np.testing.assert_allclose(np.asarray(got), expected, atol=1e-4)
        stats = x.device.program_stats()
        assert stats.intermediate >= 5 and stats.source == stats.embedded == 0, stats
    """
    library = ROOT / "target/debug/libgalileo.so"
    run_python(code, **POCL7, GALILEO_LIBRARY=library, GALILEO_NO_CACHE=1)
