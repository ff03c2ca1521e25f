"""What needs a device that is not here, or a view of the driver's calls: see layers/device.c."""

import sys

import pytest

from support import MODULES, ROOT, THROUGH_DRIVER, compile_c, python_suites, run, run_python


@pytest.fixture
def layer(layer_library):
    return {"OPENCL_LAYERS": layer_library("device.c"), **THROUGH_DRIVER}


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
        import ctypes, sys, pytest
        from galileo._core import operands
        from galileo._ffi import abi
        from galileo._functions import creation

        def on_chip(shape, dtype, context, options=None, allocate=operands.allocate):
            required = abi.TensorOptions(16, on_chip=2)
            return allocate(shape, dtype, context, ctypes.byref(required))

        operands.allocate = creation.allocate = on_chip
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


# Each family, with an FFT that does not fit a small local memory.
EVERY_FAMILY = """
        a = np.random.default_rng(1).standard_normal((70, 90), "f4")
        x = galileo.asarray(a)
        for got, expected in [
            (galileo.exp(x) + x[0], np.exp(a) + a[0]),
            (galileo.var(x, axis=0), a.var(axis=0)),
            (x @ x.T, a @ a.T),
            (galileo.fuse(lambda p: galileo.tanh(p) * 2 - p)(x), np.tanh(a) * 2 - a),
            *[(galileo.fft.fft(x, n=n), np.fft.fft(a, n=n)) for n in (60, 1009, 1024, 30030)],
        ]:
            np.testing.assert_allclose(np.asarray(got), expected, atol=1e-4)
"""


@pytest.mark.parametrize(
    "limit", [{"LAYER_GROUP": 1}, {"LAYER_LOCAL": 32 << 10}, {"LAYER_LOCAL": 8 << 10}], ids=str
)
def test_small_groups_and_little_local_memory(layer, limit):
    run_python(EVERY_FAMILY, **layer, **limit)


def test_what_a_tiny_device_cannot_do_is_refused(layer):
    code = """
        import pytest
        report = galileo.Module("build/modules/ranges.gmod").kernel("report")
        out = galileo.empty((64 * 30, 3, 8), dtype=galileo.int64)
        report.launch((64, 30), out).wait()
        with pytest.raises(ValueError, match="at most 1 "):
            report.launch((64, 30), out, group=(2, 1))
        with pytest.raises(NotImplementedError, match="too small for the gpu style"):
            galileo.Context(style="gpu")
        with pytest.raises(NotImplementedError, match="local memory, and the device has 1024"):
            galileo.fft.fft(galileo.ones(13))
    """
    run_python(code, **layer, LAYER_GROUP=1, LAYER_LOCAL=1024)


def test_a_small_largest_buffer(layer):
    code = """
        import pytest
        for allocate in [galileo.empty, galileo.pinned_empty]:
            with pytest.raises(MemoryError, match="largest buffer is 1000001"):
                allocate(1000002, dtype=galileo.uint8)
        print(galileo.sum(galileo.ones(1000001, dtype=galileo.uint8)))
    """
    assert run_python(code, **layer, LAYER_BUFFER=1000001).stdout == "1000001\n"


def test_large_transfers_need_no_buffer_larger_than_their_own(layer):
    code = "assert np.asarray(galileo.asarray(np.ones(2**21, 'u1'))).all()"
    run_python(code, **layer, LAYER_BUFFER=2**21, LAYER_DISCRETE=1)


def test_short_transfers_behind_long_work_keep_their_data(layer):
    """There are more of them than slots, and Python's first wait for each read gives up."""
    code = f"""
        spin = galileo.Module("{MODULES}/arguments.gmod").kernel("spin")
        state, values = galileo.ones(1, dtype="u4"), np.zeros(1000, "i4")
        for _ in range(9):
            assert int(state) == 1
        work, arrays = spin.launch(1, state, 2**28), []
        for turn in range(20):
            values[:] = turn
            arrays.append(galileo.asarray(values))
            assert turn > 5 or not work.is_done()
        for turn, x in enumerate(arrays):
            spin.launch(1, state, 2**28 * (turn < 2))
            assert (np.asarray(x) == turn).all()
    """
    run_python(code, **layer, LAYER_DISCRETE=1)


def test_without_fp64(layer):
    code = """
        import pytest
        n = galileo.arange(4, dtype=galileo.int32)
        assert galileo.ones(1).dtype == galileo.sqrt(n).dtype == (n / 2).dtype == galileo.float32
        assert float(galileo.mean(n)) == 1.5
        for call in [
            lambda: n.astype(galileo.float64),
            lambda: galileo.fft.fft(galileo.asarray(np.ones(4))),
            lambda: galileo.sum(n, dtype=galileo.complex128),
            lambda: galileo.fuse(lambda p: p.astype(galileo.float64) * 2 + 1)(n),
        ]:
            with pytest.raises(NotImplementedError, match="has no fp64"):
                call()
    """
    run_python(code, **layer, LAYER_NO_FP64=1)


@pytest.mark.parametrize("version", ["", "3.0pre", "OpenCL", b"\xff\n9" * 9999], ids=len)
def test_odd_version_strings(layer, version, tmp_path):
    """A shared cache would mix the binaries of all drivers that have told the same lie."""
    code = f"""
        import os
        os.environb[b"LAYER_VERSION"] = os.fsencode({version!r})
        print(len(galileo.Device().driver_version), galileo.ones(2, dtype="i4").tolist())
    """
    assert (
        run_python(code, **layer, GALILEO_CACHE_DIR=tmp_path).stdout == f"{len(version)} [1, 1]\n"
    )


def test_refused_binaries_fall_back_to_source(layer, tmp_path):
    code = """
        import pytest
        for _ in range(2):
            with galileo.Context() as context:
                state = galileo.ones(1, dtype=galileo.uint32)
                galileo.Module("build/modules/arguments.gmod").kernel("spin").launch(1, state, 1)
                print(state, context.program_stats().source)
        with pytest.raises(RuntimeError, match="compiling is forbidden"):
            galileo.ones(1, device=galileo.Context(jit=False))
    """
    variables = {"LAYER_NO_BINARY": 1, "GALILEO_CACHE_DIR": tmp_path}
    assert run_python(code, **layer, **variables).stdout == "[1015568748] 2\n" * 2


@pytest.fixture
def guarded(layer, layer_library):
    layers = f"{layer['OPENCL_LAYERS']}:{layer_library('guards.cpp')}"
    return {**layer, "OPENCL_LAYERS": layers, "LAYER_DISCRETE": 1}


def test_guard_bands_catch_a_write_past_a_buffer_and_the_ops_make_none(guarded):
    code = """
        galileo.context_of().set_pool_limit(0)
        report = galileo.Module("build/modules/ranges.gmod").kernel("report")
        report.launch(2, galileo.empty((1, 3, 8), dtype=galileo.int64))
    """
    assert "a write after a buffer of 192" in run_python(code, **guarded, check=False).stderr
    run_python("        galileo.context_of().set_pool_limit(0)" + EVERY_FAMILY, **guarded)


def test_the_fuzzer_inside_guard_bands(guarded, tmp_path):
    assert "guard" not in run(compile_c("test/c/fuzz.c", tmp_path / "fuzz"), "2", **guarded).stderr


@python_suites("layouts masks matmul_kernels movement random_bits rows scatter sorting window")
def test_the_ops_suites_inside_guard_bands(guarded, suites):
    pytest_with_plugin = sys.executable, "-m", "pytest", "-p", "guard_bands", "--numprocesses=2"
    paths = f"{ROOT}/python:{ROOT}/test"
    assert " passed" in run(*pytest_with_plugin, *suites, **guarded, PYTHONPATH=paths).stdout
