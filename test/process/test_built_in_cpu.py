"""The CPU whose kernels are functions in the library: its threads, and its use of a driver."""

import os
import textwrap
import threading

import numpy as np
import pyopencl as cl
import pytest

import galileo
from galileo import interop
from support import (
    COMMAND,
    HAS_BINARIES,
    assert_same,
    kernel,
    no_driver,
    no_loader,
    run,
    run_python,
)

pytestmark = pytest.mark.skipif(not HAS_BINARIES, reason="the build has no built-in CPU")

NATIVE = {"GALILEO_DEVICE": "cpu", "GALILEO_BACKEND": None, "GALILEO_THREADS": None}
# Long enough to go to the queue's thread.
LONG = 1 << 23
HELPERS = """
import contextlib, glob, os, time
def threads(name):
    count = 0
    for path in glob.glob("/proc/self/task/*/comm"):
        # A thread may end at any moment.
        with contextlib.suppress(FileNotFoundError, ProcessLookupError), open(path) as file:
            count += file.read().startswith(name)
    return count
def work():
    x = galileo.ones((900, 900), dtype="f4")
    assert float((x @ x + x)[-1, -1]) == 901
"""


def run_native(code, *wrapper, **variables):
    code = HELPERS + textwrap.dedent(code)
    return run_python(code, *wrapper, timeout=120, **NATIVE | variables).stdout


@pytest.fixture
def context():
    with galileo.Context("cpu", backend="native", style="auto", embedded="all") as context:
        yield context


@pytest.mark.parametrize("lack", [no_driver, no_loader])
def test_it_is_listed_and_chosen_with_no_driver_and_says_what_needs_one(tmp_path, lack):
    code = """
        import pytest
        from galileo import interop
        work()
        x, context = galileo.ones(1), galileo.context_of()
        module = galileo.Module("build/modules/arguments.gmod")
        owners = [x, context, context.device, context.queue, context.queue.record()]
        for call in [
            lambda: module.kernel("spin"),
            lambda: galileo.Context(backend="opencl"),
            lambda: galileo.Context(embedded="none"),
            lambda: galileo.Device("gpu"),
            *[lambda owner=owner: interop.handle(owner) for owner in owners],
        ]:
            with pytest.raises(RuntimeError, match="install.*pocl-opencl-icd"):
                call()
        context.precompile()
        print([each.label for each in galileo.devices()], context.backend, float(x + 1))
    """
    variables = {**lack(tmp_path), "GALILEO_DEVICE": None}
    assert run_native(code, **variables) == "['cpu:0'] native 2.0\n"
    assert "need an OpenCL driver" in run(COMMAND, "devices", **NATIVE | variables).stdout


def test_asking_for_the_cpu_starts_no_driver_and_a_small_call_no_thread():
    code = """
        assert float(galileo.sum(galileo.exp(galileo.zeros(1000)))) == 1000
        print("libOpenCL" in open("/proc/self/maps").read(), threads("galileo"))
    """
    assert run_native(code) == "False 0\n"


def test_options_and_variables_choose_the_back_end():
    code = """
        import pytest
        options = [{}, {"backend": "native"}, {"backend": "opencl"}]
        print(*(galileo.Context(**each).backend for each in options), len(galileo.devices()))
        with pytest.raises(ValueError, match="only the embedded kernels"):
            galileo.Context(backend="native", style="gpu")
        for count in (0, -1, 1025, 2**32 + 1):
            with pytest.raises(ValueError, match="threads is.*1 to 1024"):
                galileo.Context(threads=count)
    """
    count = len(galileo.devices())
    assert run_native(code) == f"native native opencl {count}\n"
    assert run_native(code, GALILEO_BACKEND="opencl") == f"opencl native opencl {count}\n"


@pytest.mark.parametrize(
    ("opening", "wrapper", "variable", "helpers"),
    [
        ("Context()", [], 5, 4),
        ("Context(threads=3)", [], 5, 2),
        ("Context(threads=1)", [], None, 0),
        ("Context()", ["taskset", "-c", str(min(os.sched_getaffinity(0)))], None, 0),
    ],
)
def test_the_number_of_threads(opening, wrapper, variable, helpers):
    code = f"""
        with galileo.{opening} as context:
            work()
            time.sleep(0.1)
            print(threads("galileo-worker"))
        del context
        for _ in range(500):
            time.sleep(0.01 * threads("galileo"))
        print(threads("galileo"))
    """
    assert run_native(code, *wrapper, GALILEO_THREADS=variable) == f"{helpers}\n0\n"


def test_idle_threads_sleep():
    code = """
        def switches():
            files = [open(path).read() for path in glob.glob("/proc/self/task/*/status")]
            ours = [text for text in files if "galileo" in text.split()[1]]
            return [(s.split("State:")[1].split()[0], s.split("voluntary")[1:]) for s in ours]
        work()
        time.sleep(0.5)
        before = switches()
        time.sleep(0.3)
        assert switches() == before
        print(*(state for state, _ in before))
    """
    assert run_native(code, GALILEO_THREADS=3) == "S S S\n"


@pytest.mark.parametrize("device", ["cpu", "auto"])
def test_a_forked_child_uses_old_arrays_and_new_contexts(device):
    """With "auto" the parent has started the drivers too."""
    code = """
        work()
        x = galileo.ones((1200, 1200), dtype="f4", device="cpu")
        under_way = x @ x @ x
        for depth in range(2):
            if os.fork() != 0:
                break
            assert float((under_way @ x)[0, 0]) == 1200**3
            with galileo.Context("cpu"):
                work()
        assert depth == 1 or os.wait()[1] == 0
        print(int(under_way[-1, -1]), flush=True)
    """
    listing = "        galileo.devices()\n" * (device == "auto")
    assert run_native(listing + code, GALILEO_THREADS=3) == f"{1200**2}\n" * 3


def test_a_child_is_refused_only_what_needs_its_parents_driver():
    code = """
        import pytest
        x, plain = galileo.ones(1, dtype="u4"), galileo.Context()
        galileo.Module("build/modules/arguments.gmod").kernel("spin").launch(1, x, 1)
        if os.fork() == 0:
            for call in [lambda: x + 1, lambda: galileo.interop.handle(plain)]:
                with pytest.raises(RuntimeError, match="spawn"):
                    call()
            with plain:
                work()
        else:
            print(os.wait()[1], x)
    """
    assert run_native(code) == "0 [1015568748]\n"


def test_the_callers_stack_and_floating_point_mode_do_not_matter():
    code = """
        import ctypes, threading
        threading.stack_size(256 << 10)
        def on_a_small_stack():
            x, one = galileo.ones((60, 60)), galileo.ones(1, dtype="f4")
            libm = ctypes.CDLL("libm.so.6")
            tiny = galileo.asarray(np.float32([2**-30]))
            libm.fesetround(upward := 0x800 if os.uname().machine == "x86_64" else 0x400000)
            total = one + tiny
            assert libm.fegetround() == upward
            libm.fesetround(0)
            print(float((x @ x)[0, 0]), float(total[0]))
        threading.Thread(target=on_a_small_stack).start()
    """
    assert run_native(code) == "60.0 1.0\n"


def test_long_work_returns_at_once_and_keeps_its_memory_and_order(context):
    gate = cl.UserEvent(cl.Context.from_int_ptr(interop.handle(context)))
    context.queue.wait_for(interop.adopt_event(gate))
    total = galileo.sum(galileo.arange(LONG) + 1) + 1
    context.trim()
    with galileo.Queue(context) as other:
        assert float(galileo.ones(1) + 1) == 2
        doubled, done = total * 2, other.record()
    assert not done.is_done()
    gate.set_status(0)
    assert int(doubled) == LONG * (LONG + 1) + 2


def test_modules_and_ops_take_turns_on_one_context(context):
    spin, state, expected = kernel("arguments", "spin"), galileo.ones(LONG, dtype="u4"), 1
    queues = [context.queue, galileo.Queue(context)]
    for turn in range(40):
        with queues[turn % 3 == 0]:
            (state if turn % 4 == 0 else state[:1]).__iadd__(turn)
        with queues[turn % 5 == 0]:
            spin.launch(1, state, 1)
        expected = (expected + turn) % 2**32
        expected = ((expected ^ expected >> 13) * 1664525 + 1013904223) % 2**32
    assert int(state[0]) == expected
    assert context.backend == "native"


def test_the_callers_commands_on_a_queue_that_was_handed_out(context):
    x = galileo.ones(LONG, dtype="i4") + 1
    queue = cl.CommandQueue.from_int_ptr(interop.handle(context.queue))
    buffer, expected = cl.Buffer.from_int_ptr(interop.handle(x)), 2
    source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }"
    twice = cl.Program(queue.context, source).build().twice
    for turn in range(10):
        twice(queue, (LONG,), None, buffer)
        (x if turn % 2 else x[-1:]).__iadd__(1)
        expected = 2 * expected + 1
    cl.enqueue_copy(queue, host := np.empty(LONG, "i4"), buffer)
    assert host[-1] == expected


def test_a_buffer_in_the_drivers_own_memory_meets_one_of_ours(context):
    theirs = cl.Context.from_int_ptr(interop.handle(context))
    values = np.arange(5000, dtype="f4")
    buffer = cl.Buffer(theirs, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    x = interop.adopt_buffer(buffer, values.shape, "f4")
    x += galileo.ones(LONG, dtype="f4")[:5000]
    assert_same(x * 2 - 2, values * 2)
    assert abs(complex(galileo.fft.fft(x)[0]) / (values + 1).sum() - 1) < 1e-6


def test_an_event_that_was_handed_out_ends_with_the_work(context):
    x = galileo.ones((900, 900))
    y, done = x @ x, context.queue.record()
    cl.Event.from_int_ptr(interop.handle(done)).wait()
    assert done.is_done()
    assert float(y[0, 0]) == 900


def test_times_across_both_back_ends(context):
    with galileo.Queue(context, timing=True) as queue:
        state, start = galileo.ones(1, dtype="u4"), queue.record()
        launch = kernel("arguments", "spin").launch(1, state, 2**24)
        state += galileo.sum(galileo.ones(LONG, dtype="u4"), dtype="u4")
        end = queue.record()
    parts = launch.elapsed_since(start), end.elapsed_since(launch)
    assert parts[0] > 0.9 * launch.device_time() > 0
    assert sum(parts) == pytest.approx(end.elapsed_since(start), abs=0.05)


def test_many_threads_share_one_queue_and_its_helpers():
    context, totals = galileo.Context("cpu", backend="native", threads=4), []

    def add_up(size):
        x = galileo.zeros(size, dtype="i4", device=context)
        for _ in range(200_000 // int(size**0.6)):
            x += 1
        totals.append(int(galileo.min(x)) == int(galileo.max(x)) == 200_000 // int(size**0.6))

    threads = [threading.Thread(target=add_up, args=[n]) for n in (999, 50_000, 300_000, LONG)]
    for action in ("start", "join"):
        for thread in threads:
            getattr(thread, action)()
    assert totals == [True] * 4
