"""Futures: status, waits, device time and barriers. A user event holds work back."""

import threading
import time

import pyopencl as cl
import pytest

import galileo
from galileo import interop
from support import kernel


@pytest.fixture
def gate():
    """A user event, and its adopted twin."""
    raw = cl.UserEvent(cl.Context.from_int_ptr(interop.handle(galileo.context_of())))
    yield raw, interop.adopt_event(raw)
    if raw.command_execution_status > 0:
        raw.set_status(0)


def spin(rounds):
    return kernel("arguments", "spin").launch(1, galileo.ones(1, dtype=galileo.uint32), rounds)


@pytest.mark.parametrize("sleep", [False, True])
def test_a_wait_times_out_and_the_work_goes_on(gate, sleep):
    spinner, state = kernel("arguments", "spin"), galileo.ones(1, dtype=galileo.uint32)
    galileo.synchronize()
    with galileo.Queue() as queue:
        queue.wait_for(gate[1])
        launch = spinner.launch(1, state, 1)
    for timeout in (0, 0.02):
        with pytest.raises(TimeoutError, match="did not end within"):
            launch.wait(timeout, sleep=sleep)
    assert (launch.status, launch.is_done()) == ("pending", False)
    gate[0].set_status(0)
    launch.wait(600, sleep=sleep)
    assert (launch.status, launch.is_done(), int(state)) == ("complete", True, 1015568748)


def test_a_sleeping_wait_leaves_the_core_free(gate):
    threading.Timer(0.5, gate[0].set_status, [0]).start()
    before = time.thread_time()
    gate[1].wait(sleep=True)
    assert time.thread_time() - before < 0.25


def test_failed_work_shows_in_the_status_and_in_every_wait(gate):
    gate[0].set_status(-5)
    assert gate[1].status == "failed"
    for wait in (gate[1].wait, gate[1].is_done, lambda: gate[1].wait(1, sleep=True)):
        with pytest.raises(RuntimeError, match="error -5"):
            wait()


def test_a_barrier_joins_earlier_work_and_events(gate):
    with galileo.Queue():
        elsewhere = spin(10)
    with galileo.Queue() as queue:
        earlier = spin(10)
        joined = queue.barrier(elsewhere, gate[1])
    later = queue.record()
    earlier.wait()
    assert not joined.is_done()
    assert not later.is_done()
    gate[0].set_status(0)
    joined.wait()
    assert elsewhere.is_done()
    queue.barrier().wait()
    assert later.is_done()


def test_device_time_is_the_launchs_own():
    with galileo.Queue(timing=True) as queue:
        start = queue.record()
        launch = spin(2_000_000)
        end = queue.record()
    assert 1e-4 < launch.device_time() <= end.elapsed_since(start)
    with pytest.raises(ValueError, match="without timing"):
        spin(1).device_time()


def test_bad_arguments():
    queue = galileo.Queue()
    for timeout in (-1, float("nan")):
        with pytest.raises(ValueError, match="timeout"):
            queue.record().wait(timeout)
    with pytest.raises(TypeError, match="Event, not Queue"):
        queue.barrier(queue)
    with pytest.raises(ValueError, match="another context"):
        queue.barrier(galileo.Context().queue.record())
