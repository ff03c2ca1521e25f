"""How the library behaves in its host's process, and the `galileo` command."""

import galileo
from support import COMMAND, THROUGH_DRIVER, no_driver, run, run_python


def test_no_driver_is_an_error_that_says_what_to_install(tmp_path):
    code = "assert galileo.devices() == []; galileo.ones(1)"
    result = run_python(code, check=False, timeout=9, **THROUGH_DRIVER, **no_driver(tmp_path))
    assert "RuntimeError" in result.stderr
    assert "pocl-opencl-icd" in result.stderr


def test_no_home():
    code = "print(float(galileo.ones(1) + 1))"
    unset = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "GALILEO_CACHE_DIR", "POCL_CACHE_DIR"])
    assert run_python(code, **unset).stdout == "2.0\n"
    read_only = {**unset, "HOME": "/dev/null", **THROUGH_DRIVER}
    result = run_python(code, check=False, **read_only)
    assert result.stdout == "2.0\n" or "POCL_CACHE_DIR" in result.stderr


def test_a_locale_with_a_decimal_comma(tmp_path):
    run("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de")
    code = """
        import locale
        locale.setlocale(locale.LC_ALL, "")
        x = galileo.fuse(lambda p: galileo.exp(p) * 0.5)(galileo.linspace(0.0, 1.5, 2))
        print(locale.str(0.5), np.asarray(galileo.fft.rfft(x)).real.round(3), repr(x[0]))
    """
    from_source = {"GALILEO_EMBEDDED": "none", "GALILEO_NO_CACHE": 1, "POCL_KERNEL_CACHE": 0}
    printed = run_python(code, LOCPATH=tmp_path, LC_ALL="de", **from_source).stdout
    assert printed.startswith("0,5 [ 2.741 -1.741] Array(0.5")


def test_with_a_driver_a_forked_child_gets_an_error_and_the_parent_goes_on():
    code = """
        import os, sys
        x = galileo.ones(3) + 1
        if os.fork() == 0:
            for call in [lambda: x + 1, lambda: np.asarray(x), galileo.Context]:
                try:
                    call()
                except RuntimeError as error:
                    print("spawn" in str(error))
            sys.exit(0)
        print(os.wait()[1], np.asarray(x + 1))
    """
    printed = run_python(code, timeout=60, **THROUGH_DRIVER).stdout
    assert printed == "True\nTrue\nTrue\n0 [3. 3. 3.]\n"


def test_exiting_with_work_under_way_is_silent():
    result = run_python("x = galileo.ones((900, 900)); y = x @ x; queue = galileo.Queue()")
    assert (result.stdout, result.stderr) == ("", "")


def test_importing_does_not_start_a_driver():
    maps = run_python("print(open('/proc/self/maps').read())").stdout
    assert "libgalileo" in maps
    assert "libOpenCL" not in maps


def test_the_command_lists_each_device_and_its_binaries():
    blocks = run(COMMAND, "devices").stdout.split("\n\n")
    for block, device in zip(blocks, galileo.devices(), strict=True):
        assert block.startswith(f"{device.label}  {device.name}")
        assert ("(default)" in block) == (device == galileo.Device())
        complete = f"matches, {device.programs} of {device.programs} programs\n"
        assert (complete in block + "\n") == (device.native_programs == device.programs)


def test_the_command_without_a_driver(tmp_path):
    result = run(COMMAND, "devices", check=False, **THROUGH_DRIVER, **no_driver(tmp_path))
    assert result.returncode == 1
    assert "pocl-opencl-icd" in result.stderr
