"""Ctrl-C ends every wait for a device, and is never lost."""

import pytest

from support import THROUGH_DRIVER, run_python

# The work is held back until the test lets it go, so only a signal can end a wait.
GATED = """
        import os, signal, threading, weakref, pyopencl as cl, pytest, scipy.fft
        signal.signal(signal.SIGINT, signal.default_int_handler)
        cl.get_platforms()
        context = galileo.context_of()

        def close_gate():
            gate = cl.UserEvent(cl.Context.from_int_ptr(galileo.interop.handle(context)))
            galileo.context_of().queue.wait_for(galileo.interop.adopt_event(gate))
            return gate

        def send_soon(number=signal.SIGINT):
            threading.Timer(0.1, os.kill, [os.getpid(), number]).start()

        def busy_view(host):
            view = galileo.from_host(host)
            galileo.copy_to_device(view)
            view += 1
            galileo.copy_to_host(view)
            return view
"""


@pytest.fixture(params=["default", "discrete"])
def device(request, layer_library):
    """The variables for the default device, and for a CPU that seems to have its own memory."""
    if request.param == "default":
        return {}
    layer = layer_library("device.c")
    return {"OPENCL_LAYERS": layer, **THROUGH_DRIVER, "LAYER_DISCRETE": 1}


def run_gated(code, **options):
    result = run_python(GATED + code, timeout=60, **options)
    assert "Exception ignored" not in result.stderr
    return result


def test_every_wait(device):
    code = """
        def through_scipy():
            with scipy.fft.set_backend(galileo.scipy_fft, only=True):
                scipy.fft.fft(np.ones(77))

        def timed():
            with galileo.Queue(timing=True) as queue:
                start, _ = queue.record(), x + 1
                return start, queue.record()

        x, large = galileo.ones(3), np.ones(1 << 18)
        waits = {
            "synchronize": galileo.synchronize,
            "event": lambda: context.queue.record().wait(),
            "event with a timeout": lambda: context.queue.record().wait(99, sleep=True),
            "device_time": lambda: timed()[1].device_time(),
            "elapsed_since": lambda: galileo.Event.elapsed_since(*timed()[::-1]),
            "read": lambda: np.asarray(x[::-1]),
            "write": lambda: galileo.asarray(large),
            "map": lambda: galileo.mapped(x).__enter__(),
            "export": lambda: x.__dlpack__(),
            "export a copy": lambda: np.from_dlpack(x, device="cpu", copy=True),
            "import a copy": lambda: galileo.from_dlpack(large, copy=True),
            "import a strided copy": lambda: galileo.from_dlpack(large[::2], copy=True),
            "op on shared memory": lambda: galileo.from_dlpack(large) + 1,
            "drop a view": lambda: busy_view(np.ones(3)).shape,
            "drop many views": lambda: [busy_view(np.ones(3)) for _ in range(9)].clear(),
            "scipy": through_scipy,
        }
        for name, wait in waits.items():
            gate = close_gate()
            x += 1
            with pytest.raises(KeyboardInterrupt):
                send_soon()
                wait()
                # Python raises a signal's exception after the next call.
                os.getpid()
                print(name, "did not wait", flush=True)
            gate.set_status(0)
            galileo.synchronize()
        print(x.tolist() == [1 + len(waits)] * 3)
    """
    assert run_gated(code, **device).stdout == "True\n"


def test_a_new_fft_length_does_not_wait(device):
    code = """
        x, gate = galileo.ones(1009), close_gate()
        spectra = [galileo.fft.fft(x[:length]) for length in (1009, 1000, 512)]
        plan = galileo.fft.Plan("rfft", 998, x.dtype)
        gate.set_status(0)
        print([round(float(spectrum[0].real)) for spectrum in spectra])
    """
    assert run_gated(code, **device).stdout == "[1009, 1000, 512]\n"


def test_interrupted_work_ends_and_its_memory_is_kept_until_then(device):
    code = """
        host, gate = np.ones(3), close_gate()
        alive, view = weakref.ref(host), busy_view(host)
        with pytest.raises(KeyboardInterrupt):
            send_soon()
            del view
            os.getpid()
        del host
        assert alive() is not None
        gate.set_status(0)
        galileo.synchronize()
        assert alive() is None
    """
    run_gated(code, **device)


def test_an_interrupted_op_on_shared_memory_is_not_left_half_done():
    code = """
        host = np.ones((6, 10), complex)
        x, gate = galileo.from_dlpack(host), close_gate()
        with pytest.raises(KeyboardInterrupt):
            send_soon()
            galileo.fft.fft2(x, out=x)
        gate.set_status(0)
        galileo.synchronize()
        print(np.allclose(host, np.fft.fft2(np.ones((6, 10)))))
    """
    assert run_gated(code, GALILEO_DEVICE="cpu").stdout == "True\n"


def test_any_handler_runs_during_a_wait_and_only_an_exception_ends_it():
    code = """
        def fail(*_):
            raise LookupError("from the handler")

        host, gate = np.ones(3), close_gate()
        signal.signal(signal.SIGUSR1, fail)
        with pytest.raises(LookupError, match="from the handler"):
            send_soon(signal.SIGUSR1)
            galileo.from_dlpack(np.ones(1 << 18), copy=True)
        signal.signal(signal.SIGINT, lambda *_: (galileo.ones(1), gate.set_status(0)))
        view = busy_view(host)
        send_soon()
        del view
        print(host)
    """
    assert run_gated(code).stdout == "[2. 2. 2.]\n"


def test_a_program_that_ctrl_c_ends_does_not_wait_for_its_views():
    code = """
        state = galileo.from_host(np.ones(1, np.uint32))
        galileo.copy_to_device(state)
        spin = galileo.Module("build/modules/arguments.gmod").kernel("spin")
        for _ in range(99):
            spin.launch(1, state, 2**32 - 1)
        send_soon()
        galileo.synchronize()
    """
    result = run_gated(code, check=False, GALILEO_DEVICE="cpu")
    assert result.stderr.endswith("KeyboardInterrupt\n")


def test_no_signal_is_lost_while_handles_are_released():
    code = """
        x = galileo.ones(3)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        for turn in range(300):
            try:
                signal.setitimer(signal.ITIMER_REAL, 1e-4 + turn * 1e-6)
                for _ in range(100_000):
                    x.real, context.queue
            except KeyboardInterrupt:
                continue
            raise SystemExit("a signal was lost")
    """
    run_gated(code)


def test_no_signal_is_lost_in_the_progress_callback_of_precompile(tmp_path):
    code = f"""
        cold = galileo.Context(embedded="none", disk_cache=True, cache_dir={str(tmp_path)!r})
        with pytest.raises(KeyboardInterrupt):
            cold.precompile("copy,u8", lambda done, *_: send_soon() if done == 0 else None)
    """
    run_gated(code, POCL_KERNEL_CACHE=0, GALILEO_DEVICE="cpu")
