"""What needs a device that is not here, or a view of the driver's calls: see layer.c."""

import sys

import pytest

from support import MODULES, run, run_python


@pytest.fixture(scope="module")
def layer(tmp_path_factory):
    library = tmp_path_factory.mktemp("layer") / "layer.so"
    flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror"]
    run("cc", *flags, "test/process/layer.c", "-o", library)
    return {"OPENCL_LAYERS": library, "GALILEO_DEVICE": "cpu"}


def lines(result, start):
    return [line for line in result.stderr.splitlines() if line.startswith(start)]


def test_on_chip_memory_is_granted_while_there_is_room(layer):
    code = """
        import pytest
        def new(size, wish):
            return galileo.empty(size, dtype=galileo.uint8, on_chip=wish)

        assert galileo.Device().on_chip_bytes == 1000
        a, b, c = new(600, "require"), new(400, "prefer"), new(1, "prefer")
        assert [x.location for x in (a[3:], b, c, new(1, None))] == ["on_chip"] * 2 + ["device"] * 2
        with pytest.raises(galileo.NoOnChipMemoryError, match="1000 of its 1000 are in use"):
            new(1, "require")
        with pytest.raises(NotImplementedError, match="cannot be mapped"), galileo.mapped(a):
            pass
        with pytest.raises(NotImplementedError, match="no sub-buffers"):
            galileo.interop.sub_buffer(a)
        del a
        assert new(500, "require").location == "on_chip"
    """
    result = run_python(code, **layer, LAYER_ON_CHIP=1000)
    assert lines(result, "on chip") == ["on chip 600", "on chip 400", "on chip 500"]


def test_the_driver_can_refuse_on_chip_memory_too(layer):
    code = """
        import pytest
        with pytest.raises(galileo.NoOnChipMemoryError, match="clCreateBuffer"):
            galileo.empty(100, on_chip="require")
        assert galileo.empty(100, on_chip="prefer").location == "device"
        assert galileo.empty(50, on_chip="require").location == "on_chip"
    """
    run_python(code, **layer, LAYER_ON_CHIP=1000, LAYER_GRANTED=500)


def test_on_chip_tensors_work_in_every_op(layer):
    """The tests of the ops pass with every array that Python allocates on the chip."""
    code = """
        import sys, pytest
        from galileo import _array, _creation, _structs

        def on_chip(shape, dtype, context, options=None, allocate=_array.allocate):
            required = _structs.TensorOptions(16, on_chip=2)
            return allocate(shape, dtype, context, _creation.ctypes.byref(required))

        _array.allocate = _creation.allocate = on_chip
        assert galileo.asarray([1]).location == galileo.ones(1).location == "on_chip"
        families = "elementwise cast reductions movement selection convolve matmul".split()
        chosen = "not (large or memory or int or float64 or complex128)"
        files = [f"test/python/test_{family}.py" for family in families]
        sys.exit(pytest.main(["-q", "-k", chosen, *files]))
    """
    assert " passed" in run_python(code, **layer, LAYER_ON_CHIP=2**33).stdout


def test_an_eager_tensor_is_written_at_once(layer):
    code = "kept = [galileo.empty(n, dtype='u1', eager=n > 512) for n in (512, 2048)]"
    assert lines(run_python(code, **layer), "fill") == ["fill 2048"]


def test_host_memory_on_a_device_with_its_own(layer):
    discrete = {**layer, "LAYER_DISCRETE": 1}
    run_python("assert galileo.from_host(np.ones(1)).location == 'device'", **discrete)
    tests = [
        "test/python/test_host_memory.py",
        "test/python/test_dlpack.py",
        "-k",
        "not stay_inside",
    ]
    assert " passed" in run(sys.executable, "-m", "pytest", *tests, **discrete).stdout


def test_no_driver_sees_a_cut_damaged_or_newer_module(layer):
    code = f"""
        import pytest, sys
        whole = open({str(MODULES / "ranges.gmod")!r}, "rb").read()
        def changed(at, byte):
            return whole[:at] + bytes([byte]) + whole[at + 1 :]

        for data, words in [
            (whole[:-1], "it is cut"),
            (whole[:20], "it is cut"),
            (whole + b"\\0", "other bytes follow"),
            (changed(len(whole) // 2, whole[len(whole) // 2] ^ 1), "checksum"),
            (changed(8, 2), "format version 2.*upgrade"),
            (changed(12, 2), "calling convention version 2"),
            (changed(22, 1), "at most 268435456"),
            (b"kernel void k() {{}}", "not a Galileo module"),
        ]:
            with pytest.raises(ValueError, match=words):
                galileo.Module(data).kernel("report")
        print("whole", file=sys.stderr, flush=True)
        galileo.Module(whole).kernel("report")
    """
    assert run_python(code, **layer).stderr.split() == ["whole", "build"]
