"""The devices, streams and events of `cupy.cuda`, as Galileo's contexts, queues and events.

They work on any device. Number 0 is the default one, and the others of its kind follow.
"""

import functools
from typing import ClassVar

from . import _runtime
from ._cupy import is_available
from ._dtypes import uint8
from ._functions.creation import zeros
from ._runtime import Queue, context_of, queue_in_use

__all__ = ["Device", "Event", "Stream", "get_current_stream", "get_elapsed_time", "is_available"]


@functools.cache
def _numbered() -> list[_runtime.Device]:
    """Listing them takes a driver longer than many a kernel."""
    first = _runtime.Device()
    usable = (each for each in _runtime.devices() if each.unusable_reason is None)
    return [first, *(each for each in usable if each.kind == first.kind and each != first)]


class Device:
    """The device of that number, or the current one. It is current inside `with device:`."""

    def __init__(self, device: int | None = None) -> None:
        if device is not None and not 0 <= device < len(devices := _numbered()):
            raise ValueError(f"there is no device {device}, since there are {len(devices)}")
        self._context = context_of(None if device is None else devices[device])

    @property
    def id(self) -> int:
        return _numbered().index(self._context.device)

    def use(self) -> "Device":
        """Make it current from here on."""
        return self if context_of() is self._context else self.__enter__()

    def synchronize(self) -> None:
        """Wait for its default queue and its current one."""
        self._context.queue.synchronize()
        _runtime.synchronize(self._context)

    def __enter__(self) -> "Device":
        self._context.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._context.__exit__()


class Stream:
    """A queue on the current device. `Stream.null` is the default queue of whichever is current."""

    null: ClassVar["Stream"]

    def __init__(self, null: bool = False, non_blocking: bool = False) -> None:
        self._own = None if null else Queue()

    @property
    def _queue(self) -> Queue:
        return self._own or context_of().queue

    def synchronize(self) -> None:
        """Wait for all work enqueued so far."""
        self._queue.synchronize()

    def record(self, event: "Event | None" = None) -> "Event":
        """Record `event`, or a new one."""
        (event := event or Event()).record(self)
        return event

    def wait_event(self, event: "Event") -> None:
        """Make all later work on it wait for `event`."""
        if event._marker is not None:
            self._queue.wait_for(event._marker)

    def __enter__(self) -> "Stream":
        self._queue.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._queue.__exit__()


Stream.null = Stream(null=True)


def get_current_stream() -> Stream:
    """The stream of the innermost `with` block, or the default one."""
    stream = Stream(null=True)
    stream._own = queue_in_use(context_of())
    return stream


class Event:
    """A point in a stream's work, which has a time."""

    def __init__(self, block: bool = False, disable_timing: bool = False) -> None:
        self._marker: _runtime.Event | None = None

    def record(self, stream: Stream | None = None) -> None:
        """Move it to the end of the work that `stream`, or the current one, has so far."""
        queue = (stream or get_current_stream())._queue
        # Only a queue that was made for timing has a clock, so one of those follows the stream.
        # NVIDIA's driver may give a marker the time 0 unless a kernel has come before it.
        timed = Queue(queue.device, timing=True)
        timed.wait_for(queue.record())
        with timed:
            self._written = zeros(1, dtype=uint8)
        self._marker = timed.record()

    @property
    def done(self) -> bool:
        return self._marker is None or self._marker.is_done()

    def synchronize(self) -> None:
        """Wait for it."""
        if self._marker is not None:
            self._marker.wait()


def get_elapsed_time(start_event: Event, end_event: Event) -> float:
    """The milliseconds between two events, which it waits for."""
    if start_event._marker is None or end_event._marker is None:
        raise ValueError("an event that has not been recorded has no time")
    return 1000 * end_event._marker.elapsed_since(start_event._marker)
