"""A driver that fails: see layers/faults.cpp."""

import sys

import pytest

from support import HAS_BINARIES, ROOT, THROUGH_DRIVER, run, run_python


@pytest.fixture
def faulty(layer_library):
    layers = f"{layer_library('device.c')}:{layer_library('faults.cpp')}"
    paths = f"{ROOT}/python:{ROOT}/test:{ROOT}/test/process"
    return {"OPENCL_LAYERS": layers, **THROUGH_DRIVER, "PYTHONPATH": paths}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "is_discrete", "calls"),
    [
        ("ops", 0, "CreateContext CreateBuffer BuildProgram CreateKernel EnqueueNDRangeKernel"),
        ("transform", 0, "SetKernelArg EnqueueReadBuffer EnqueueWriteBuffer WaitForEvents"),
        ("selection", 0, "EnqueueNDRangeKernel EnqueueReadBuffer CreateBuffer"),
        ("queues", 0, "CreateCommandQueue EnqueueMarkerWithWaitList GetEventProfilingInfo Flush"),
        ("host_memory", 0, "EnqueueMapBuffer EnqueueUnmapMemObject EnqueueFillBuffer Finish"),
        ("host_memory", 1, "EnqueueReadBuffer EnqueueWriteBuffer"),
        ("interop", 0, "EnqueueBarrierWithWaitList CreateSubBuffer GetMemObjectInfo"),
        ("async_read", 0, "SetEventCallback EnqueueReadBuffer"),
        ("large_transfers", 1, "EnqueueMapBuffer EnqueueReadBuffer GetEventInfo"),
        ("short_transfers", 1, "EnqueueMapBuffer EnqueueReadBuffer EnqueueWriteBuffer"),
        ("module", 0, "CreateProgramWithBinary GetKernelWorkGroupInfo"),
        ("from_source", 0, "CreateProgramWithSource GetProgramInfo"),
    ],
)
def test_each_call_in_turn(faulty, scenario, is_discrete, calls):
    sweep = sys.executable, "test/process/fault_sweep.py", scenario
    hit = run(*sweep, **faulty, LAYER_DISCRETE=is_discrete).stdout.split()
    assert {f"cl{call}" for call in calls.split()} <= set(hit)


@pytest.mark.parametrize("later_ops", [1, 500])
@pytest.mark.parametrize(
    "wait", ["galileo.synchronize()", "y.device.queue.record().wait()", "np.asarray(x)"]
)
def test_a_late_failure_reaches_the_next_wait_and_spoils_only_its_results(faulty, wait, later_ops):
    code = f"""
        import pytest
        from concurrent.futures import ThreadPoolExecutor
        from fault_sweep import LATE, LAYER

        x, other = galileo.asarray([1.0, 2.0]), galileo.Queue()
        gate = galileo.ones(1) + 1
        LAYER.fail_after(0, b"clEnqueueNDRangeKernel", -5, LATE)
        y = x + 1
        with other:
            z = y * 2
        for _ in range({later_ops}):
            gate = gate + 1
        with pytest.raises(RuntimeError, match="earlier work on the queue.*error -5"):
            {wait}
        for spoilt in [y, z, y[1:]] * 2:
            for use in [np.asarray, np.from_dlpack, galileo.exp]:
                with pytest.raises((RuntimeError, BufferError), match="lost.*error -5"):
                    ThreadPoolExecutor().submit(lambda: np.asarray(use(spoilt))).result()
        del y, z, spoilt
        print((x + 1).tolist(), gate.tolist())
    """
    printed = run_python(code, **faulty, GALILEO_FUSION="off").stdout
    assert printed == f"[2.0, 3.0] [{2.0 + later_ops}]\n"


def test_the_failures_of_ops_that_wait_to_be_fused(faulty):
    code = """
        import pytest
        from fault_sweep import ALWAYS, LATE, LAYER, NO_MEMORY, ONCE, UNKNOWN
        x = galileo.asarray([1.0, 2.0])

        # A driver that finds memory only at first use still fails the call that needs it.
        LAYER.fail_after(0, b"clEnqueueFillBuffer", NO_MEMORY, ALWAYS)
        with pytest.raises(MemoryError, match="error -4"):
            x + 1
        LAYER.mend()

        # If a fused launch is refused, its ops run one by one.
        y = x * 2 + 1
        LAYER.fail_after(0, b"clEnqueueNDRangeKernel", UNKNOWN, ONCE)
        assert y.tolist() == [3, 5] and LAYER.mend()

        for way in (ALWAYS, LATE):
            y = x * 2 + 1
            LAYER.fail_after(0, b"clEnqueueNDRangeKernel", UNKNOWN, way)
            x.device.launch_stats()
            LAYER.mend()
            with pytest.raises(RuntimeError, match="earlier work on the queue.*error -9999"):
                galileo.synchronize()
            for use in (np.asarray, galileo.exp):
                with pytest.raises(RuntimeError, match="lost.*error -9999"):
                    use(y)
            assert (x * 2 + 1).tolist() == [3, 5]
    """
    run_python(code, **faulty, GALILEO_FUSION="always")


def test_random_programs_give_the_right_results_or_an_error_when_launches_fail(faulty):
    code = """
        import itertools
        from fault_sweep import ALWAYS, LATE, LAYER, ONCE, UNKNOWN
        from random_programs import Program

        def outcome(seed, fusion, *fault):
            program = Program(seed, galileo.Context(fusion=fusion), "floats", queues=2)
            if fault:
                LAYER.fail_after(*fault)
            try:
                program.run(12)
            except RuntimeError as error:
                assert "error -9999" in str(error)
            LAYER.mend()
            return program.seen

        outcomes = set()
        for seed in range(3):
            right = outcome(seed, "off")
            for calls, way in itertools.product(range(0, 12, 2), (ONCE, ALWAYS, LATE)):
                seen = outcome(seed, "always", calls, b"clEnqueueNDRangeKernel", UNKNOWN, way)
                assert seen == right[: len(seen)], (seed, calls, way)
                outcomes.add(seen == right)
        assert outcomes == {False, True}
    """
    run_python(code, **faulty)


@pytest.mark.skipif(not HAS_BINARIES, reason="the build has no built-in CPU")
def test_a_modules_late_failure_spoils_what_the_built_in_cpu_makes_of_it(faulty):
    code = """
        import pytest
        from fault_sweep import LATE, LAYER
        spin = galileo.Module("build/modules/arguments.gmod").kernel("spin")
        state, other = galileo.ones(1, dtype="u4"), galileo.ones(1, dtype="u4")
        LAYER.fail_after(0, b"clEnqueueNDRangeKernel", -5, LATE)
        spin.launch(1, state, 1)
        derived = state + 1
        with pytest.raises(RuntimeError, match="earlier work on the queue"):
            galileo.synchronize()
        with pytest.raises(RuntimeError, match="lost"):
            np.asarray(derived)
        print(other.device.backend, (other + 1).tolist())
    """
    assert run_python(code, **faulty | {"GALILEO_BACKEND": None}).stdout == "native [2]\n"


def test_a_driver_that_finds_no_room_only_when_it_first_writes(faulty):
    code = """
        import pytest
        from fault_sweep import LATE, LAYER, NO_MEMORY
        LAYER.fail_after(0, b"clEnqueueFillBuffer", NO_MEMORY, LATE)
        with pytest.raises(galileo.NoOnChipMemoryError, match="error -4"):
            galileo.empty(9, on_chip="require")
        print(galileo.empty(9, on_chip="require").location)
    """
    assert run_python(code, **faulty, LAYER_ON_CHIP=100).stdout == "on_chip\n"


@pytest.mark.parametrize("is_discrete", [0, 1])
def test_cached_tables_give_way_when_the_driver_runs_out(faulty, is_discrete):
    code = """
        import itertools, pytest
        from fault_sweep import ALWAYS, LAYER, NO_MEMORY, NO_RESOURCES, SCARCE

        allocations = [
            (b"clCreateBuffer", lambda: galileo.empty(9)),
            (b"clCreateBuffer", lambda: galileo.pinned_empty(9)),
            (b"clEnqueueFillBuffer", lambda: galileo.empty(9, eager=True)),
            (b"clEnqueueWriteBuffer", lambda: galileo.asarray(np.ones(9))),
            (b"clEnqueueNDRangeKernel", lambda: galileo.ones(9)),
        ]
        for (call, allocate), code in itertools.product(allocations, [NO_MEMORY, NO_RESOURCES]):
            with galileo.Context(pool_limit=0) as context:
                galileo.fft.fft(galileo.ones(149))
                assert context.memory_stats().used_bytes > 0
                LAYER.fail_after(0, call, code, SCARCE)
                assert allocate().size == 9
                assert LAYER.mend() == call
                context.trim()
                LAYER.fail_after(0, call, code, SCARCE)
                with pytest.raises(MemoryError, match=f"error {code}"):
                    allocate()
                LAYER.mend()

        # This is how NVIDIA's driver answers after a kernel's fault.
        LAYER.fail_after(0, b"clEnqueueNDRangeKernel", NO_RESOURCES, ALWAYS)
        with pytest.raises(RuntimeError, match="error -5"):
            galileo.ones(9)
    """
    run_python(code, **faulty, LAYER_DISCRETE=is_discrete, GALILEO_FUSION="off")
