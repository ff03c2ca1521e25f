"""A device that cannot build the kernels is listed with the reason, and the others go on."""

import pytest

import galileo
from support import COMMAND, LIB, ROOT, THROUGH_DRIVER, run, run_python

REASONS = {
    "version": "it has OpenCL 1.1, and Galileo needs 1.2",
    "language": "it has OpenCL C 1.1, and Galileo needs 1.2",
    "compiler": "its driver has no compiler",
    "int64": "it has no 64-bit integers",
    "endian": "its byte order is not the host's",
}


@pytest.mark.parametrize("flaw", REASONS)
def test_the_command_gives_the_reason(unusable_driver, flaw):
    blocks = run(COMMAND, "devices", **unusable_driver(flaw)).stdout.split("\n\n")
    (mock,) = (block for block in blocks if "Mock GPU" in block)
    assert mock.strip().endswith(f"\n  unusable  {REASONS[flaw]}")
    assert "(default)" not in mock


def test_python(unusable_driver):
    code = f"""
        import pytest
        (mock,) = (device for device in galileo.devices() if device.unusable_reason)
        assert (mock.name, mock.unusable_reason) == ("Mock GPU", {REASONS["version"]!r})
        assert galileo.Device(mock.label) == mock != galileo.Device()
        assert mock not in galileo.__array_namespace_info__().devices()
        with pytest.raises(RuntimeError, match=r"Mock GPU. is unusable: it has OpenCL 1.1"):
            galileo.ones(1, device=mock)
        print(galileo.ones(2, dtype="i4").tolist())
    """
    assert run_python(code, **unusable_driver("version")).stdout == "[1, 1]\n"


def test_c_and_cpp(unusable_driver, tmp_path):
    link = [f"-I{ROOT}/include", f"-L{LIB}", f"-Wl,-rpath,{LIB}", "-lgalileo"]
    run("c++", "-std=c++17", "test/c/unusable.cpp", *link, "-o", tmp_path / "a")
    printed = run(tmp_path / "a", **unusable_driver("version")).stdout
    assert printed == f"Mock GPU: {REASONS['version']}\n"


@pytest.mark.parametrize("choice", [None, "gpu", "gpu:0"])
def test_with_no_other_device_the_error_gives_the_reason(unusable_driver, choice):
    variables = {**unusable_driver("version", alone=True), "GALILEO_DEVICE": choice}
    variables["GALILEO_BACKEND"] = "opencl"
    result = run(COMMAND, "devices", check=False, **variables)
    assert result.returncode == 1
    assert f"unusable: {REASONS['version']}" in result.stderr


@pytest.mark.parametrize("flaw", ["version", "hidden"])
def test_a_module_is_compiled_for_the_other_devices(unusable_driver, tmp_path, flaw):
    (source := tmp_path / "k.cl").write_text("kernel void k(global int *x) { *x = 7; }")
    module = tmp_path / "k.gmod"
    run(COMMAND, "compile", source, "-o", module, **unusable_driver(flaw), GALILEO_TARGETS=None)
    x = galileo.zeros(1, dtype=galileo.int32, device=galileo.Context("cpu"))
    galileo.Module(module, device=x.device).kernel("k").launch(1, x)
    assert (x.tolist(), "Mock" in run(COMMAND, "inspect", module).stdout) == ([7], False)
    driver_name = run_python("print(galileo.Device().name)", **THROUGH_DRIVER).stdout.strip()
    assert driver_name in run(COMMAND, "inspect", module).stdout
