"""The futures of work on a device."""

import ctypes
import math
from ctypes import byref

from .._native import TIMEOUT, Handle, abi, check, lib

_STATUSES = ("pending", "running", "complete", "failed")


class Event(Handle):
    """The future of a launch or a copy, or a point in a queue's work from `Queue.record`."""

    _release = lib.galileo_event_release

    @property
    def status(self) -> str:
        """One of "pending", "running", "complete" and "failed". A wait says why it failed."""
        number = ctypes.c_int32()
        check(lib.galileo_event_get_status(self._handle, byref(number)))
        return _STATUSES[number.value]

    def is_done(self) -> bool:
        """Whether its work has completed."""
        done = ctypes.c_int32()
        check(lib.galileo_event_is_done(self._handle, byref(done)))
        return bool(done.value)

    def wait(self, timeout: float | None = None, *, sleep: bool = False) -> None:
        """Wait until its work has completed, or raise TimeoutError after `timeout` seconds.

        With `sleep`, the thread does not keep a core busy meanwhile.
        """
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"the timeout is {timeout}, and must be 0 or more")
        seconds = math.inf if timeout is None else timeout
        options = abi.WaitOptions(ctypes.sizeof(abi.WaitOptions), seconds, bool(sleep))
        status = lib.galileo_event_wait_with(self._handle, byref(options))
        if status == TIMEOUT:
            raise TimeoutError(f"the work did not end within {timeout} s")
        check(status)

    def device_time(self) -> float:
        """The seconds that the device worked on it. That needs a queue with `timing=True`."""
        seconds = ctypes.c_double()
        check(lib.galileo_event_get_device_time(self._handle, byref(seconds)))
        return seconds.value

    def elapsed_since(self, start: "Event") -> float:
        """The device's seconds from `start` to here. Both need a queue with `timing=True`."""
        seconds = ctypes.c_double()
        check(lib.galileo_event_elapsed(Event._handle_of(start), self._handle, byref(seconds)))
        return seconds.value
